# One Gaussian mixture per class.
_target_: bench_methods.classifiers.GMM
n_components: 3
prior: 10.0  # imagined cases a column that pull each component towards the pooled covariance
max_iter: 30
random_state: ${seed}
search_space:
  n_components: range(1, 6)
  prior: tag(log, interval(0.1, 100))
