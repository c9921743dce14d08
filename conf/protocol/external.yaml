# Train on the dataset, test on a second one: dataset@test=busi test.root=DIR.
_target_: bench.evaluation.protocols.External
seed: ${seed}
