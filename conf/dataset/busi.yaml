# BUSI: benign against malignant lesions in ultrasound.
_target_: bench_datasets.busi.busi
root: ${data}/busi
