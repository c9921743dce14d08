# MIAS: benign against malignant clusters of calcifications.
defaults: [_choices, _self_]
_target_: bench_datasets.mias.mias_calc_malignancy
root: ${data}/mias
size: 128  # the side of a patch, in pixels
