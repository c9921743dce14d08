# @package _global_
# A rival texture alone: co-occurrence and run-length matrices.
defaults:
  - override /extractor: [glcm, run_length]
  - override /classifier: knn
