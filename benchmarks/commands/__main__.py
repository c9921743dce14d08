"""Whole commands, as users type them: the figures of docs/performance.md and docs/search.md.

    python -m benchmarks.commands everyday | grid | options | scale | kills | optimism

Real cohorts are taken from BENCH_TEST_DATA/data, as in the tests. Needs the dev extra.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands.soundness import kills, optimism
from benchmarks.commands.speed import everyday, grid, options, scale

STUDIES = {study.__name__: study for study in (everyday, grid, options, scale, kills, optimism)}

if not sys.argv[1:] or not STUDIES.keys() >= set(sys.argv[1:]):
    sys.exit(__doc__)
for name in sys.argv[1:]:
    with TemporaryDirectory() as scratch:
        STUDIES[name](Path(scratch))
