"""scikit-learn transformers that keep the few features that tell two classes apart."""

from bench_methods.selectors.mrmr import MRMR
from bench_methods.selectors.pca import PCA
from bench_methods.selectors.ranking import RankingSelector
from bench_methods.selectors.ttest import TTest

__all__ = ["MRMR", "PCA", "RankingSelector", "TTest"]
