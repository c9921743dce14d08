# Median imputation, then mean 0 and standard deviation 1.
_target_: bench_methods.scaling.Scaler
method: standard
