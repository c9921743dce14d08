"""What the evolutionary selectors share: subsets as bit masks, their fitness, and when to stop."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.parameters import check_choice, check_count, check_number
from bench_methods.sample import Sample
from bench_methods.selectors.affinity import Affinity
from bench_methods.selectors.base import Selector

Fitness: TypeAlias = Callable[[Sequence[Integers]], Floats]
"""Scores subsets, given as column numbers; higher is better."""


class Subsets:
    """The subsets whose size is within `sizes`. A population has one mask in each row."""

    def __init__(
        self, columns: int, sizes: tuple[int, int], fitness: Fitness, random: np.random.Generator
    ) -> None:
        self.columns, self.fitness, self.random = columns, fitness, random
        self.least, self.most = (min(size, columns) for size in sizes)
        self.known: dict[bytes, float] = {}

    def draw(self, count: int, size: int) -> Mask:
        """Random subsets of about `size` columns."""
        share = min(np.clip(size, self.least, self.most) / self.columns, 0.5)
        return self.mutate(np.zeros((count, self.columns), dtype=bool), share)

    def mutate(self, population: Mask, rates: Floats | float) -> Mask:
        """Flip each bit at its rate, then add or drop random columns where the size is wrong."""
        mutants = population ^ (self.random.random(population.shape, dtype=np.float32) < rates)
        sizes = np.count_nonzero(mutants, axis=1)
        wrong = (sizes < self.least) | (sizes > self.most)
        if wrong.any():
            claims = mutants[wrong] + self.random.random((np.count_nonzero(wrong), self.columns))
            wanted = sizes[wrong].clip(self.least, self.most)
            mutants[wrong] = claims >= np.sort(claims)[np.arange(len(claims)), -wanted, None]
        return mutants

    def fittest(self, population: Mask, count: int) -> tuple[Mask, Floats]:
        """The best `count` distinct subsets and their fitness, best first. None is scored twice."""
        rows = {bits.tobytes(): row for row, bits in enumerate(np.packbits(population, axis=1))}
        if new := [key for key in rows if key not in self.known]:
            scores = self.fitness([population[rows[key]].nonzero()[0] for key in new])
            self.known.update(zip(new, scores.tolist(), strict=True))
        best = sorted(rows, key=self.known.__getitem__, reverse=True)[:count]
        return population[[rows[key] for key in best]], np.array([self.known[key] for key in best])


class SubsetSearch(SelectorMixin, Selector):
    """Evolves subsets of exactly `k` columns or, if `k` is "auto", of up to `max_k`.

    It stops after `generations`, or when the last `patience` have raised the mean fitness of its
    elite by no more than the share `tolerance`. `history_` is the best fitness of each generation,
    `fitness_` the last, and `n_evaluations_` the number of distinct subsets scored. Constant
    columns take no part.
    """

    max_k: int
    initial_size: int
    population: int
    generations: int
    patience: int
    tolerance: float
    kernel: str
    sigma: float
    degree: int
    contrast: str
    random_state: int | None

    @abstractmethod
    def _evolve(self, subsets: Subsets) -> Iterator[tuple[Mask, Floats]]:
        """Each generation's elite and its fitness, best first, without end."""

    def _check_settings(self) -> None:
        super()._check_settings()
        for name in ("max_k", "initial_size", "generations", "patience"):
            check_count(name, getattr(self, name))
        check_count("population", self.population, 2)
        check_number("tolerance", self.tolerance, 0, 1)
        check_choice("kernel", self.kernel, ("rbf", "poly"))
        check_number("sigma", self.sigma, 1e-3)
        check_count("degree", self.degree)
        check_choice("contrast", self.contrast, ("difference", "ratio"))

    def _fitness(self, sample: Sample, random: np.random.Generator) -> Fitness:
        return Affinity(
            sample,
            random,
            kernel=self.kernel,
            sigma=self.sigma,
            degree=self.degree,
            contrast=self.contrast,
        )

    def _learn(self, sample: Sample) -> None:
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        sample = sample.standardised()
        usable = np.count_nonzero(sample.X, axis=0) > 0
        usable[0] |= not usable.any()
        fitness = self._fitness(sample.with_columns(sample.X.compress(usable, axis=1)), random)
        sizes = (1, self.max_k) if self.k == "auto" else (self.k, self.k)
        subsets = Subsets(int(usable.sum()), sizes, fitness, random)
        history, levels = [], []
        for elite, scores in islice(self._evolve(subsets), self.generations):
            winner = elite[0]
            history.append(scores[0])
            levels.append(scores.mean())
            if len(levels) > self.patience:
                progress = abs(levels[-1] - levels[-1 - self.patience])
                if progress <= self.tolerance * abs(levels[-1]):
                    break
        self.support_ = np.zeros_like(usable)
        self.support_[usable] = winner
        self.k_, self.n_evaluations_ = int(winner.sum()), len(subsets.known)
        self.history_, self.fitness_ = np.array(history), float(history[-1])

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_
