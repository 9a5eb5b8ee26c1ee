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
_ACROSS = 5

GUIDE = record(
    [
        ("offset_m", "f8"),  # these three are what the genome does there alone
        ("speed_ms", "f8"),
        ("target", "i8"),  # -1 if it cannot get round
        ("effort", "f8"),  # 1 where grip limits that speed, and 0 where the engine does
        ("low_m", "f8"),  # the offsets between which a car fits
        ("high_m", "f8"),
        ("bend", "f8"),  # the next corner: 1 is sharp left and -1 sharp right
        ("across_ms", "f8", (_ACROSS,)),  # the limit for a car that holds an offset, from `low_m` to `high_m`
    ]
)


@lru_cache(maxsize=4)
def _road(track: Track, model: CarModel) -> np.ndarray:
    road = np.zeros(len(track.line), GUIDE)
    road["low_m"], road["high_m"] = low, high = room(track, model.spec.chassis.width_m)
    road["bend"] = np.tanh(np.roll(uniform_filter1d(track.line["curvature"], 70, mode="wrap"), -45) * 110)
    for i, offsets in enumerate(np.linspace(low, high, _ACROSS)):
        road["across_ms"][:, i] = speed_limits(track, model, 1.0, gaussian_filter1d(offsets, 14, mode="wrap"))
    road["speed_ms"], road["target"] = FALLBACK_SPEED_MS, -1
    return road


def guide_for(track: Track, model: CarModel, line: Line) -> np.ndarray:
    guide = _road(track, model).copy()
    if line.complete:
        guide["offset_m"], guide["speed_ms"] = line.along(track, "offset_m"), line.along(track, "speed_ms")
        points = np.searchsorted(line.points["time_s"], line.along(track, "time_s"))
        guide["target"] = line.points["target"].take(points, mode="clip")
    offsets, speeds = guide["offset_m"], guide["speed_ms"]
    guide["low_m"], guide["high_m"] = np.minimum(guide["low_m"], offsets), np.maximum(guide["high_m"], offsets)
    turning = np.abs(gaussian_filter1d(curvature_of(track, offsets), 5, mode="wrap")) * speeds**2
    braking = np.maximum(speeds - np.roll(speeds, -4), 0) / 4 * speeds
    used = np.hypot(turning, braking) / (GRAVITY * SURFACES["grip"][track.line["surface"]])
    guide["effort"] = gaussian_filter1d(
        maximum_filter1d(np.clip(2.5 * used - 0.6, 0, 1), 25, mode="wrap"), 4, mode="wrap"
    )
    return guide


@inline
def offset_in_lane(at: Record, lane_m: float, verge_m: float) -> float:
    """A lane runs beside the pilot's own line, and along the road's edge where it would leave the road."""
    return clamp(at.offset_m + lane_m, at.low_m - verge_m, at.high_m + verge_m)


@inline
def speed_at(at: Record, offset_m: float, genes: Record) -> float:
    """Away from its line a car turns on a tighter radius, and has to be slower."""
    across = clamp((offset_m - at.low_m) / max(at.high_m - at.low_m, 0.1), 0.0, 0.999) * (_ACROSS - 1)
    below = int(across)
    held = at.across_ms[below] + (at.across_ms[below + 1] - at.across_ms[below]) * (across - below)
    astray = clamp(abs(offset_m - at.offset_m) / genes.off_line_m, 0.0, 1.0)
    return at.speed_ms - astray * max(at.speed_ms - held * genes.off_line_grip**0.5, 0.0)
