# @package _global_
defaults:
  - override /extractor: ltp
  - override /classifier: knn
