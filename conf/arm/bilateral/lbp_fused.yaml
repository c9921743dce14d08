# @package _global_
defaults:
  - override /extractor: [lbp, conventional]
  - override /classifier: ladtree
