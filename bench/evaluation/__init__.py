"""From a feature table to a Result: splits by patient, and a fit inside each training part."""
