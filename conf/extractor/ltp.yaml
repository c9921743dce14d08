# Adaptive local ternary patterns: 512 features.
ltp:
  _target_: bench_methods.extractors.ltp.ltp
  points: 8  # neighbours on the circle
  radius: 1  # pixels
