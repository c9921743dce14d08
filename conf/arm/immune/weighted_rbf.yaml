# @package _global_
# Weighted mutation, with affinity under an RBF kernel.
defaults:
  - override /selector: immune
