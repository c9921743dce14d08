# Minimum redundancy, maximum relevance, by mutual information.
_target_: bench_methods.selectors.MRMR
k: auto  # or how many to keep
max_k: 50  # the largest size that k=auto tries
sizing: brier  # what k=auto minimises: brier or error
shrinkage: auto  # of the discriminant that sizes: auto, or 0 (plain) to 1
criterion: difference  # or quotient
discretisation: median  # or sigma: three states, cut at the mean ± width deviations
width: 0.5
search_space:
  k: range(2, 31)
  criterion: choice(difference, quotient)
