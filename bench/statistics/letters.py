"""A compact letter display: two pipelines share a letter unless they were told apart."""

from collections.abc import Iterator
from string import ascii_lowercase

import numpy as np

from bench_methods.arrays import Mask


def shared_letters(apart: Mask) -> list[str]:
    """Letters for each row of a symmetric matrix, whose first row gets "a".

    Where 26 do not suffice, "aa" follows "z", and runs are written as in "c-f,ab".

    >>> shared_letters(np.array([[0, 0, 1], [0, 0, 0], [1, 0, 0]], bool))
    ['a', 'ab', 'b']
    """
    cliques = np.array(list(_cliques(~apart | np.eye(len(apart), dtype=bool))))
    held = [np.flatnonzero(column).tolist() for column in cliques.T]
    if len(cliques) <= len(ascii_lowercase):
        return ["".join(map(_name, letters)) for letters in held]
    return [_runs(letters) for letters in held]


def _cliques(alike: Mask) -> Iterator[Mask]:
    """Sets of mutually alike rows, grown greedily until each alike pair is in one."""
    uncovered = alike.copy()
    for row in range(len(alike)):
        while uncovered[row].any():
            members = alike[row] & alike[uncovered[row].argmax()]
            for candidate in np.roll(np.arange(len(alike)), -row):
                if members[candidate]:
                    members &= alike[candidate]
            uncovered[np.ix_(members, members)] = False
            yield members


def _runs(letters: list[int]) -> str:
    runs = np.split(letters, np.flatnonzero(np.diff(letters) > 1) + 1)
    return ",".join("-".join(map(_name, sorted({run[0], run[-1]}))) for run in runs)


def _name(index: int) -> str:
    lead, last = divmod(index, len(ascii_lowercase))
    return (_name(lead - 1) if lead else "") + ascii_lowercase[last]
