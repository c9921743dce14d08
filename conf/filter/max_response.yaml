# The largest response of 38 Gaussian, Laplacian, bar and edge filters.
_target_: bench_methods.filters.max_response.max_response
