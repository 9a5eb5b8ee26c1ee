"""How far to either side the road that a car senses could be straightened: outside before a bend, and inside within it.

Think of a stiff wire that is tied to the middle of the road by springs. How far it lies to the left at each road point
is a fixed weighted sum of how the road turns at the others.
"""

import math

import numpy as np

from ai.bots.senses import ROAD_DISTANCES_M
from physics.compiling.jit import inline

TURNS = len(ROAD_DISTANCES_M)
"""The sum is over the road's curvature at the car, and then its turn in radians at each road point but the last."""
_BEHIND_M = (-55, -30, -12, 0)  # the road there is taken to bend as it does at the car
_STIFFNESS_M = 20.0  # the length over which the wire evens a bend out
_EXAGGERATION = 2.0
_EDGE_ROOM_M = 1.7  # the wire keeps this far from the edge of the road


def _weights() -> np.ndarray:
    """The weights of the sum, as [road point, turn]."""
    places_m = np.array([*_BEHIND_M, *ROAD_DISTANCES_M], float)
    lengths_m = np.gradient(places_m)
    turning = np.diff(np.diff(np.eye(len(places_m)), axis=0) / np.diff(places_m)[:, None], axis=0)
    bending = turning.T / lengths_m[1:-1]
    offsets = np.linalg.solve(bending @ turning + np.diag(lengths_m) / _STIFFNESS_M**4, -bending)[len(_BEHIND_M) :]
    behind = len(_BEHIND_M) - 1
    return np.column_stack([offsets[:, :behind] @ lengths_m[1 : behind + 1], offsets[:, behind:]]).round(6)


_WEIGHTS = _EXAGGERATION * _weights()


@inline
def straight_offset_m(turns: np.ndarray, point: int, share: float, half_width_m: float) -> float:
    """How far the wire lies left of the road's middle, a share of the way from one road point to the next."""
    offset_m = 0.0
    for turn in range(TURNS):
        offset_m += turns[turn] * (_WEIGHTS[point, turn] + share * (_WEIGHTS[point + 1, turn] - _WEIGHTS[point, turn]))
    return offset_m / math.sqrt(1 + (offset_m / max(half_width_m - _EDGE_ROOM_M, 0.5)) ** 2)
