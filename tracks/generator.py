"""Circuits from a seed: straights between corners of mixed speeds, dressed in a theme."""

import numpy as np
import shapely
from msgspec.structs import replace

from tracks import shaping
from tracks.layout import Bump, Layout, Theme
from tracks.rings import headings, perimeter, plane, respace, steps, turns
from tracks.shaping import Road, blur
from tracks.surfaces import SurfaceName

LENGTHS_M = (850, 1500)
_CANDIDATES = 8
_RADII_M = (13, 17, 24, 34, 48, 70)

_SETTINGS: dict[Theme, tuple[SurfaceName, SurfaceName, float, float, tuple[str, ...]]] = {
    # road, margin, its width, the hills' slope, and what such a place is called
    "park": ("tarmac", "grass", 8, 0.03, ("Park", "Ring", "Meadows")),
    "foothills": ("tarmac", "sand", 5, 0.07, ("Heights", "Pass", "Ridge")),
    "forest": ("dirt", "grass", 5, 0.06, ("Wood", "Hollow", "Glade")),
    "desert": ("tarmac", "sand", 8, 0.02, ("Flats", "Dunes", "Wells")),
    "quarry": ("dusty_tarmac", "gravel", 5, 0.06, ("Pit", "Works", "Cutting")),
    "city": ("tarmac", "dusty_tarmac", 2.5, 0.015, ("Quay", "Docks", "Streets")),
    "canyon": ("gravel", "sand", 5, 0.06, ("Gulch", "Mesa", "Gorge")),
}
_NAMES = "Amber Badger Cinder Copper Falcon Flint Heron Juniper Kestrel Lantern Marten Otter Raven Thistle Viper Wren"


def generate(seed: int, length_m: float | None = None) -> Layout:
    """The same seed gives the same circuit. It is within a few percent of `length_m`."""
    rng = np.random.default_rng(seed)
    theme = list(_SETTINGS)[rng.integers(len(_SETTINGS))]
    surface, margin, margin_m, slope, places = _SETTINGS[theme]
    width_m, usual_m = float(rng.integers(10, 14)), rng.uniform(*LENGTHS_M)
    road = _best_road(rng, length_m or usual_m, width_m)
    road.start_at(_start(road))
    road.height = _hills(rng, road.ring, slope)
    first, *others = shaping.to_points(road, shaping.margins(road, margin_m), tolerance_m=0.3)
    return Layout(
        name=f"{rng.choice(_NAMES.split())} {rng.choice(places)}",
        about=f"Generated from seed {seed}.",
        theme=theme,
        points=(replace(first, surface=surface, margin=margin), *others),
        bumps=_jump(road) if surface in ("dirt", "gravel") else (),
    )


def _best_road(rng: np.random.Generator, length_m: float, width_m: float) -> Road:
    found: list[Road] = []
    while len(found) < (_CANDIDATES if length_m < 3000 else 1):
        corners = _tour(rng, max(round(length_m / rng.uniform(85, 115)), 5))
        radii = rng.choice(_RADII_M, len(corners))
        for _ in range(3):  # rounding the corners shortens the lap
            corners = corners * length_m / perimeter(_rounded(corners, radii))
        ring = _rounded(corners, radii)
        road = Road(ring, np.full(len(ring), width_m / 2), np.zeros(len(ring)))
        if shaping.make_room(road) and shapely.LinearRing(plane(road.ring)).is_simple:
            found.append(road)
    return max(found, key=_interest)


