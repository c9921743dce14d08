# Median imputation, then the training range mapped to [-1, 1].
_target_: bench_methods.scaling.Scaler
method: range
