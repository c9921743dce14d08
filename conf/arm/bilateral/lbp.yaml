# @package _global_
# A rival texture alone: local binary patterns.
defaults:
  - override /extractor: lbp
  - override /classifier: knn
