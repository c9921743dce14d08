# Four first-order and four co-occurrence features.
basic:
  _target_: bench_methods.extractors.basic.basic
  features: 8  # or the paper's subsets: 2, 4, 6, first_order
  levels: 64  # equal bins between the region's darkest and brightest pixel
