# Train on the scans as they are.
_target_: null
