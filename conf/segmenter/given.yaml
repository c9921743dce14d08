# The cohort's own outlines.
_target_: null
