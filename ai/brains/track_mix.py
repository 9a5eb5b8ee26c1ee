"""The tracks that a brain grows on."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import structs

from assets.folders import CIRCUITS
from assets.progress import report
from tracks.centreline import beside, sample_centreline
from tracks.edits import scaled
from tracks.generator import generate, rounded
from tracks.layout import Layout, Obstacle
from tracks.rings import perimeter
from tracks.shaping import Road, to_points
from tracks.track import Track, read_track

_SHIPPED = ("foothills", "quarry", "rallycross", "clover", "airfield", "frostlake", "bigair", "thunderbowl")
"""Between them they have hairpins, obstacles, jumps, ice, banking and long straights."""
_TIGHTER = 0.7
_LARGER, _WIDER = 2.0, 1.4
_STRETCH = 1.8
_BLOCK_EVERY_M = 170
_BLOCK_LENGTH_M, _BLOCK_WIDTH_M = 3.0, 2.0
_STAR_HAIRPINS_M = (8, 9, 10, 12, 16)  # radii
_STAR_BENDS_M = (10, 15, 25, 60, 120)
_FIRST_SEED = 2_000_000_000
"""The seed of the first generated track. It is higher than any seed that the editor draws at random."""


class TrackMix(NamedTuple):
    breeding: tuple[Track, ...]
    kept_apart: tuple[Track, ...] = ()  # these only help to choose the champion

    @property
    def all(self) -> tuple[Track, ...]:
        return self.breeding + self.kept_apart


def track_mix_of(chosen: Sequence[Track]) -> TrackMix:
    """Only the chosen tracks, or the usual mix if none are chosen."""
    return TrackMix(tuple(chosen)) if chosen else _usual_mix()


@lru_cache(maxsize=1)
def _usual_mix() -> TrackMix:
    tracks = [read_track(name, CIRCUITS / f"{name}.json") for name in _SHIPPED]
    recipes = _GENERATED + _KEPT_APART
    for number, (length_m, make) in enumerate(recipes):
        report("Generating tracks", number / len(recipes))
        tracks.append(Track(f"mix-{number + 1}", make(_FIRST_SEED + number, length_m)))
    return TrackMix(tuple(tracks[: -len(_KEPT_APART)]), tuple(tracks[-len(_KEPT_APART) :]))


def _tighter(seed: int, length_m: float) -> Layout:
    """A track with chicanes as tight as a real circuit's."""
    return scaled(generate(seed, length_m), _TIGHTER)


def _wider(seed: int, length_m: float) -> Layout:
    """A track with room for fast, sweeping bends."""
    larger = scaled(generate(seed, length_m), _LARGER)
    points = tuple(structs.replace(point, width_m=point.width_m and _WIDER * point.width_m) for point in larger.points)
    return structs.replace(larger, points=points)


def _stretched(seed: int, length_m: float) -> Layout:
    """A track with straights that are long enough for top speed, and sharp corners at their ends."""
    layout = generate(seed, length_m)
    points = tuple(structs.replace(point, x=_STRETCH * point.x) for point in layout.points)
    return structs.replace(layout, points=points, bumps=())


def _star(seed: int, length_m: float) -> Layout:
    """A star-shaped track with a hairpin at each tip, which a car reaches at high speed."""
    rng = np.random.default_rng(seed)
    tips = int(rng.integers(3, 5))
    reaches = np.column_stack([rng.uniform(0.5, 1.3, tips), rng.uniform(0.13, 0.3, tips)]).ravel()
    corners = reaches * np.exp(1j * np.pi * np.arange(2 * tips) / tips)
    radii_m = np.column_stack([rng.choice(_STAR_HAIRPINS_M, tips), rng.choice(_STAR_BENDS_M, tips)]).ravel()
    ring = rounded(corners * length_m / perimeter(corners), radii_m)
    road = Road(ring, half_width=np.full(len(ring), rng.uniform(5.5, 7.5)), height=np.zeros(len(ring)))
    return Layout(name="Star", points=tuple(to_points(road, margin_m=rng.uniform(2, 7))))


def _with_blocks(seed: int, length_m: float) -> Layout:
    """A track with blocks along the edge of the road. Some blocks jut into the road."""
    layout = generate(seed, length_m)
    rng = np.random.default_rng(seed)
    line, _ = sample_centreline(layout.points)
    blocks = []
    for road in line[::_BLOCK_EVERY_M]:
        x, y = beside(road, rng.choice((-1, 1)) * (road.half_width_m + rng.uniform(-0.8, 1.5))).tolist()
        angle_deg = math.degrees(math.atan2(road.along_y, road.along_x))
        blocks.append(Obstacle("block", x, y, _BLOCK_LENGTH_M, _BLOCK_WIDTH_M, angle_deg))
    return structs.replace(layout, obstacles=tuple(blocks))


_GENERATED = (
    *((length_m, generate) for length_m in (1100, 3500)),
    *((length_m, _tighter) for length_m in (1200, 1500, 1800)),
    *((length_m, _wider) for length_m in (850, 1000, 1200)),
    *((length_m, _stretched) for length_m in (1500, 2500)),
    *((length_m, _star) for length_m in (2000, 2500, 3000, 4000)),
    *((length_m, _with_blocks) for length_m in (1000, 1300)),
)
_KEPT_APART = ((1200, _with_blocks), (1500, _tighter), (1000, _wider), (2500, _stretched), (3000, _star))
"""The length that each generated track begins with, and what makes it."""
