# The image as it is.
_target_: null
