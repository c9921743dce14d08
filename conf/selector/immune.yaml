# The weighted-mutation immune algorithm.
# Yang and Wu's settings, for 20 columns, are
# initial_size=10 absent_rate=1 patience=3 tolerance=0 sigma=2.5 contrast=ratio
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
patience: 10  # stop when so many generations have raised the memory's affinity
tolerance: 0.02  # by no more than this share
kernel: rbf  # of the affinity: rbf or poly
sigma: 3.5  # a wider kernel keeps more columns
degree: 3  # of poly
contrast: difference  # of the distances between and within the classes, or their ratio
random_state: ${seed}
search_space:
  k: range(2, 31)
  sigma: tag(log, interval(1, 10))
