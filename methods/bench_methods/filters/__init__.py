"""Filters: an image in, an image of the same shape out."""
