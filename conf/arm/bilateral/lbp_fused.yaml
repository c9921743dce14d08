# @package _global_
# Local binary patterns with the conventional features.
defaults:
  - override /extractor: [lbp, conventional]
  - override /classifier: ladtree
