"""The way through the pit lane, as the kernel reads it. `tracks.pit_lane` says how places are counted."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.trials.paths import braking_for, curvature_of
from assets.records import Array, TypedRecord, zeros
from physics.units import GRAVITY, KMH
from tracks.pit_lane import STRIP_WIDTH_M
from tracks.surfaces import SURFACES
from tracks.track import Track

SPEED_LIMIT_MS = 72 * KMH
SERVICE_S = 2.0
REPAIR_S = 3.0
"""A stop takes this much longer for a wrecked car, and less for a damaged one."""
CORNERING_G, BRAKING_G = 0.7, 0.8
"""The shares of its grip that a car uses on its way through."""

_FASTEST_MS = 150.0
_SMOOTHING_M = 4
_APPROACH_M = 90
_HARD_PERCENTILE, _LEAST_HARD_MS2 = 95, 3.0


class PitRoute(TypedRecord):
    side: int
    first_sample: int
    mouth: int
    entry: int
    exit: int
    end: int
    first_box: float


class RoutePoint(TypedRecord):
    """The route at one place. The places go on round the whole lap. Offsets are towards the lane's side."""

    path_m: float
    strip_m: float  # a car beyond this is on the painted strip,
    wall_m: float  # and beyond this, behind the wall
    speed_ms: float  # what the bends of the strip and the lane allow, for tyres that grip at 1 g on tarmac
    edge_ms: float  # the same for all bends, along this edge of the road
    grip: float  # these two are the road's own
    wet_loss: float


def route_of(track: Track) -> tuple[Array[PitRoute], Array[RoutePoint]]:
    lane = track.pit_lane
    route = zeros(PitRoute, 1)
    route[0] = lane.side, lane.first_sample, lane.mouth, lane.entry, lane.exit, lane.end, lane.boxes[0]
    road = np.roll(track.line, -lane.first_sample)
    along_lane = slice(lane.end + 1)
    points = zeros(RoutePoint, len(road))
    points["path_m"] = np.maximum(road["half_width_m"] - STRIP_WIDTH_M / 2, 0)
    points["path_m"][along_lane] = lane.path_m
    points["strip_m"] = road["half_width_m"] - STRIP_WIDTH_M
    points["wall_m"][along_lane] = lane.wall_m
    points["grip"], points["wet_loss"] = (SURFACES[name][road["surface"]] for name in ("grip", "wet_loss"))

    curvature = curvature_of(track, lane.side * np.roll(points["path_m"], lane.first_sample))
    bend = np.abs(gaussian_filter1d(np.roll(curvature, -lane.first_sample), _SMOOTHING_M, mode="wrap"))
    turning_ms2, braking_ms2 = (share * GRAVITY * points["grip"] for share in (CORNERING_G, BRAKING_G))
    speeds_ms = np.sqrt(turning_ms2 / np.maximum(bend, turning_ms2 / _FASTEST_MS**2))
    points["edge_ms"] = braking_for(speeds_ms, braking_ms2, track)
    speeds_ms[lane.end + 1 :] = _FASTEST_MS
    points["speed_ms"] = braking_for(speeds_ms, braking_ms2, track)
    return route, points


def stop_loss_s(track: Track, racing_ms: np.ndarray) -> float:
    """About how much a stop costs a car that has these speeds at the centre line's samples."""
    lane = track.pit_lane
    _, points = route_of(track)
    racing_ms = np.roll(racing_ms, -lane.first_sample)
    speeds_ms = np.minimum(racing_ms, points["speed_ms"])
    approach = np.arange(lane.mouth - _APPROACH_M, lane.mouth)
    speeds_ms[approach] = np.minimum(speeds_ms, points["edge_ms"])[approach]
    speeds_ms[lane.entry : lane.exit] = np.minimum(speeds_ms[lane.entry : lane.exit], SPEED_LIMIT_MS)
    speeds_ms[round(lane.boxes[-1])] = 1.0
    return SERVICE_S + _lap_s(track, speeds_ms, racing_ms) - _lap_s(track, racing_ms, racing_ms)


def _lap_s(track: Track, limits_ms: np.ndarray, racing_ms: np.ndarray) -> float:
    """The lap time under some speed limits, for a car that brakes and accelerates as hard as it does on its line."""
    accelerations_ms2 = np.diff(racing_ms**2) / 2
    speeds_ms = limits_ms
    for sign in (-1, 1):  # accelerating is braking, with the lap run backwards
        hardest_ms2 = max(np.percentile(sign * accelerations_ms2, _HARD_PERCENTILE), _LEAST_HARD_MS2)
        speeds_ms = braking_for(speeds_ms, np.full(len(speeds_ms), hardest_ms2), track)[::-1]
    return float((1 / speeds_ms).sum())
