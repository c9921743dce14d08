import numpy as np
import pytest

from bench.audit.landmarks import Bearings, Landmarks
from bench.audit.turns import turns

CORNERS = np.array([[50, 50], [50, 51], [51, 50]])


def marks(points):
    """The whole image, which matches nothing, and a landmark of its own look at each point."""
    places = np.column_stack([[[80, 80], *points], np.full(4, 3)]).astype(np.float32)
    looks = np.eye(4, 32, dtype=np.float16)
    looks[0] = 0
    return Landmarks(places, looks, Bearings(np.ones(4, np.complex64), np.zeros(4, bool), looks))


def test_a_shift_is_no_turn():
    [turn] = turns([marks(CORNERS), marks(CORNERS + 9)], [0, 1])
    assert turn.matrix == pytest.approx(np.eye(2), abs=0.01)


@pytest.mark.parametrize("order", [1, -1])
def test_landmarks_on_one_spot_propose_nothing(order):
    assert turns([marks(CORNERS), marks(np.zeros((3, 2)))][::order], [0, 1]) == []
