"""The weighted-mutation immune algorithm (Yang and Wu, 2008)."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from bench_methods.arrays import Floats, Mask
from bench_methods.parameters import check_choice, check_count, check_number
from bench_methods.selectors.base import Size
from bench_methods.selectors.search import Subsets, SubsetSearch


class Immune(SubsetSearch):
    """Clonal selection of antibodies, which are subsets of columns, by their `Affinity`.

    Each generation fills up the `memory` with random antibodies to a `population`, makes `clones`
    of each of the best `selected`, mutates them, and remembers the best distinct ones.

    "weighted" `mutation` flips bit i at `mutation_rate` / p_i, where p_i is its share among the
    selected, so that what they agree on is stable; where p_i is 0 the rate is `absent_rate`, for
    which "auto" is 1 / columns. "plain" flips every bit at `mutation_rate`.
    """

    def __init__(
        self,
        k: Size = "auto",
        *,
        max_k: int = 50,
        initial_size: int = 5,
        population: int = 100,
        selected: int = 10,
        clones: int = 10,
        memory: int = 5,
        mutation: str = "weighted",
        mutation_rate: float = 0.008,
        absent_rate: float | Literal["auto"] = "auto",
        generations: int = 100,
        patience: int = 10,
        tolerance: float = 0.02,
        kernel: str = "rbf",
        sigma: float = 3.5,
        degree: int = 3,
        contrast: str = "difference",
        random_state: int | None = 0,
    ) -> None:
        self.k = k
        self.max_k = max_k
        self.initial_size = initial_size
        self.population = population
        self.selected = selected
        self.clones = clones
        self.memory = memory
        self.mutation = mutation
        self.mutation_rate = mutation_rate
        self.absent_rate = absent_rate
        self.generations = generations
        self.patience = patience
        self.tolerance = tolerance
        self.kernel = kernel
        self.sigma = sigma
        self.degree = degree
        self.contrast = contrast
        self.random_state = random_state

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("clones", self.clones)
        for name in ("selected", "memory"):
            check_count(name, getattr(self, name))
            if getattr(self, name) > self.population:
                raise ValueError(f"{name} must not exceed population, which is {self.population}")
        check_choice("mutation", self.mutation, ("weighted", "plain"))
        check_number("mutation_rate", self.mutation_rate, 0, 1)
        check_number("absent_rate", self.absent_rate, 0, 1, auto=True)

    def _evolve(self, subsets: Subsets) -> Iterator[tuple[Mask, Floats]]:
        memory = np.empty((0, subsets.columns), dtype=bool)
        while True:
            newcomers = subsets.draw(self.population - len(memory), self.initial_size)
            best, _ = subsets.fittest(np.vstack([memory, newcomers]), self.selected)
            clones = subsets.mutate(best.repeat(self.clones, axis=0), self._rates(best))
            memory, affinities = subsets.fittest(np.vstack([memory, clones]), self.memory)
            yield memory, affinities

    def _rates(self, best: Mask) -> Floats | float:
        if self.mutation == "plain":
            return self.mutation_rate
        shares = best.mean(axis=0)
        absent = 1 / len(shares) if self.absent_rate == "auto" else float(self.absent_rate)
        rates = np.full_like(shares, absent)
        return np.divide(self.mutation_rate, shares, out=rates, where=shares > 0)
