# Complexity and co-occurrence of the lesion and of its box: 20 features.
alvarenga:
  _target_: bench_methods.extractors.alvarenga.alvarenga
  levels: 64  # equal bins between the region's darkest and brightest pixel
