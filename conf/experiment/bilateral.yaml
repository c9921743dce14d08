# @package _global_
# Yin, Yan and Song: asymmetry of texture between a woman's breasts. Real data: mias_pairs.
defaults:
  - override /dataset: phantom_pairs
  - override /segmenter: breast
  - override /selector: pca
  - override /protocol: loo

hydra:
  sweeper:
    params:
      +arm/bilateral: ltp,lbp,matrices,ltp_fused,lbp_fused,matrices_fused
