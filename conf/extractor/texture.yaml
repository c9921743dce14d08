# Co-occurrence, autocorrelation and complexity of the lesion's box: 502 features.
texture:
  _target_: bench_methods.extractors.texture.texture
  levels: 64  # equal bins between the box's darkest and brightest pixel
  distances: [1, 2, 3, 4, 5]  # pixels; each gives 88 features
