# @package _global_
defaults:
  - override /extractor: [glcm, run_length, conventional]
  - override /classifier: ladtree
