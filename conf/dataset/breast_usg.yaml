# BrEaST: 252 outlined lesions in ultrasound.
defaults: [_choices, _self_]
_target_: bench_datasets.breast_usg.breast_usg
root: ${data}/breast_usg
exclude: normal
