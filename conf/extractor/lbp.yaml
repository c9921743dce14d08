# Rotation-invariant uniform local binary patterns: 10 features.
lbp:
  _target_: bench_methods.extractors.lbp.lbp
  points: 8  # neighbours on the circle
  radius: 1  # pixels
