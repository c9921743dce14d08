# Synthetic mammogram patches with microcalcifications.
_target_: bench_datasets.phantoms.calcifications.phantom_calc
patients: 140
task: detection  # calcified against normal; or malignancy: benign against malignant clusters
seed: 0  # of the images
