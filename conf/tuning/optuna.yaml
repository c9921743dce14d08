# Tune the selector and the classifier inside each training part, over their search spaces.
_target_: bench.tuning.Tuned
n_trials: 20
folds: 3
random_state: ${seed}
