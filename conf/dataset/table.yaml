# Your own table of ready features.
_target_: bench_datasets.table.table
path: ???
label: label
group: patient
