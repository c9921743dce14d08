"""Arrays to arrays: filters, segmenters, extractors, selectors and classifiers."""
