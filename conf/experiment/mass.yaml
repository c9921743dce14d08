# @package _global_
# Li, Lü, Tan and Yan: filters x classifiers, for mass or no mass. Real data: busi_mass.
defaults:
  - override /dataset: phantom_mass
  - override /segmenter: whole
  - override /extractor: basic
  - override /scaler: range
  - override /selector: none

hydra:
  sweeper:
    params:
      filter: none,max_response,butterworth_low,butterworth_high,wnnm
      classifier: ann,gmm,svm
