# Run-length statistics within the mask, averaged over directions: 16 features.
run_length:
  _target_: bench_methods.extractors.run_length.run_length
  levels: 64  # equal bins between the region's darkest and brightest pixel
