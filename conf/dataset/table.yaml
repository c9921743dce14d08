# Your own table of ready features, in CSV or Excel.
defaults: [_choices, _self_]
_target_: bench_datasets.table.table
path: ???
label: label     # the column of labels
group: null      # the column of patients; by default one with a name such as patient_id
id: null         # the column of case ids; by default id, if there is one
ignore: null     # columns of numbers that are not features
sheet: null      # of a workbook
encoding: utf-8  # of a CSV file
