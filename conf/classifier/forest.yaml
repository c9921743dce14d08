# A random forest.
_target_: sklearn.ensemble.RandomForestClassifier
n_estimators: 100
min_samples_leaf: 3  # mixed leaves keep the scores from tying at 0 and 1
max_features: sqrt
class_weight: balanced
random_state: ${seed}
search_space:
  min_samples_leaf: range(1, 11)
  max_features: choice(sqrt, log2, 0.3)
