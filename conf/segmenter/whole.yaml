# The whole image.
_target_: bench_methods.segmenters.whole.whole
