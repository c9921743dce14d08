"""Files to cohorts: one reader per source, and the phantoms."""
