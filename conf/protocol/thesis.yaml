# Rank and size on all cases, as the thesis did: optimistic, and gets no verdict.
_target_: bench.evaluation.protocols.Thesis
repeats: 500
seed: ${seed}
