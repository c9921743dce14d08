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
      dataset.task: malignancy  # only the phantom has this key
