# Synthetic ultrasound with a mass or without.
_target_: bench_datasets.phantoms.ultrasound.phantom_mass
patients: 130
seed: 0  # of the images
