# @package _global_
# New against classical wavelet statistics of calcified patches. Real data: mias_calc.
defaults:
  - override /dataset: phantom_calc
  - override /segmenter: whole
  - override /extractor: wavelet
  - override /selector: ttest
  - override /classifier: svm
  - override /protocol: kfold

hydra:
  sweeper:
    params:
      extractor.wavelet.statistics: new,classical
      classifier.kernel: linear,rbf
      protocol.folds: 10
