# A genetic search over subsets of columns.
_target_: bench_methods.selectors.Genetic
k: auto  # or exactly how many to keep
max_k: 50  # the largest subset under k=auto
fitness: affinity  # or flda, or a classifier's _target_: its AUC on grouped inner folds
penalty: 0.002  # taken off that AUC for each column
initial_size: 5
population: 100
tournament: 3
crossover_rate: 0.9
mutation_rate: auto  # 1 / columns, or a number
generations: 100
patience: 20  # stop when so many generations have raised the fitness
tolerance: 0.0  # by no more than this share
kernel: rbf  # of the affinity: rbf or poly
sigma: 3.5  # a wider kernel keeps more columns
degree: 3  # of poly
contrast: difference  # of the distances between and within the classes, or their ratio
random_state: ${seed}
search_space:
  k: range(2, 31)
  fitness: choice(affinity, flda)
