# A network of one tanh layer, trained by Levenberg-Marquardt.
_target_: bench_methods.classifiers.ANN
hidden_units: 3
decay: 1.0  # the penalty on the squared weights
max_iter: 50
random_state: ${seed}
search_space:
  hidden_units: range(1, 9)
  decay: tag(log, interval(0.03, 3))
