# Statistics of a patch's wavelet details, for microcalcifications: 788 features.
wavelet:
  _target_: bench_methods.extractors.wavelet.wavelet
  statistics: all  # or new (KSI, CI, AVI, PEV), or classical (skewness, kurtosis, energy)
  enhancement: db32  # the wavelet whose approximation is dropped; any discrete one of PyWavelets
  dropped_level: 2  # of that approximation; the details of levels 1 to this one are kept
  dark_limit: 2.0  # clip dark details at so many robust deviations; null keeps them, as the paper does
  analysis: db4  # the wavelet of the packets and the energies
  log: true  # tame the statistics' heavy tails; false gives the paper's raw values
