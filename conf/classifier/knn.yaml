# A class-balanced vote of the nearest neighbours.
_target_: bench_methods.classifiers.KNN
n_neighbors: auto  # the square root of the number of distinct cases, or a number
metric: euclidean  # or manhattan
search_space:
  n_neighbors: range(1, 31)
  metric: choice(euclidean, manhattan)
