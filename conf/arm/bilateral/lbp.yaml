# @package _global_
defaults:
  - override /extractor: lbp
  - override /classifier: knn
