"""A pipeline fitted on a whole cohort, and the folder that holds it."""
