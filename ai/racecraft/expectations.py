"""What a pilot expects another car to do next. With the shipped genes it expects nothing, and only reacts."""

from ai.racecraft.genes import GeneValues
from ai.racecraft.guide import Guide, GuideSample, guide_ahead
from physics.compiling.jit import choose, clamp, inline, most

BRAKING_ZONE_M = 35
"""A car is taken to be braking for whatever speed the pilot's line has this far ahead of it."""
_MOST_SLOWING = 0.5  # a corner counts as taking no more than this share of the speed
_SQUEEZE_LOOKS = 3  # places at which a squeeze is looked for


@inline
def expected_drift(now: GuideSample, later: GuideSample, genes: GeneValues) -> float:
    """How many metres to the left a car will move between two samples of a guide."""
    to_inside_m = (later.bend * (later.high_m - later.low_m) - now.bend * (now.high_m - now.low_m)) / 2
    return genes.expects_line * (later.offset_m - now.offset_m) + genes.expects_inside * to_inside_m


@inline
def expected_squeeze(guide: Guide, sample: int, left: bool, ahead_m: float, genes: GeneValues) -> float:
    """How many metres of the room on one side of it a car at `sample` will take away within a distance."""
    taken_m = 0.0
    if genes.expects_line == 0 and genes.expects_inside == 0:
        return taken_m
    for look in range(1, _SQUEEZE_LOOKS + 1):
        later = guide_ahead(guide, sample, most(ahead_m, 0.0) * (look / _SQUEEZE_LOOKS))
        drift_m = expected_drift(guide[sample], later, genes)
        taken_m = most(taken_m, choose(left, drift_m, -drift_m))
    return taken_m


@inline
def expected_slowing(guide: Guide, sample: int, genes: GeneValues) -> float:
    """The share of its pace that a car at `sample` gives up by braking sooner than the pilot would."""
    corner_ms = guide_ahead(guide, sample, BRAKING_ZONE_M).speed_ms
    return genes.expects_braking * clamp(1 - corner_ms / guide[sample].speed_ms, 0.0, _MOST_SLOWING)
