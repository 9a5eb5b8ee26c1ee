"""Circuits from a seed: straights between corners of mixed speeds, dressed in a theme."""

from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from tracks import shaping
from tracks.layout import Bump, Layout, Theme
from tracks.rings import blur, headings, perimeter, plane, respace, steps, turns
from tracks.shaping import Road
from tracks.surfaces import SurfaceName

LENGTHS_M = (850, 1500)
_WIDTHS_M = (10, 14)  # a width is a whole number of metres, from 10 to 13
_POINT_TOLERANCE_M = 0.3
_CANDIDATES = 8
"""The most interesting of this many roads is kept, unless they are as long as `_SINGLE_CANDIDATE_M`."""
_SINGLE_CANDIDATE_M = 3000

# Placing corners. Their field is scaled to the lap's length afterwards, so these set only its proportions.
_LAP_PER_CORNER_M = (85, 115)
_FEWEST_CORNERS = 5
_CORNER_SPACING_M = 90
_FIELD_ASPECT = 1.7  # width over height
_STRAIGHT_SHARES = (0.55, 0.9)  # of the field's width
_LONGEST_STRAIGHT_M = 600
_CLEAR_OF_STRAIGHT_M = 45
_TRIES_PER_CORNER = 3
_MOST_TILT_RAD = 0.25

# Rounding the corners.
_RADII_M = (13, 17, 24, 34, 48, 70)
_SHORTEST_TANGENT_M = 22  # from a corner to the ends of its arc, so that a slight kink becomes a sweep
_ARC_POINTS = 30
_SMOOTHING_M = 3
_RESCALINGS = 3

# Scoring a road. A radian of turning against the lap's direction is worth one point.
_MOST_COUNTER_TURNING_RAD = 6
_HARD_BRAKING_RADIUS_M = 20
_HARD_BRAKING_POINTS = 2
_CRAWLING_RADIUS_M = 12
_CRAWLING_PENALTY = 40  # if the whole lap crawled
_CURVED_START_PENALTY = 200  # times the curvature at the best start line
_PORTABLE_DECIMALS = 6

# The start line, the hills and the jump.
_STRAIGHT_RADIUS_M = 150
_SPARE_STRAIGHT_M = 10
_START_SHARE = 0.4  # of the way along the longest straight
_HILL_WAVES = 3
_HILL_WAVELENGTHS_M = (260, 600)
_JUMP_SURFACES = ("dirt", "gravel")
_JUMP_BEFORE_GRID_M = 50
_JUMP_STRAIGHT_M = 85
_JUMP_RUN_UP_M = 22
_JUMP_HEIGHT_M = 0.6
_JUMP_LENGTH_M = 18.0
_JUMP_HALF_WIDTHS = 3  # its width, in the road's half widths


class _Setting(NamedTuple):
    surface: SurfaceName
    margin: SurfaceName
    margin_m: float
    slope: float  # the steepest rise per metre
    places: tuple[str, ...]  # the second word of the circuit's name


_SETTINGS: dict[Theme, _Setting] = {
    "park": _Setting("tarmac", "grass", 8, 0.03, ("Park", "Ring", "Meadows")),
    "foothills": _Setting("tarmac", "sand", 5, 0.07, ("Heights", "Pass", "Ridge")),
    "forest": _Setting("dirt", "grass", 5, 0.06, ("Wood", "Hollow", "Glade")),
    "desert": _Setting("tarmac", "sand", 8, 0.02, ("Flats", "Dunes", "Wells")),
    "quarry": _Setting("dusty_tarmac", "gravel", 5, 0.06, ("Pit", "Works", "Cutting")),
    "city": _Setting("tarmac", "dusty_tarmac", 2.5, 0.015, ("Quay", "Docks", "Streets")),
    "canyon": _Setting("gravel", "sand", 5, 0.06, ("Gulch", "Mesa", "Gorge")),
}
_NAMES = "Amber Badger Cinder Copper Falcon Flint Heron Juniper Kestrel Lantern Marten Otter Raven Thistle Viper Wren"


def generate(seed: int, length_m: float | None = None) -> Layout:
    """The same seed gives the same circuit. It is within a few percent of `length_m`."""
    return generate_from(np.random.default_rng(seed), f"Generated from seed {seed}.", length_m)


