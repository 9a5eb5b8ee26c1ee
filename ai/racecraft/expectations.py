"""What a pilot expects another car to do next. With the shipped genes it expects nothing, and only reacts."""

import numpy as np

from physics.jit import Record, clamp, inline

BRAKING_ZONE_M = 35


@inline
def expected_drift(now: Record, later: Record, genes: Record) -> float:
    """How far to the left a car will move between two samples of a guide."""
    to_inside = (later.bend * (later.high_m - later.low_m) - now.bend * (now.high_m - now.low_m)) / 2
    return genes.expects_line * (later.offset_m - now.offset_m) + genes.expects_inside * to_inside


@inline
def expected_squeeze(guide: np.ndarray, sample: int, left: bool, ahead_m: float, genes: Record) -> float:
    """How much of the room on one side of it a car at `sample` will take away within a distance."""
    taken_m = 0.0
    for look in range(1, 4):
        drift_m = expected_drift(guide[sample], guide[(sample + int(max(ahead_m, 0.0) * look / 3)) % len(guide)], genes)
        taken_m = max(taken_m, drift_m if left else -drift_m)
    return taken_m


@inline
def expected_slowing(guide: np.ndarray, sample: int, genes: Record) -> float:
    """The share of its pace that a car at `sample` gives up by braking sooner than the pilot would."""
    corner_ms = guide[(sample + BRAKING_ZONE_M) % len(guide)].speed_ms
    return genes.expects_braking * clamp(1 - corner_ms / guide[sample].speed_ms, 0.0, 0.5)
