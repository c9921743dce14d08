# Leave one patient out, and pool the scores.
_target_: bench.evaluation.protocols.LeaveOneOut
seed: ${seed}
