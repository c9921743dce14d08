# @package _global_
defaults:
  - override /extractor: [glcm, run_length]
  - override /classifier: knn
