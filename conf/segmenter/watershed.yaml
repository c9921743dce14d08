# Marker-controlled watershed of a dark lesion, from its box.
_target_: bench_methods.segmenters.watershed.watershed
thresholds: 16  # each gives one contour, and the contours vote
smoothing: 0.04  # of the outline, as a share of the box
prior: 1.0  # pull towards the box's inscribed ellipse; 0 for none
