"""Where a rival is quick and slow, measured from its lap against those of the rest of its field."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.rivals.natures import Nature
from ai.rivals.roads import RoadKind, roads_of
from ai.trials.line import Line
from tracks.track import Track

FEWEST_LAPS = 3
"""Fewer cars than this make no field to compare with."""
_LEAST_ROAD_M = 25
_SMOOTHING_M = 4


@dataclass(frozen=True, eq=False)
class Traits:
    strength: RoadKind
    weakness: RoadKind
    leads: np.ndarray  # at each sample, the share by which it is quicker than the field would be at its lap time


@lru_cache(maxsize=4)
def traits_of(track: Track, lines: tuple[Line, ...], natures: tuple[Nature, ...]) -> dict[Line, Traits]:
    """Each line's traits. There are none if too few lines are complete, or the track has only one kind of road.

    A rival is said to have the strength of its nature if its lap bears that out, and otherwise what its lap shows.
    """
    nature_of = dict(zip(lines, natures, strict=True))
    complete = [line for line in dict.fromkeys(lines) if line.complete]
    if len(complete) < FEWEST_LAPS:
        return {}
    speeds_ms = np.maximum([line.along(track, "speed_ms") for line in complete], 1.0)
    laps_s = np.array([[line.lap_s(track.length_m)] for line in complete])
    at_one_pace = np.log(speeds_ms * laps_s / laps_s.mean())
    usual = at_one_pace.mean(axis=0)
    leads = gaussian_filter1d(at_one_pace - usual, _SMOOTHING_M, axis=1, mode="wrap")
    roads = roads_of(track, np.exp(usual))
    kinds = [road for road in RoadKind if np.count_nonzero(roads == road) >= _LEAST_ROAD_M]
    if len(kinds) < 2:
        return {}
    # The median passes over the one corner that a rival dreads or overdoes.
    by_kind = np.array([np.median(leads[:, roads == road], axis=1) for road in kinds]).T
    by_kind -= by_kind.mean(axis=1, keepdims=True)
    traits = {}
    for line, own, own_leads in zip(complete, by_kind, leads, strict=True):
        strength, weakness = nature_of[line].strength, nature_of[line].weakness
        traits[line] = Traits(
            _best_kind(kinds, own, strength, weakness), _best_kind(kinds, -own, weakness, strength), own_leads
        )
    return traits


def _best_kind(kinds: list[RoadKind], leads: np.ndarray, usual: RoadKind | None, opposite: RoadKind | None) -> RoadKind:
    """A kind of road on which the rival leads: the `usual` if it can be, and the `opposite` only as a last resort."""
    leading = {kind: lead for kind, lead in zip(kinds, leads, strict=True) if lead >= 0}
    return max(leading, key=lambda kind: (kind == usual, kind != opposite, leading[kind]))
