# Wisconsin Diagnostic Breast Cancer: 30 ready features of 569 biopsies.
_target_: bench_datasets.wdbc.wdbc
