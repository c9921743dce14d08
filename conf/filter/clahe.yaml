# Contrast-limited adaptive histogram equalisation.
_target_: bench_methods.filters.clahe.clahe
clip_limit: 0.01  # higher gives more contrast, and more noise
tiles: 8  # along each side
