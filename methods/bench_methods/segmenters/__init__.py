"""Segmenters: an image in, the mask of the region to measure out."""
