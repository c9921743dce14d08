"""Hydra sweepers that hand a grid or a search to bench."""
