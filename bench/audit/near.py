"""Near duplicates: landmarks propose a pair, and laying one image over the other decides."""

from collections.abc import Sequence
from itertools import combinations

from bench.audit.candidates import candidates
from bench.audit.groups import FEW, gathered, leaders
from bench.audit.landmarks import Landmarks
from bench.audit.overlay import Overlay
from bench.audit.thumbnails import Thumbnail
from bench.parallel import mapped

ENOUGH = 1.4
"""The evidence that makes a duplicate. Unrelated scans stay below half of it."""


def near_duplicates(
    thumbnails: Sequence[Thumbnail], marks: Sequence[Landmarks]
) -> dict[tuple[int, int], str]:
    """The positions of each pair, the smaller first, and how they are alike."""
    found: dict[tuple[int, int], str] = {}

    def confirm(searches: list[list[int]], family: dict[int, int]) -> bool:
        proposed = [
            ((among[c.a], among[c.b]), c)
            for among in searches
            for c in candidates([marks[i] for i in among], [family[i] for i in among])
        ]
        overlays = [
            Overlay(thumbnails[a], thumbnails[b], c.scale, c.shift) for (a, b), c in proposed
        ]
        for (pair, _), likeness in zip(proposed, mapped(_likeness, overlays), strict=True):
            if likeness:
                found.setdefault(pair, likeness)
        return any(pair in found for pair, _ in proposed)

    # A landmark votes only for its nearest, so close copies hide the further ones. Hence the
    # search is repeated between the families found so far, until no two of them join.
    alone = {index: index for index in range(len(marks))}
    family, searched = alone, list(alone)
    families: list[list[int]] = []
    while searched and confirm([searched], family):
        family = leaders(alone, found)
        families = [members for members in gathered(family.items()) if len(members) > 1]
        searched = sorted(index for members in families for index in members)

    relatives = (pair for few in families if len(few) <= FEW for pair in combinations(few, 2))
    confirm([list(pair) for pair in relatives if pair not in found], alone)
    return found


def _likeness(overlay: Overlay) -> str | None:
    if (coarse := overlay.evidence(coarseness=2)) < 0:
        return None  # As most strangers are, for half the cost.
    if overlay.evidence(coarseness=1) > ENOUGH:
        return "Near copies of one picture"
    return "Two frames of the same tissue" if coarse > ENOUGH else None
