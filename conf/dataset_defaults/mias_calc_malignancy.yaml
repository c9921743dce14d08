# @package _global_
defaults:
  - override /segmenter: calcifications
  - override /extractor: calcification
