# Grey statistics, histogram and fractal dimension: 45 features.
conventional:
  _target_: bench_methods.extractors.conventional.conventional
  levels: 64  # equal bins between the region's darkest and brightest pixel
