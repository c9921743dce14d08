# @package _global_
# The paper's full model: local ternary patterns with the conventional features.
defaults:
  - override /extractor: [ltp, conventional]
  - override /classifier: ladtree
