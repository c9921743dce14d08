"""Fisher's discriminant by scikit-learn."""

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis


def discriminant(shrinkage: float | None = None) -> LinearDiscriminantAnalysis:
    """With equal priors, as bench's has."""
    return LinearDiscriminantAnalysis("lsqr", shrinkage, priors=[0.5, 0.5])
