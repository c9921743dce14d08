# MIAS: calcified against normal patches of mammograms.
defaults: [_choices, _self_]
_target_: bench_datasets.mias.mias_calc
root: ${data}/mias
size: 64  # the side of a patch, in pixels
