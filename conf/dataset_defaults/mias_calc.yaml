# @package _global_
defaults:
  - override /segmenter: whole
  - override /extractor: wavelet
