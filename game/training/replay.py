"""Recorded laps set side by side: as a pack that drives a stretch of road, and as two to be compared."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ai.line import Line
from tracks.track import Track

TICK_S = 0.05
TAIL_S = 1.0
"""How much of the past a replay keeps before its start, for the cars' tails."""
APPROACH_M, EXIT_M = 35.0, 25.0

Stretch = tuple[float, float]
"""From and to, in metres from the start line. Either end may lie on another lap."""


def around_corner(track: Track, corner: int) -> Stretch:
    entry, leave = track.corners[corner - 1]
    return entry - APPROACH_M, leave + EXIT_M


def lap_time(line: Line, length_m: float) -> float:
    """Of a complete line, whose points stop a little short of the start line at both ends."""
    first, last = line.points[0], line.points[-1]
    ends_s = first.distance_m / max(first.speed_ms, 1) + (length_m - last.distance_m) / max(last.speed_ms, 1)
    return float(last.time_s - first.time_s + ends_s)


def unrolled(line: Line, length_m: float) -> np.ndarray:
    """Its points, with distance never falling. A complete lap repeats either side, as corners straddle the line."""
    points = line.points.copy()
    if line.complete:
        laps = np.repeat([-1, 0, 1, 2], len(points))
        points = np.tile(points, 4)
        points["time_s"] += laps * lap_time(line, length_m)
        points["distance_m"] += laps * length_m
    elif points["distance_m"].max() > length_m:  # it came to grief on its flying lap
        points["distance_m"] -= length_m
    points["distance_m"], points["angle"] = np.maximum.accumulate(points["distance_m"]), np.unwrap(points["angle"])
    return points


def within(points: np.ndarray, stretch: Stretch) -> np.ndarray:
    return points[(points["distance_m"] >= stretch[0]) & (points["distance_m"] <= stretch[1])]


class Replay:
    """Cars that enter a stretch level with each other. It lasts until the first complete line has driven it."""

    def __init__(self, lines: Sequence[Line], length_m: float, stretch: Stretch) -> None:
        self.lines, self.stretch = lines, stretch
        self.pace = next((i for i, line in enumerate(lines) if line.complete), 0)
        laps = [unrolled(line, length_m) for line in lines]
        spans = np.array([np.interp(stretch, lap["distance_m"], lap["time_s"]) for lap in laps])
        self.seconds = max(float(np.ptp(spans[self.pace])), 1.0)
        self._clock = np.arange(-TAIL_S, self.seconds + 2 * TICK_S, TICK_S)
        fields = ("x", "y", "angle", "speed_ms", "distance_m")
        self._states = np.array(
            [
                [np.interp(self._clock + start, lap["time_s"], lap[name]) for name in fields]
                for lap, start in zip(laps, spans[:, 0], strict=True)
            ]
        ).transpose(2, 0, 1)
        ends = np.array([lap["time_s"][-1] for lap in laps]) - spans[:, 0]
        self.out_at_s = np.where([line.complete for line in lines], np.inf, ends)
        """When each car's lap ended in a crash or a spin."""

    def at(self, time_s: float) -> np.ndarray:
        """x, y, angle, speed and distance of each car."""
        tick, share = divmod((min(time_s, self.seconds) + TAIL_S) / TICK_S, 1)
        return self._states[int(tick)] * (1 - share) + self._states[int(tick) + 1] * share

    def tails(self, time_s: float) -> np.ndarray:
        """[tick, car, x and y] for the last `TAIL_S`."""
        tick = int(min(time_s, self.seconds) / TICK_S)
        return self._states[tick : tick + round(TAIL_S / TICK_S) : 2, :, :2]

    def time_at(self, distance_m: float, car: int) -> float:
        return max(float(np.interp(distance_m, self._states[:, car, 4], self._clock)), 0.0)


@dataclass(frozen=True)
class Comparison:
    """Two laps, metre by metre. NaN stands where a car never got."""

    stations_m: np.ndarray
    speeds_ms: np.ndarray  # [driver, station]
    gained_s: np.ndarray  # by the first on the second, since the start of the stretch

    @property
    def total_s(self) -> float:
        return float(self.gained_s[-1])


def compare(lines: Sequence[Line], length_m: float, stretch: Stretch) -> Comparison:
    stations = np.linspace(*stretch, 400)
    laps = [unrolled(line, length_m) for line in lines]
    speeds, times = (
        np.array([np.interp(stations, lap["distance_m"], lap[name], right=np.nan) for lap in laps])
        for name in ("speed_ms", "time_s")
    )
    times -= times[:, :1]
    return Comparison(stations, speeds, times[1] - times[0])


def telling_corner(track: Track, lines: Sequence[Line]) -> int:
    """The corner where two drivers' times differ most."""
    stretches = [around_corner(track, number + 1) for number in range(len(track.corners))]
    return 1 + int(np.nan_to_num([abs(compare(lines, track.length_m, s).total_s) for s in stretches]).argmax())
