# MIAS: both breasts of each woman, with or without a cancer.
defaults: [_choices, _self_]
_target_: bench_datasets.mias.mias_pairs
root: ${data}/mias
