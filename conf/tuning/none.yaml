# Use the settings as given.
_target_: null
