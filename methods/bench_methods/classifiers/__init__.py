"""Two-class scikit-learn classifiers whose defaults suit small, unbalanced cohorts."""

from bench_methods.classifiers.flda import FLDA
from bench_methods.classifiers.knn import KNN

__all__ = ["FLDA", "KNN"]
