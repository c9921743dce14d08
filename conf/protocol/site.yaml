# Leave one site out, by a metadata column.
_target_: bench.evaluation.protocols.LeaveOneSiteOut
column: site
seed: ${seed}
