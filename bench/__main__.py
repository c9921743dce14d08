"""`python -m bench`: pick the command, and turn what users can mend into one line."""

import atexit
import gc
import os
import sys
from importlib import import_module

from bench.commands.arguments import parse
from bench.console import complain
from bench.errors import UsageError, reason


def main(argv: list[str]) -> int:
    # Work is spread over processes, so a library's own threads would only fight them.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # The collector would otherwise walk the libraries' million objects again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        arguments = parse(argv)
        return import_module(f"bench.commands.{arguments.command}").main(arguments)
    except UsageError as error:
        complain(f"Error: {error}")
        return 2
    except (OSError, MemoryError) as error:
        complain(
            f"Error: {reason(error)}. Finished work is kept; mend this and repeat the command."
        )
        return 1
    except KeyboardInterrupt:
        complain("Stopped. Finished work is kept; repeat the command to go on.")
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
