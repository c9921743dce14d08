# An alternating decision tree grown by LogitBoost.
_target_: bench_methods.classifiers.LADTree
n_iterations: 10
search_space:
  n_iterations: range(3, 31)
