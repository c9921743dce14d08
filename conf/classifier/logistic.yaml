# Logistic regression with a ridge penalty.
_target_: sklearn.linear_model.LogisticRegression
C: 0.1  # smaller is a stronger penalty
class_weight: balanced
max_iter: 1000
search_space:
  C: tag(log, interval(0.001, 100))
