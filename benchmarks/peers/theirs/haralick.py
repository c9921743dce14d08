"""Co-occurrence statistics by mahotas."""

from mahotas.features import haralick

from benchmarks.peers.clock import best
from benchmarks.peers.theirs import Array, Outputs


def statistics(levels: Array, distances: Array) -> Outputs:
    steps = distances.tolist()
    seconds, values = best(
        lambda: [haralick(levels, distance=d, use_x_minus_y_variance=True) for d in steps]
    )
    return {"seconds": seconds, "values": values}
