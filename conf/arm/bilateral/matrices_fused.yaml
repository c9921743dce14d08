# @package _global_
# Co-occurrence and run-length matrices with the conventional features.
defaults:
  - override /extractor: [glcm, run_length, conventional]
  - override /classifier: ladtree
