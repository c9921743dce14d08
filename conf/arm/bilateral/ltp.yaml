# @package _global_
# The paper's texture alone: adaptive local ternary patterns.
defaults:
  - override /extractor: ltp
  - override /classifier: knn
