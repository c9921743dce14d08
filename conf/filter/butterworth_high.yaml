# Butterworth high-pass, around mid-grey.
_target_: bench_methods.filters.butterworth.butterworth_high
cutoff: 0.02  # cycles per pixel, up to 0.5
order: 2
