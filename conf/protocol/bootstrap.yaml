# Train on patients drawn with replacement, test on the rest.
_target_: bench.evaluation.protocols.Bootstrap
repeats: 200
seed: ${seed}
