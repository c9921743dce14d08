"""Two-class scikit-learn classifiers whose defaults suit small, unbalanced cohorts."""

from bench_methods.classifiers.ann import ANN
from bench_methods.classifiers.flda import FLDA
from bench_methods.classifiers.gmm import GMM
from bench_methods.classifiers.knn import KNN
from bench_methods.classifiers.ladtree import LADTree

__all__ = ["ANN", "FLDA", "GMM", "KNN", "LADTree"]
