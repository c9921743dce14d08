"""Extractors: an image and a mask in, named features out."""
