"""scikit-learn transformers that keep the few features that tell two classes apart."""

from bench_methods.selectors.genetic import Genetic
from bench_methods.selectors.immune import Immune
from bench_methods.selectors.lasso import Lasso
from bench_methods.selectors.mrmr import MRMR
from bench_methods.selectors.pca import PCA
from bench_methods.selectors.ranked import Ranked
from bench_methods.selectors.ranking import RankingSelector
from bench_methods.selectors.ttest import TTest

__all__ = ["MRMR", "PCA", "Genetic", "Immune", "Lasso", "Ranked", "RankingSelector", "TTest"]
