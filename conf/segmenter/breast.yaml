# The breast in a mammogram, without labels, skin and pectoral muscle.
_target_: bench_methods.segmenters.breast.breast
skin: 0.015  # the rim taken off, as a share of the film's longer side
muscle: remove  # or keep, as for craniocaudal views that show none
