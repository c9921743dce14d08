# Butterworth low-pass.
_target_: bench_methods.filters.butterworth.butterworth_low
cutoff: 0.1  # cycles per pixel, up to 0.5
order: 2
