# Wisconsin Diagnostic Breast Cancer: 30 ready features of 569 biopsies.
defaults: [_choices, _self_]
_target_: bench_datasets.wdbc.wdbc