def generate_from(
    rng: np.random.Generator, about: str, length_m: float | None = None, portable: bool = False
) -> Layout:
    """Any change to what this returns also changes every track of the day.

    Two roads often tie as the most interesting, and the last digits of their scores differ between machines.
    With `portable`, those digits are ignored, and the first road wins.
    """
    theme = list(_SETTINGS)[rng.integers(len(_SETTINGS))]
    setting = _SETTINGS[theme]
    width_m = float(rng.integers(*_WIDTHS_M))
    usual_length_m = rng.uniform(*LENGTHS_M)
    road = _best_road(rng, length_m or usual_length_m, width_m, portable)
    road.start_at(_start_line(road))
    road.height = _hills(rng, road.ring, setting.slope)
    first, *others = shaping.to_points(road, setting.margin_m, _POINT_TOLERANCE_M)
    return Layout(
        name=f"{rng.choice(_NAMES.split())} {rng.choice(setting.places)}",
        about=about,
        theme=theme,
        points=(replace(first, surface=setting.surface, margin=setting.margin), *others),
        bumps=_jump(road) if setting.surface in _JUMP_SURFACES else (),
    )


def _best_road(rng: np.random.Generator, length_m: float, width_m: float, portable: bool) -> Road:
    wanted = _CANDIDATES if length_m < _SINGLE_CANDIDATE_M else 1
    candidates: list[Road] = []
    while len(candidates) < wanted:
        ring = _random_ring(rng, length_m)
        road = Road(ring, half_width=np.full(len(ring), width_m / 2), height=np.zeros(len(ring)))
        if shaping.make_room(road) and shapely.LinearRing(plane(road.ring)).is_simple:
            candidates.append(road)
    return max(candidates, key=lambda road: round(_interest(road), _PORTABLE_DECIMALS) if portable else _interest(road))


def _random_ring(rng: np.random.Generator, length_m: float) -> np.ndarray:
    count = max(round(length_m / rng.uniform(*_LAP_PER_CORNER_M)), _FEWEST_CORNERS)
    corners = _oriented(rng, _untangled(_scattered_corners(rng, count)))
    radii_m = rng.choice(_RADII_M, count)
    for _ in range(_RESCALINGS):  # rounding the corners shortens the lap
        corners = corners * length_m / perimeter(rounded(corners, radii_m))
    return rounded(corners, radii_m)


def _scattered_corners(rng: np.random.Generator, count: int) -> np.ndarray:
    """The two ends of the main straight, and then the other corners, spread over a field to the north of it."""
    width_m = np.sqrt(count * _FIELD_ASPECT) * _CORNER_SPACING_M
    height_m = np.sqrt(count / _FIELD_ASPECT) * _CORNER_SPACING_M
    straight_m = min(width_m * rng.uniform(*_STRAIGHT_SHARES), _LONGEST_STRAIGHT_M)
    west_end = rng.uniform(0, width_m - straight_m)
    corners = [complex(west_end), complex(west_end + straight_m)]
    while len(corners) < count:
        x = rng.uniform(0, width_m, _TRIES_PER_CORNER)
        y = rng.uniform(_CLEAR_OF_STRAIGHT_M, height_m + _CLEAR_OF_STRAIGHT_M, _TRIES_PER_CORNER)
        tries = x + 1j * y
        room_m = np.abs(tries[:, None] - corners).min(axis=1)
        corners.append(tries[room_m.argmax()])
    return np.array(corners)


def _untangled(corners: np.ndarray) -> np.ndarray:
    """The corners in an order that does not cross itself, found by 2-opt. The main straight stays the first side."""
    tour = corners.copy()
    shortened = True
    while shortened:
        shortened = False
        for i in range(1, len(tour) - 2):
            # Reversing the corners after i, up to the start of a later side, swaps two sides for two others.
            starts = tour[i + 2 :]
            ends = np.append(tour[i + 3 :], tour[0])
            old_sides_m = abs(tour[i] - tour[i + 1]) + np.abs(starts - ends)
            saved_m = old_sides_m - np.abs(tour[i] - starts) - np.abs(tour[i + 1] - ends)
            if saved_m.max() > 1e-6:
                last = i + 2 + int(saved_m.argmax())
                tour[i + 1 : last + 1] = tour[i + 1 : last + 1][::-1].copy()
                shortened = True
    return tour


def _oriented(rng: np.random.Generator, corners: np.ndarray) -> np.ndarray:
    """Centre the corners, tilt them, put the main straight at the top or the bottom, and choose a direction."""
    angle = np.pi * rng.integers(2) + rng.uniform(-_MOST_TILT_RAD, _MOST_TILT_RAD)
    turned = (corners - corners.mean()) * np.exp(1j * angle)
    return turned[::-1] if rng.random() < 0.5 else turned


