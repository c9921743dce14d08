# BUSI: ultrasound images with a mass against normal ones.
defaults: [_choices, _self_]
_target_: bench_datasets.busi.busi_mass
root: ${data}/busi
