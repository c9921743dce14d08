# Anisotropic diffusion that smooths speckle and stops where texture changes.
_target_: bench_methods.filters.diffusion.diffusion
iterations: 20
scale: 2.0  # pixels over which texture is measured
quantile: 0.7  # changes of texture above this quantile count as edges
