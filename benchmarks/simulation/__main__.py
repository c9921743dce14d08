"""Print the tables of docs/statistics.md: `python -m benchmarks.simulation --help`."""

import argparse
import sys
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.simulation import scenarios, tables
from benchmarks.simulation.trial import OTHER_SETTINGS, PROTOCOLS, trial


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the error rates of bench's statistics.")
    parser.add_argument("--cohorts", type=int, default=250, help="how many a scenario")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument(
        "--tuning", action="store_true", help="the scenarios that set the constants"
    )
    parser.add_argument("--only", default="", help="the scenarios whose names hold this text")
    parser.add_argument(
        "--protocols", nargs="+", default=list(PROTOCOLS), choices=PROTOCOLS | OTHER_SETTINGS
    )
    parser.add_argument(
        "--features", type=Path, help="a features.csv, to test with shuffled labels"
    )
    parser.add_argument("--out", type=Path, help="a CSV file for every cohort's outcomes")
    arguments = parser.parse_args()

    chosen = scenarios.TUNING if arguments.tuning else scenarios.REPORTED
    if arguments.features:
        chosen += scenarios.permuted(arguments.features)
    outcomes = pd.concat(
        simulate(scenario, arguments.protocols, arguments.cohorts, arguments.seed)
        for scenario in chosen
        if arguments.only in scenario.name
    )
    if arguments.out:
        outcomes.to_csv(arguments.out, index=False)
    print(tables.markdown(outcomes))


def simulate(
    scenario: scenarios.Scenario, protocols: list[str], cohorts: int, seed: int
) -> pd.DataFrame:
    print(scenario.name, file=sys.stderr)
    rng = np.random.default_rng([seed, zlib.crc32(scenario.name.encode())])
    # Two pipelines are cheap, and make one comparison where 30 make hundreds.
    streams = rng.spawn(cohorts * (5 if scenario.pipelines == 2 else 1))
    with threadpool_limits(1):
        rows = [row for stream in streams for row in trial(scenario, protocols, stream)]
    return pd.DataFrame(rows).assign(scenario=scenario.name)


if __name__ == "__main__":
    main()
