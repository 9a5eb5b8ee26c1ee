"""What a pilot knows of the road, and of its own line, at each sample of the centre line."""

from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, uniform_filter1d

from ai.line import Line
from ai.paths import curvature_of, room, speed_limits
from physics.jit import Record, clamp, inline
from physics.specs import CarModel
from physics.state import record
from physics.units import GRAVITY
from tracks.surfaces import SURFACES
from tracks.track import Track

FALLBACK_SPEED_MS = 11.0
"""For a genome that cannot get round, which keeps to the centre line instead."""
_LANE_STEP_M, _LANES_EACH_SIDE = 2.5, 3
_KERB_AND_VERGE_M, _SPARE_M = 1.6, 0.6

GUIDE = record(
    [
        ("offset_m", "f8"),  # these three are what the genome does there alone
        ("speed_ms", "f8"),
        ("target", "i8"),  # -1 if it cannot get round
        ("effort", "f8"),  # 1 where grip limits that speed, and 0 where the engine does
        ("low_m", "f8"),  # the offsets between which a car fits
        ("high_m", "f8"),
        ("lowest_m", "f8"),  # the same, with the kerbs and a strip of verge
        ("highest_m", "f8"),
        ("bend", "f8"),  # the next corner: 1 is sharp left and -1 sharp right
        ("lane_loss", "f8", (2 * _LANES_EACH_SIDE + 1,)),  # share of that speed which lanes cost, from right to left
    ]
)


@lru_cache(maxsize=4)
def _road(track: Track, model: CarModel) -> np.ndarray:
    road = np.zeros(len(track.line), GUIDE)
    road["low_m"], road["high_m"] = room(track, model.spec.chassis.width_m, 0.0, _SPARE_M)
    road["lowest_m"], road["highest_m"] = room(track, model.spec.chassis.width_m, _KERB_AND_VERGE_M, _SPARE_M)
    road["bend"] = np.tanh(np.roll(uniform_filter1d(track.line["curvature"], 70, mode="wrap"), -45) * 110)
    road["speed_ms"], road["target"] = FALLBACK_SPEED_MS, -1
    return road


def guide_for(track: Track, model: CarModel, line: Line) -> np.ndarray:
    guide = _road(track, model).copy()
    if line.complete:
        guide["offset_m"], guide["speed_ms"] = line.along(track, "offset_m"), line.along(track, "speed_ms")
        points = np.searchsorted(line.points["time_s"], line.along(track, "time_s"))
        guide["target"] = line.points["target"].take(points, mode="clip")
    offsets, speeds = guide["offset_m"], guide["speed_ms"]
    # A line may use the kerbs. It may also shave a wall, but only a car that slides as it did is sure to miss that.
    safe = offsets.clip(guide["lowest_m"], guide["highest_m"])
    guide["low_m"], guide["high_m"] = np.minimum(guide["low_m"], safe), np.maximum(guide["high_m"], safe)
    turning = np.abs(gaussian_filter1d(curvature_of(track, offsets), 5, mode="wrap")) * speeds**2
    braking = np.maximum(speeds - np.roll(speeds, -4), 0) / 4 * speeds
    used = np.hypot(turning, braking) / (GRAVITY * SURFACES["grip"][track.line["surface"]])
    guide["effort"] = gaussian_filter1d(
        maximum_filter1d(np.clip(2.5 * used - 0.6, 0, 1), 25, mode="wrap"), 4, mode="wrap"
    )
    shifts = _LANE_STEP_M * np.arange(-_LANES_EACH_SIDE, _LANES_EACH_SIDE + 1)[:, None]
    lanes = gaussian_filter1d(np.clip(offsets + shifts, guide["low_m"], guide["high_m"]), 7, mode="wrap")
    limits = speed_limits(track, model, 1.0, lanes)
    guide["lane_loss"] = np.maximum(1 - limits / np.minimum(limits[_LANES_EACH_SIDE], speeds), 0).T
    return guide


@inline
def offset_in_lane(at: Record, lane_m: float, verge_m: float) -> float:
    """A lane runs beside the pilot's own line, and along the road's edge where it would leave the road."""
    return clamp(at.offset_m + lane_m, at.low_m - verge_m, at.high_m + verge_m)


@inline
def room_beside(guide: np.ndarray, lap: Record, left: bool) -> float:
    """From the middle of a car to that of another at the road's edge."""
    at = guide[lap.sample]
    return at.high_m - lap.offset_m if left else lap.offset_m - at.low_m


@inline
def speed_share(at: Record, lane_m: float, genes: Record) -> float:
    """The road's edges flatten a lane, so it turns on a tighter radius than the line and has to be slower."""
    place = clamp(lane_m / _LANE_STEP_M + _LANES_EACH_SIDE, 0.0, 2 * _LANES_EACH_SIDE - 1e-6)
    below = int(place)
    loss = at.lane_loss[below] + (at.lane_loss[below + 1] - at.lane_loss[below]) * (place - below)
    return 1 - genes.lane_care * loss - genes.lane_margin * at.effort * min(abs(lane_m), 1.0)
