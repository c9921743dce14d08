# BUS-BRA: 1,875 outlined ultrasound images of 1,064 patients.
defaults: [_choices, _self_]
_target_: bench_datasets.busbra.busbra
root: ${data}/busbra
