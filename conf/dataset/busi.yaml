# BUSI: benign against malignant lesions in ultrasound.
defaults: [_choices, _self_]
_target_: bench_datasets.busi.busi
root: ${data}/busi
exclude: normal
