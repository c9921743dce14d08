# The lesion's shape and echo: 22 features.
morphology:
  _target_: bench_methods.extractors.morphology.morphology