def _tour(rng: np.random.Generator, count: int) -> np.ndarray:
    """Scattered corners in an order that does not cross itself, with a long first side for the main straight."""
    width, height = np.sqrt(count * 1.7) * 90, np.sqrt(count / 1.7) * 90
    straight = min(width * rng.uniform(0.55, 0.9), 600)
    points = [complex(left := rng.uniform(0, width - straight)), complex(left + straight)]
    while len(points) < count:  # the most lonely of a few tries, which spreads them out
        tries = rng.uniform(0, width, 3) + 1j * rng.uniform(45, height + 45, 3)
        points.append(tries[np.abs(tries[:, None] - points).min(axis=1).argmax()])
    tour, shortened = np.array(points), True
    while shortened:  # 2-opt, leaving the first side alone
        shortened = False
        for i in range(1, count - 2):
            ends, after = tour[i + 2 :], np.append(tour[i + 3 :], tour[0])
            saved = (
                abs(tour[i] - tour[i + 1]) + np.abs(ends - after) - np.abs(tour[i] - ends) - np.abs(tour[i + 1] - after)
            )
            if saved.max() > 1e-6:
                j = i + 2 + int(saved.argmax())
                tour[i + 1 : j + 1], shortened = tour[i + 1 : j + 1][::-1].copy(), True
    tour = (tour - tour.mean()) * np.exp(1j * (np.pi * rng.integers(2) + rng.uniform(-0.25, 0.25)))
    return tour[::-1] if rng.random() < 0.5 else tour


def _rounded(corners: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The polygon with an arc at each corner, tighter than asked where the sides are too short."""
    sides, turned = steps(corners), turns(corners)
    slant = np.tan(np.abs(turned) / 2) + 1e-9
    reach = np.maximum(radii * slant, 22)  # a slight kink becomes a sweep
    fit = np.minimum(np.abs(sides) / (reach + np.roll(reach, -1)), 1.0)
    reach *= np.minimum(fit, np.roll(fit, 1))
    entry = np.roll(sides / np.abs(sides), 1)
    to_centre = 1j * entry * np.sign(turned) * reach / slant
    swept = np.exp(1j * turned[:, None] * np.linspace(0, 1, 30))
    arcs = (corners - entry * reach + to_centre)[:, None] - to_centre[:, None] * swept
    return blur(respace(arcs.ravel())[0], 3)


def _interest(road: Road) -> float:
    """Turning both ways, a place to brake hard and a straight to pass on, with few stretches that crawl."""
    bend = blur(turns(road.ring), 3)
    against = min(bend.clip(0).sum(), -bend.clip(None, 0).sum())
    crawling = np.mean(np.abs(bend) > 1 / 12)
    return min(against, 6) + 2 * (np.abs(bend).max() > 1 / 20) - 40 * crawling - 200 * shaping.start_trouble(road).min()


def _straight_ahead(road: Road) -> np.ndarray:
    """Metres from each point to the next corner."""
    count, bends = len(road.ring), np.flatnonzero(np.abs(blur(turns(road.ring), 4)) > 1 / 150)
    following = np.append(bends, bends[:1] + count) if len(bends) else np.array([2 * count])
    return following[np.searchsorted(following, np.arange(count))] - np.arange(count)


def _start(road: Road) -> int:
    ahead = _straight_ahead(road)
    if ahead.max() < shaping.GRID_M + shaping.RUN_TO_CORNER_M + 10:
        return int(shaping.start_trouble(road).argmin())
    return int(ahead.argmax() + max(shaping.GRID_M + 5, 0.4 * ahead.max())) % len(ahead)


def _hills(rng: np.random.Generator, ring: np.ndarray, slope: float) -> np.ndarray:
    """Heights from waves over the land, so that neighbouring stretches agree."""
    waves = np.exp(2j * np.pi * rng.random(3)) * 2 * np.pi / rng.uniform(260, 600, 3)
    height = np.sin((ring[:, None] * waves).real + rng.uniform(0, 2 * np.pi, 3)).sum(axis=1)
    return (height - height.min()) * slope / np.abs(steps(height)).max()


def _jump(road: Road) -> tuple[Bump, ...]:
    """Early on the longest straight that is clear of the grid, if that leaves room to land and brake."""
    ahead = _straight_ahead(road)
    ahead[: ahead[0] + 1] = ahead[-shaping.GRID_M - 50 :] = 0
    if ahead.max() < 85:
        return ()
    at = int(ahead.argmax()) + 22
    x, y = plane(road.ring)[at].round(1).tolist()
    angle = round(float(np.angle(headings(road.ring)[at], deg=True)))
    return (Bump(x, y, 0.6, 18.0, round(3 * float(road.half_width[at])), angle),)
