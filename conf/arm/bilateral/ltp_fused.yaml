# @package _global_
defaults:
  - override /extractor: [ltp, conventional]
  - override /classifier: ladtree
