"""A signed logistic regression and a support vector machine, averaged."""

from typing import Literal

from sklearn.svm import SVC

from bench_methods.arrays import Floats
from bench_methods.classifiers.signed import SignedLogistic
from bench_methods.parameters import check_number
from bench_methods.sample import Sample
from bench_methods.scaling import rescale

_LOG_ODDS_AT_MARGIN = 2
"""Fixed, because a slope fitted to the machine's own training cases would be far too steep."""


class Blend(SignedLogistic):
    """Give `svm_share` of the log odds to a radial SVM on the same standardised columns.

    The machine finds combinations of features that a sum cannot. Far from the training cases its
    score flattens, and the signed model alone decides the order.
    """

    def __init__(
        self, C: float = 0.03, signs: Literal["auto", "positive"] = "auto", svm_share: float = 0.5
    ) -> None:
        super().__init__(C, signs)
        self.svm_share = svm_share

    def _check_settings(self) -> None:
        super()._check_settings()
        check_number("svm_share", self.svm_share, 0, 1)

    def _learn(self, sample: Sample) -> None:
        super()._learn(sample)
        X = rescale(sample.X, self.centre_, self.spread_)
        self.svm_ = SVC(gamma="auto").fit(X, sample.y, sample.weights * sample.counts.sum())

    def _log_odds(self, X: Floats) -> Floats:
        margins = self.svm_.decision_function(rescale(X, self.centre_, self.spread_))
        linear = super()._log_odds(X)
        return linear + self.svm_share * (_LOG_ODDS_AT_MARGIN * margins - linear)
