# Denoising by weighted nuclear norm minimisation.
_target_: bench_methods.filters.wnnm.wnnm
noise: 0.06  # its standard deviation, as a share of the image's range
patch: 5  # pixels along a side
similar: 32  # patches in a group
search: 8  # pixels around the reference patch
iterations: 2
