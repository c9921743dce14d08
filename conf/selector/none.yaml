# Keep every feature.
_target_: null
