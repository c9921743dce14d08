# @package _global_
# A genetic search for the same affinity.
defaults:
  - override /selector: ga
