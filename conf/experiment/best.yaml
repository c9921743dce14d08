# @package _global_
# The ultrasound pipeline to beat: BI-RADS features, with signs fixed by clinical knowledge.
defaults:
  - override /extractor: birads
  - override /selector: none
  - override /classifier: blend

classifier:
  signs: positive
