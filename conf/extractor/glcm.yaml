# Co-occurrence statistics within the mask, averaged over directions: 26 features.
glcm:
  _target_: bench_methods.extractors.glcm.glcm
  levels: 64  # equal bins between the region's darkest and brightest pixel
  distances: [1]  # pixels; each gives 26 features
