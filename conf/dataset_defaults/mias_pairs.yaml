# @package _global_
defaults:
  - override /segmenter: breast
  - override /extractor: ltp
