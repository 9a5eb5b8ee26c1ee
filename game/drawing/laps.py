"""Recorded laps set side by side: as a pack that drives a stretch of road, and as two to be compared."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ai.trials.line import Line
from ai.trials.trial_step import STALLED_M, STALLED_S
from tracks.track import Track

TICK_S = 0.05
TAIL_S = 1.0
"""How much of the past a replay keeps before its start, for the cars' tails."""
SHORTEST_REPLAY_S = 1.0
APPROACH_M = 35.0
EXIT_M = 25.0
COMPARED_STATIONS = 400
"""Two laps are compared at this many places, evenly along a stretch."""
_STATE_FIELDS = ("x", "y", "angle", "speed_ms", "distance_m")
_DISTANCE = _STATE_FIELDS.index("distance_m")

Stretch = tuple[float, float]
"""A part of the road: its start and its end, in metres from the start line. Either may lie on another lap."""


def around_corner(track: Track, corner: int) -> Stretch:
    """Corners count from 1."""
    entry_m, exit_m = track.corners[corner - 1]
    return entry_m - APPROACH_M, exit_m + EXIT_M


def road_at(track: Track, field: str, stations_m: np.ndarray) -> np.ndarray:
    """A field of the centre line at some distances from the start line, on any lap."""
    return np.interp(stations_m, track.line["station_m"], track.line[field], period=track.length_m)


def unrolled(line: Line, length_m: float) -> np.ndarray:
    """A line's points, with distance never falling.

    A complete lap is repeated before and after itself, since a corner may straddle the start line.
    """
    points = line.points.copy()
    if line.complete:
        repeats = [-1, 0, 1, 2]
        lap_of_point = np.repeat(repeats, len(points))
        points = np.tile(points, len(repeats))
        points["time_s"] += lap_of_point * line.lap_s(length_m)
        points["distance_m"] += lap_of_point * length_m
    elif points["distance_m"].max() > length_m:  # it got round the lap before its flying one
        points["distance_m"] -= length_m
    points["distance_m"] = np.maximum.accumulate(points["distance_m"])
    points["angle"] = np.unwrap(points["angle"])
    return points


def within(points: np.ndarray, stretch: Stretch) -> np.ndarray:
    start_m, end_m = stretch
    return points[(points["distance_m"] >= start_m) & (points["distance_m"] <= end_m)]


class PackReplay:
    """Cars that enter a stretch level with each other, or else each after a wait of its own.

    It lasts until the first complete line has driven it or, with `to_the_last_crash`, until no more will crash.
    `waits` has each car's wait as a share of that time. It then goes on until the cars that waited have crashed too.
    """

    def __init__(
        self,
        lines: Sequence[Line],
        length_m: float,
        stretch: Stretch,
        to_the_last_crash: bool = False,
        waits: np.ndarray | None = None,
    ) -> None:
        self.first_line = lines[0]
        self.stretch = stretch
        self.pace = 0 if to_the_last_crash else next((car for car, line in enumerate(lines) if line.complete), 0)
        """The car that the view goes with."""
        laps = [unrolled(line, length_m) for line in lines]
        enters_s, leaves_s = np.array([np.interp(stretch, lap["distance_m"], lap["time_s"]) for lap in laps]).T
        is_complete = [line.complete for line in lines]
        trials_end_s = np.where(is_complete, np.inf, [lap["time_s"][-1] for lap in laps]) - enters_s
        crashes_s = np.where(is_complete, np.inf, list(map(_stalled_at_s, laps))) - enters_s
        level_s = max(float(leaves_s[self.pace] - enters_s[self.pace]), SHORTEST_REPLAY_S)
        if to_the_last_crash:
            level_s = float(trials_end_s[np.isfinite(trials_end_s)].max()) + SHORTEST_REPLAY_S
        self.off_at_s = np.zeros(len(lines)) if waits is None else waits * level_s
        """When each car enters the stretch."""
        self.out_at_s = crashes_s + self.off_at_s
        """When each car crashed or spun, and stopped making its way round."""
        self.seconds = float((trials_end_s + self.off_at_s)[trials_end_s <= level_s].max(initial=level_s))
        self._clock = np.arange(-TAIL_S, self.seconds + 2 * TICK_S, TICK_S)
        # A car stops at the end of a whole lap, or it would seem to be a lap down.
        stops_s = leaves_s if stretch == (0, length_m) else np.full(len(laps), np.inf)
        since_off_s = np.maximum(self._clock - self.off_at_s[:, None], -TAIL_S)
        clocks = np.minimum(since_off_s + enters_s[:, None], stops_s[:, None])
        by_car = list(map(_sampled, laps, clocks))
        self._states = np.array(by_car, np.float32).transpose(2, 0, 1).copy()  # [tick, car, field]

    def at(self, time_s: float) -> np.ndarray:
        """x, y, angle, speed and distance of each car."""
        tick, share = divmod((min(time_s, self.seconds) + TAIL_S) / TICK_S, 1)
        return self._states[int(tick)] * (1 - share) + self._states[int(tick) + 1] * share

    def tails(self, time_s: float) -> np.ndarray:
        """[tick, car, x and y] for every other tick of the last `TAIL_S`."""
        tick = int(min(time_s, self.seconds) / TICK_S)
        return self._states[tick : tick + round(TAIL_S / TICK_S) : 2, :, :2]

    def time_at(self, distance_m: float, car: int) -> float:
        return max(float(np.interp(distance_m, self._states[:, car, _DISTANCE], self._clock)), 0.0)


def _stalled_at_s(lap: np.ndarray) -> float:
    """When a car last gained ground at the pace that a trial asks. The trial waits some seconds more before it ends."""
    is_gaining = np.diff(lap["distance_m"]) > np.diff(lap["time_s"]) * STALLED_M / STALLED_S
    return float(lap["time_s"][1:][is_gaining].max(initial=lap["time_s"][0]))


def _sampled(lap: np.ndarray, times_s: np.ndarray) -> list[np.ndarray]:
    return [np.interp(times_s, lap["time_s"], lap[field]) for field in _STATE_FIELDS]


@dataclass(frozen=True)
class Comparison:
    """Two laps, station by station. NaN stands where a car never got."""

    stations_m: np.ndarray
    speeds_ms: np.ndarray  # [driver, station]
    gained_s: np.ndarray  # time gained by the first driver on the second, since the start of the stretch

    @property
    def total_s(self) -> float:
        return float(self.gained_s[-1])


def compare(lines: Sequence[Line], length_m: float, stretch: Stretch) -> Comparison:
    return _compare_unrolled([unrolled(line, length_m) for line in lines], stretch)


def telling_corner(track: Track, lines: Sequence[Line]) -> int:
    """The corner where two drivers' times differ most."""
    laps = [unrolled(line, track.length_m) for line in lines]
    stretches = [around_corner(track, corner) for corner in range(1, len(track.corners) + 1)]
    gaps_s = [abs(_compare_unrolled(laps, stretch).total_s) for stretch in stretches]
    return 1 + int(np.nan_to_num(gaps_s).argmax())


def _compare_unrolled(laps: Sequence[np.ndarray], stretch: Stretch) -> Comparison:
    stations_m = np.linspace(*stretch, COMPARED_STATIONS)

    def at_stations(field: str) -> np.ndarray:
        return np.array([np.interp(stations_m, lap["distance_m"], lap[field], right=np.nan) for lap in laps])

    times_s = at_stations("time_s")
    times_s -= times_s[:, :1]
    return Comparison(stations_m, at_stations("speed_ms"), times_s[1] - times_s[0])
