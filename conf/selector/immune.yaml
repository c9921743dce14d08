# The weighted-mutation immune algorithm.
# Yang and Wu's settings, for 20 columns: initial_size=10 absent_rate=1 contrast=ratio patience=3
_target_: bench_methods.selectors.Immune
k: auto  # or exactly how many to keep
max_k: 50  # the largest subset under k=auto
initial_size: 5
population: 100
selected: 10
clones: 10  # of each selected antibody
memory: 5
mutation: weighted  # or plain
mutation_rate: 0.008
absent_rate: auto  # for a column that no selected antibody has: 1 / columns, or a number
generations: 100
patience: 10  # generations that leave the memory unchanged
kernel: rbf  # of the affinity: rbf or poly
sigma: 2.5
degree: 3  # of poly
contrast: difference  # of the distances between and within the classes, or their ratio
random_state: ${seed}
search_space:
  k: range(2, 31)
  sigma: tag(log, interval(1, 10))
