# Fisher's linear discriminant.
_target_: bench_methods.classifiers.FLDA
shrinkage: auto  # towards the diagonal: auto, or 0 (the plain rule) to 1
search_space:
  shrinkage: tag(log, interval(0.001, 1))
