# Keep every feature.
_target_: null
k: auto  # has no effect; lets selector.k apply to a whole grid
