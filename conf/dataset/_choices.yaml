# The settings that choose cases, shared by every dataset that is read from files.
positive: null   # a label, or a list to merge; by default malignant, true or 1
negative: null   # likewise; with both set, any other label is left out
exclude: null    # labels to leave out
where: null      # keep only such cases, as in {site:[A,B],age:'>=40'}
clinical: null   # spare columns to add as features
subsample: null  # a number of patients, for a quick trial
seed: 0          # of the subsample and of random patches
labelled: true   # false makes labels optional, for prediction
