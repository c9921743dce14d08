# @package _global_
# Muñoz Meza (2014): feature sets x PCA and mRMR, under its protocol and ours. Real data: breast_usg.
defaults:
  - override /segmenter: watershed
  - override /scaler: range
  - override /classifier: flda

hydra:
  sweeper:
    params:
      protocol: thesis,bootstrap
      protocol.repeats: 500
      extractor: combined,morphology,texture,alvarenga
      selector: none,pca,mrmr
      selector.criterion: difference
      selector.sizing: error
      selector.shrinkage: 0
      classifier.shrinkage: 0
