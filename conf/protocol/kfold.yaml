# Repeated, stratified cross-validation by patient.
_target_: bench.evaluation.protocols.KFold
folds: 5
repeats: 5
seed: ${seed}
