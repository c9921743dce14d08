# Split the patients once.
_target_: bench.evaluation.protocols.Holdout
ratio: 0.75  # the share that trains: 0.75 is 3:1
seed: ${seed}
