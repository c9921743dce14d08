# @package _global_
# Weighted mutation, with affinity under a polynomial kernel.
defaults:
  - override /selector: immune

selector:
  kernel: poly
