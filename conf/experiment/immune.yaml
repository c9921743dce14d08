# @package _global_
# Yang and Wu (2008): weighted-mutation immune selection. Real data: mias_calc_malignancy.
defaults:
  - override /dataset: phantom_calc
  - override /segmenter: calcifications
  - override /extractor: calcification
  - override /classifier: svm

hydra:
  sweeper:
    params:
      +arm/immune: weighted_rbf,weighted_poly,plain,ga,none
      dataset.task: malignancy
      # The paper's settings, which suit its 20 features.
      selector.initial_size: 10
      selector.absent_rate: 1
      selector.patience: 3
      selector.tolerance: 0
      selector.sigma: 2.5
      selector.contrast: ratio
