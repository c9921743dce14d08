# What radiologists look for in ultrasound, whatever the scanner's settings: 34 features.
birads:
  _target_: bench_methods.extractors.birads.birads
