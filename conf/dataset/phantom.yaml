# Synthetic ultrasound of benign and malignant lesions, with masks.
_target_: bench_datasets.phantoms.ultrasound.phantom
patients: 160
seed: 0  # of the images, so that the top-level seed changes only the splits
