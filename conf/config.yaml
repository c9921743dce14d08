defaults:
  - _self_
  - dataset: phantom
  - dataset@test: null
  - filter: none
  - segmenter: given
  - extractor: combined
  - augment: none
  - scaler: standard
  - selector: mrmr
  - classifier: flda
  - tuning: none
  - protocol: bootstrap
  - dataset_defaults: null  # set to the dataset's name, where it has a segmenter or extractor of its own

seed: 0  # for the splits and for every random method
out: null  # the output folder; by default a new one in outputs/
data: data  # the folder that holds the public cohorts
bilateral: absolute  # the difference of a pair's features: absolute or signed

compare:
  baseline: null  # a pipeline's name: compare the others with it alone

report:
  subgroups: [scanner, site]  # metadata to break results down by; it is logged with them

model: null  # predict: the folder that fit wrote
trust: []  # predict: names of your own classes and functions that the model may load
threshold: balanced  # predict: balanced (Youden's index) or sensitive (98 % sensitivity)
