"""Finding one lap in a recording that may start in the paddock, visit the pits and end anywhere.

From a few hundred places on the line, look for where it passes the same way again. The lap's length is the shortest
distance to such a return on which many places agree. Of the laps that long, keep one that the rest of the recording
stays close to, which a lap through the pits is not.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from assets.files import InputError
from tracks.rings import distances_along, plane

SAME_ROAD_M = 15.0
"""Two passes this close, heading the same way, may be on the same road."""
STEP_M = 2.0

_SEARCHED_M = 1_000_000  # of a longer recording, only the start is looked at
_SHORTEST_LAP_M = 50.0  # below the shortest circuit, so that several laps of a model are not taken for one
_PLACES = 400
_RETURNS = 8  # how many later passes are looked for from each place
_SAME_WAY = 0.7  # cosine of the angle between two headings
_SAME_LINE_M = 8.0
"""A return counts for less as it passes further aside than this, since it may be on the next straight."""
_LENGTH_TOLERANCE = 0.03
_LEAST_WHOLE = 0.96  # share of the usual lap; a pause or a stop has cut a corner off a shorter one
_COMPARED_LAPS = 60
_PROBES = 2000  # points of the recording, with which each lap is compared
_OFF_THE_LAP_M = 20.0  # further than this from a lap, it no longer matters how far
_CLOSING_SHARE = 0.02  # of a lap, which may be missing at its end


class RecordedLap(NamedTuple):
    """A stretch of a recording that ends beside its start."""

    start_m: float
    end_m: float
    aside_m: float  # how far beside

    @property
    def length_m(self) -> float:
        return self.end_m - self.start_m


def closes(path: np.ndarray) -> bool:
    """Whether the gap from the last point to the first is small, or is one more side like the others."""
    hops = np.abs(np.diff(path))
    return bool(abs(path[-1] - path[0]) <= max(_CLOSING_SHARE * hops.sum(), min(1.5 * hops.max(), 0.85 * hops.sum())))


class Recording:
    """A line at even steps of about `STEP_M`, over as much of it as is searched."""

    def __init__(self, path: np.ndarray) -> None:
        self.path = path
        self.travelled = distances_along(path)
        self.length_m = float(min(self.travelled[-1], _SEARCHED_M))
        self.stations = np.linspace(0, self.length_m, max(int(self.length_m / STEP_M), 8))
        self.line = self._at(self.stations)
        self.headings = np.exp(1j * np.angle(self._at(self.stations + 6) - self._at(self.stations - 6)))

    def _at(self, stations: np.ndarray) -> np.ndarray:
        return np.interp(stations, self.travelled, self.path)

    def between(self, start_m: float, end_m: float) -> np.ndarray:
        return self.line[slice(*np.searchsorted(self.stations, [start_m, end_m]))]

    def laps_from(self, places: np.ndarray) -> list[RecordedLap]:
        """The laps from each of these points to the next few times that the line passes it, heading the same way."""
        tree = cKDTree(plane(self.line), balanced_tree=False)
        nearby = tree.query_ball_point(plane(self.line[places]), SAME_ROAD_M, return_sorted=True)
        return [
            lap
            for place, near in zip(places, nearby, strict=True)
            if self.stations[near[-1]] > self.stations[place] + _SHORTEST_LAP_M
            for lap in self._returns(place, np.array(near))
        ]

    def _returns(self, place: int, near: np.ndarray) -> list[RecordedLap]:
        start_m = float(self.stations[place])
        here = self.line[place]
        to_local = self.headings[place].conj()
        near = near[self.stations[near] > start_m + _SHORTEST_LAP_M]
        near = near[(self.headings[near] * to_local).real > _SAME_WAY]
        if not len(near):
            return []
        breaks = np.flatnonzero(np.diff(near) > SAME_ROAD_M / STEP_M) + 1
        laps = []
        for passing in np.split(near, breaks[:_RETURNS])[:_RETURNS]:
            seen = (self.line[passing] - here) * to_local
            level = np.abs(seen.real).argmin()
            if abs(seen[level].real) <= STEP_M:
                end_m = min(self.stations[passing[level]] - seen[level].real, self.length_m)
                laps.append(RecordedLap(start_m, float(end_m), abs(seen[level].imag)))
        return laps


def find_lap(path: np.ndarray) -> RecordedLap | None:
    """One whole lap, if the line is more than that."""
    recording = Recording(path)
    places = np.unique(np.linspace(0, len(recording.line) - 1, _PLACES).astype(int))
    laps = recording.laps_from(places)
    if repeated := _repeated(laps, recording.length_m / len(places), recording.length_m):
        return _typical(repeated, recording)
    return _only_lap(laps, recording)


def _repeated(laps: list[RecordedLap], spacing_m: float, recording_m: float) -> list[RecordedLap]:
    """The laps of a length that repeats, less those that go round twice. Their starts are `spacing_m` apart."""
    if not laps:
        return []
    lengths = np.array([lap.length_m for lap in laps])
    closeness = np.exp(-((np.array([lap.aside_m for lap in laps]) / _SAME_LINE_M) ** 2))
    # For each length, how much of the recording is driven again that much later.
    again_m = np.array([closeness[np.abs(lengths / length - 1) < _LENGTH_TOLERANCE].sum() for length in lengths])
    again_m *= spacing_m
    # A short overlap is a lap only if it accounts for much of the recording: a road may loop over itself.
    is_lap = (again_m > 1.5 * lengths) | ((again_m > 0.3 * lengths) & (again_m + lengths > 0.4 * recording_m))
    is_lap &= again_m > again_m.max() / 4
    if not is_lap.any():
        return []
    is_lap &= lengths < 1.6 * lengths[is_lap].min()
    return [lap for lap, keep in zip(laps, is_lap, strict=True) if keep]


def _typical(laps: list[RecordedLap], recording: Recording) -> RecordedLap:
    """The first lap that fits the recording about as well as any does."""
    usual_m = np.median([lap.length_m for lap in laps])
    laps = [lap for lap in laps if lap.length_m >= _LEAST_WHOLE * usual_m]
    laps = laps[:: len(laps) // _COMPARED_LAPS + 1]
    shortest_m = min(lap.length_m for lap in laps)
    driven = recording.between(shortest_m / 4, recording.length_m - shortest_m / 4)  # the ends are often in the pits
    probes = plane(driven[:: len(driven) // _PROBES + 1])

    def misfit(lap: RecordedLap) -> float:
        """In square metres: how far the recording is from the lap, plus costs for a detour and for a poor join."""
        tree = cKDTree(plane(recording.between(lap.start_m, lap.end_m)))
        distances = tree.query(probes, distance_upper_bound=_OFF_THE_LAP_M)[0].clip(max=_OFF_THE_LAP_M)
        detour = max(lap.length_m / shortest_m - 1 - _LENGTH_TOLERANCE / 2, 0)
        return float(np.mean(distances**2) + detour * _OFF_THE_LAP_M**2 / 2 + lap.aside_m**2 / 10)

    misfits = np.array([misfit(lap) for lap in laps])
    return laps[int(np.argmax(misfits <= misfits.min() + 1))]


def _only_lap(laps: list[RecordedLap], recording: Recording) -> RecordedLap | None:
    """The lap in a line that goes round once, if the line overruns it or has a way in or out."""
    lap = _closest([lap for lap in laps if lap.start_m == 0])
    if lap and recording.length_m - lap.end_m >= 0.5 and not _closes_better(lap, recording):
        rest = np.append(recording.between(lap.end_m, lap.end_m + lap.length_m), recording.path[-1])
        tree = cKDTree(plane(recording.between(0, lap.end_m)))
        retraced = np.mean(tree.query(plane(rest))[0] < SAME_ROAD_M)
        if retraced > 0.85:
            return lap
        if retraced < 0.5 and _is_followed_by_a_loop(lap, recording):
            raise InputError(
                f"it holds several circuits: the line closes after {lap.length_m:,.0f} m, and then goes on elsewhere "
                f"for {recording.length_m - lap.end_m:,.0f} m. Keep one circuit in the file"
            )
    if closes(recording.path):
        return None
    return _closest([lap for lap in laps if lap.length_m > 0.6 * recording.length_m])


def _closest(laps: list[RecordedLap]) -> RecordedLap | None:
    """The first lap that ends about as near its start as any does."""
    least_m = min((lap.aside_m for lap in laps), default=0)
    return next((lap for lap in laps if lap.aside_m <= least_m + STEP_M), None)


def _closes_better(lap: RecordedLap, recording: Recording) -> bool:
    """Whether the whole line leads back to its start, and the lap only ends on a straight beside it."""
    gap = (recording.path[-1] - recording.path[0]) * recording.headings[0].conj()
    return bool(gap.real <= 0 and abs(gap.imag) + STEP_M < lap.aside_m and closes(recording.path))


def _is_followed_by_a_loop(lap: RecordedLap, recording: Recording) -> bool:
    """Whether what follows a lap ends where it begins, which may be after a leap to somewhere else."""
    path = recording.path
    if recording.length_m - lap.end_m < 3 * _SHORTEST_LAP_M:
        return False
    after = np.searchsorted(recording.travelled, lap.end_m)
    return bool(np.abs(path[after : after + 8] - path[-1]).min() < 4 * SAME_ROAD_M)
