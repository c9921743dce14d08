# Number, shape, spread and texture of segmented calcifications: 20 features.
calcification:
  _target_: bench_methods.extractors.calcification.calcification
  levels: 64  # equal bins between the region's darkest and brightest pixel
