# Microcalcifications in a patch or a whole mammogram.
_target_: bench_methods.segmenters.calcifications.calcifications
cutoff: 0.5  # of the high-pass, in cycles per mm; pixels of unknown size count as 0.2 mm
threshold: 3.5  # local standard deviations
min_pixels: 2  # smaller spots are dropped
