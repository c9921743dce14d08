"""From a cohort to a feature table. Nothing here sees a label."""
