# @package _global_
# All features, unselected.
defaults:
  - override /selector: none
