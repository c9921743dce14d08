# Morphology and texture together: 524 features.
combined:
  _target_: bench_methods.extractors.combined.combined
  levels: 64  # equal bins between the box's darkest and brightest pixel
  distances: [1, 2, 3, 4, 5]  # pixels; each gives 88 features
