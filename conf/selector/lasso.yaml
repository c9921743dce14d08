# The columns that enter the lasso's path first.
_target_: bench_methods.selectors.Lasso
k: auto  # or how many to keep
max_k: 50  # the largest size that k=auto tries
sizing: brier  # what k=auto minimises: brier or error
shrinkage: auto  # of the discriminant that sizes: auto, or 0 (plain) to 1
search_space:
  k: range(2, 31)
