"""How often the subset searches find the few informative columns among many.

python benchmarks/recovery.py [--seeds 100]
"""

import argparse
import time

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.selectors import Genetic, Immune

CASES, INFORMATIVE, SEPARATION = 200, 5, 0.8
ENOUGH, LARGEST = 4, 20
"""A search succeeds if it keeps so many informative columns among at most so many."""

SCENARIOS = [(200, 0.5), (200, 0.25), (524, 0.5)]
"""Columns, and the share of positive cases."""

SEARCHES = {
    "`ga`": Genetic(),
    "`ga`, `fitness=flda`": Genetic(fitness="flda"),
    "`immune`": Immune(),
    "`immune`, `mutation=plain`": Immune(mutation="plain"),
    "`immune`, `kernel=poly`": Immune(kernel="poly"),
}


def cohort(columns: int, prevalence: float, seed: int) -> tuple[Floats, Mask, Integers]:
    random = np.random.default_rng(seed)
    y = random.permutation(CASES) < prevalence * CASES
    X = random.normal(size=(CASES, columns))
    informative = random.choice(columns, INFORMATIVE, replace=False)
    X[:, informative] += SEPARATION * y[:, None]
    return X, y, informative


def measure(search: Genetic | Immune, columns: int, prevalence: float, seeds: int) -> str:
    found, kept, seconds = np.zeros((3, seeds))
    for seed in range(seeds):
        X, y, informative = cohort(columns, prevalence, seed)
        start = time.process_time()
        support = clone(search).set_params(random_state=seed).fit(X, y).get_support()
        seconds[seed] = time.process_time() - start
        found[seed], kept[seed] = support[informative].sum(), support.sum()
    successes = np.count_nonzero((found >= ENOUGH) & (kept <= LARGEST))
    return (
        f"{successes} of {seeds} | {found.mean():.2f} | {np.median(kept):g} "
        f"| {np.median(seconds):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds = parser.parse_args().seeds
    print("| Columns | Positive | Search | Successes | Mean found | Median kept | Median s |")
    print("|---|---|---|---|---|---|---|")
    with threadpool_limits(1):
        for columns, prevalence in SCENARIOS:
            for name, search in SEARCHES.items():
                result = measure(search, columns, prevalence, seeds)
                print(f"| {columns} | {prevalence:.0%} | {name} | {result} |", flush=True)


if __name__ == "__main__":
    main()