def rounded(corners: np.ndarray, radii_m: np.ndarray) -> np.ndarray:
    """The polygon with an arc at each corner, tighter than asked where the sides are too short."""
    sides = steps(corners)
    turned = turns(corners)
    tangent_per_radius = np.tan(np.abs(turned) / 2) + 1e-9
    tangent_m = np.maximum(radii_m * tangent_per_radius, _SHORTEST_TANGENT_M)
    share_that_fits = np.minimum(np.abs(sides) / (tangent_m + np.roll(tangent_m, -1)), 1.0)  # on each side
    tangent_m *= np.minimum(share_that_fits, np.roll(share_that_fits, 1))
    entry_heading = np.roll(sides / np.abs(sides), 1)
    entry_to_centre = 1j * entry_heading * np.sign(turned) * tangent_m / tangent_per_radius
    centres = corners - entry_heading * tangent_m + entry_to_centre
    sweep = np.exp(1j * turned[:, None] * np.linspace(0, 1, _ARC_POINTS))
    arcs = centres[:, None] - entry_to_centre[:, None] * sweep
    (ring,) = respace(arcs.ravel())
    return blur(ring, _SMOOTHING_M)


def _interest(road: Road) -> float:
    """A score that rewards turning both ways, hard braking and a straight start, and penalises very slow corners."""
    curvature = blur(turns(road.ring), _SMOOTHING_M)
    counter_turning_rad = min(curvature.clip(0).sum(), -curvature.clip(None, 0).sum())
    score = min(counter_turning_rad, _MOST_COUNTER_TURNING_RAD)
    if np.abs(curvature).max() > 1 / _HARD_BRAKING_RADIUS_M:
        score += _HARD_BRAKING_POINTS
    score -= _CRAWLING_PENALTY * np.mean(np.abs(curvature) > 1 / _CRAWLING_RADIUS_M)
    score -= _CURVED_START_PENALTY * shaping.start_trouble(road).min()
    return score


def _straight_ahead_m(road: Road) -> np.ndarray:
    """Metres from each point to the next corner."""
    count = len(road.ring)
    in_corners = np.flatnonzero(shaping.bends(road) > 1 / _STRAIGHT_RADIUS_M)
    first_of_next_lap = in_corners[0] + count if len(in_corners) else 2 * count
    in_corners = np.append(in_corners, first_of_next_lap)
    everywhere = np.arange(count)
    return in_corners[np.searchsorted(in_corners, everywhere)] - everywhere


def _start_line(road: Road) -> int:
    """An index part of the way along the longest straight, or else where the road bends least."""
    ahead_m = _straight_ahead_m(road)
    longest_m = ahead_m.max()
    if longest_m < shaping.GRID_M + shaping.RUN_TO_CORNER_M + _SPARE_STRAIGHT_M:
        return int(shaping.start_trouble(road).argmin())
    along_m = max(shaping.GRID_M + _SPARE_STRAIGHT_M // 2, _START_SHARE * longest_m)
    return int(ahead_m.argmax() + along_m) % len(ahead_m)


def _hills(rng: np.random.Generator, ring: np.ndarray, slope: float) -> np.ndarray:
    """Heights from waves over the land, so that neighbouring stretches agree."""
    directions = np.exp(2j * np.pi * rng.random(_HILL_WAVES))
    waves = directions * 2 * np.pi / rng.uniform(*_HILL_WAVELENGTHS_M, _HILL_WAVES)
    phases = rng.uniform(0, 2 * np.pi, _HILL_WAVES)
    height = np.sin((ring[:, None] * waves).real + phases).sum(axis=1)
    return (height - height.min()) * slope / np.abs(steps(height)).max()


def _jump(road: Road) -> tuple[Bump, ...]:
    """A jump early on the longest straight that is clear of the grid, if there is room to land and brake."""
    ahead_m = _straight_ahead_m(road)
    ahead_m[: ahead_m[0] + 1] = 0  # from the start line to the first corner
    ahead_m[-shaping.GRID_M - _JUMP_BEFORE_GRID_M :] = 0
    if ahead_m.max() < _JUMP_STRAIGHT_M:
        return ()
    at = int(ahead_m.argmax()) + _JUMP_RUN_UP_M
    x, y = plane(road.ring)[at].round(1).tolist()
    width_m = round(_JUMP_HALF_WIDTHS * float(road.half_width[at]))
    angle_deg = round(float(np.angle(headings(road.ring)[at], deg=True)))
    return (Bump(x, y, _JUMP_HEIGHT_M, _JUMP_LENGTH_M, width_m, angle_deg),)
