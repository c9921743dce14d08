"""Near duplicates: landmarks propose a pair, and laying one image over the other decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import TypeAlias

from bench.audit.candidates import Candidate, candidates
from bench.audit.groups import FEW, gathered, leaders
from bench.audit.landmarks import Landmarks, landmarks
from bench.audit.matching import Proposal
from bench.audit.overlay import Overlay
from bench.audit.thumbnails import Thumbnail
from bench.audit.turns import Turn, turns
from bench.parallel import mapped

ENOUGH = 1.4
"""The evidence that makes a duplicate. Unrelated scans stay below half of it."""

Pair: TypeAlias = tuple[int, int]
Proposer: TypeAlias = Callable[[Sequence[Landmarks], Sequence[int]], Sequence[Proposal]]


def near_duplicates(thumbnails: Sequence[Thumbnail], marks: Sequence[Landmarks]) -> dict[Pair, str]:
    """The positions of each pair, the smaller first, and how they are alike."""
    search = _Search(thumbnails, marks)
    search.join_families(candidates)
    search.list_relatives()
    search.join_families(turns)
    return search.found


@dataclass(frozen=True)
class _Search:
    thumbnails: Sequence[Thumbnail]
    marks: Sequence[Landmarks]
    found: dict[Pair, str] = field(default_factory=dict)

    def join_families(self, propose: Proposer) -> None:
        """A landmark votes only for its nearest, so close copies hide the further ones.

        Hence the search is repeated between the families found so far, until no two of them join.
        """
        searched = list(range(len(self.marks)))
        while searched and self._confirm(self._proposed(propose, searched, self._leaders())):
            searched = sorted(index for members in self._families() for index in members)

    def list_relatives(self) -> None:
        few = (members for members in self._families() if len(members) <= FEW)
        pairs = [p for members in few for p in combinations(members, 2) if p not in self.found]
        alone = {index: index for index in range(len(self.marks))}
        self._confirm([task for pair in pairs for task in self._proposed(candidates, pair, alone)])

    def _leaders(self) -> dict[int, int]:
        return leaders(range(len(self.marks)), self.found)

    def _families(self) -> list[list[int]]:
        return [members for members in gathered(self._leaders().items()) if len(members) > 1]

    def _proposed(
        self, propose: Proposer, among: Sequence[int], family: dict[int, int]
    ) -> list[Proposal]:
        proposals = propose([self.marks[i] for i in among], [family[i] for i in among])
        return [replace(p, a=among[p.a], b=among[p.b]) for p in proposals]

    def _confirm(self, proposals: Sequence[Proposal]) -> bool:
        """Whether any of them is a duplicate."""
        likenesses = mapped(self._likeness, proposals)
        for proposal, likeness in zip(proposals, likenesses, strict=True):
            if likeness:
                self.found.setdefault((proposal.a, proposal.b), likeness)
        return any(likenesses)

    def _likeness(self, proposal: Proposal) -> str | None:
        a, b = self.thumbnails[proposal.a], self.thumbnails[proposal.b]
        if isinstance(proposal, Candidate):
            return _overlaid(a, b, proposal)
        assert isinstance(proposal, Turn)
        a = a.turned(proposal.matrix)
        for placing in candidates([landmarks(a), self.marks[proposal.b]], [0, 1]):
            if likeness := _overlaid(a, b, placing):
                return f"{likeness}, {'mirrored' if proposal.mirrored else 'rotated'}"
        return None


def _overlaid(a: Thumbnail, b: Thumbnail, placing: Candidate) -> str | None:
    overlay = Overlay(a, b, placing.scale, placing.shift)
    if (coarse := overlay.evidence(coarseness=2)) < 0:
        return None  # As most strangers are, for half the cost.
    if overlay.evidence(coarseness=1) > ENOUGH:
        return "Near copies of one picture"
    return "Two frames of the same tissue" if coarse > ENOUGH else None
