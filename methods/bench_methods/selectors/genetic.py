"""A genetic search over subsets of columns."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator, is_classifier

from bench_methods.arrays import Floats, Mask
from bench_methods.classifiers.flda import FLDA
from bench_methods.parameters import check_choice, check_count, check_number
from bench_methods.sample import Sample
from bench_methods.selectors.base import Size
from bench_methods.selectors.fold_fitness import FoldFitness
from bench_methods.selectors.search import Fitness, Subsets, SubsetSearch


class Genetic(SubsetSearch):
    """Tournament selection, uniform crossover and bit flips; the best subset always survives.

    `fitness` is "affinity" (see `Affinity`, which `kernel`, `sigma`, `degree` and `contrast` set),
    or the AUC on grouped inner folds, less `penalty` a column, of "flda" or of any scikit-learn
    classifier. A `mutation_rate` of "auto" is 1 / columns.
    """

    def __init__(
        self,
        k: Size = "auto",
        *,
        fitness: Any = "affinity",
        max_k: int = 50,
        initial_size: int = 5,
        population: int = 100,
        tournament: int = 3,
        crossover_rate: float = 0.9,
        mutation_rate: float | Literal["auto"] = "auto",
        generations: int = 100,
        patience: int = 20,
        tolerance: float = 0.0,
        penalty: float = 0.002,
        kernel: str = "rbf",
        sigma: float = 3.5,
        degree: int = 3,
        contrast: str = "difference",
        random_state: int | None = 0,
    ) -> None:
        self.k = k
        self.fitness = fitness
        self.max_k = max_k
        self.initial_size = initial_size
        self.population = population
        self.tournament = tournament
        self.crossover_rate = crossover_rate
        self.mutation_rate = mutation_rate
        self.generations = generations
        self.patience = patience
        self.tolerance = tolerance
        self.penalty = penalty
        self.kernel = kernel
        self.sigma = sigma
        self.degree = degree
        self.contrast = contrast
        self.random_state = random_state

    def _check_settings(self) -> None:
        super()._check_settings()
        if not (isinstance(self.fitness, BaseEstimator) and is_classifier(self.fitness)):
            check_choice("fitness, unless a classifier,", self.fitness, ("affinity", "flda"))
        check_count("tournament", self.tournament)
        check_number("crossover_rate", self.crossover_rate, 0, 1)
        check_number("mutation_rate", self.mutation_rate, 0, 1, auto=True)
        check_number("penalty", self.penalty, 0, 1)

    def _fitness(self, sample: Sample, random: np.random.Generator) -> Fitness:
        if self.fitness == "affinity":
            return super()._fitness(sample, random)
        return FoldFitness(sample, FLDA() if self.fitness == "flda" else self.fitness, self.penalty)

    def _evolve(self, subsets: Subsets) -> Iterator[tuple[Mask, Floats]]:
        rate = 1 / subsets.columns if self.mutation_rate == "auto" else self.mutation_rate
        generation = self._founders(subsets)
        while True:
            ranked, fitness = subsets.fittest(generation, self.population)
            yield ranked[:1], fitness[:1]
            children = subsets.mutate(self._breed(ranked, subsets.random), rate)
            generation = np.vstack([ranked[:1], children])

    def _founders(self, subsets: Subsets) -> Mask:
        """The best of enough random subsets to try each column twice: mutation alone is too slow
        to find a few columns among thousands."""
        founders = subsets.draw(self.population, self.initial_size)
        for _round in range(2 * subsets.columns // (self.population * self.initial_size)):
            rivals = subsets.draw(self.population, self.initial_size)
            founders, _ = subsets.fittest(np.vstack([founders, rivals]), self.population)
        return founders

    def _breed(self, ranked: Mask, random: np.random.Generator) -> Mask:
        children = self.population - 1
        entrants = random.integers(len(ranked), size=(self.tournament, 2, children))
        mothers, fathers = ranked[entrants.min(axis=0)]
        crossed = random.random((children, 1)) < self.crossover_rate
        from_father = crossed & random.integers(2, size=mothers.shape, dtype=bool)
        return (fathers & from_father) | (mothers & ~from_father)
