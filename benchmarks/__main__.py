"""Time each stage beside its fastest peer, and print the table of docs/performance.md."""

import argparse
import sys

from threadpoolctl import threadpool_limits

from benchmarks.peers import images, study, tables
from benchmarks.peers.rows import HEADER, Failed, Unavailable

ROWS = {row.name: row for row in (*images.ROWS, *tables.ROWS, *study.ROWS)}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(ROWS)}")
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}: choose from {', '.join(ROWS)}")

    status = 0
    print(HEADER, flush=True)
    for row in (ROWS[name] for name in names or ROWS):
        try:
            with threadpool_limits(1):
                line = row.measured(row.race())
        except Unavailable as reason:
            line = row.unmeasured(f"Not run: {reason}")
        except Failed as reason:
            line, status = row.unmeasured(f"**Failed**: {reason}"), 1
        print(line, flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
