# Synthetic left and right mammograms, whose textures differ more with a cancer.
_target_: bench_datasets.phantoms.mammograms.phantom_pairs
patients: 80
seed: 0  # of the images
