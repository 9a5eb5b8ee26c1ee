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
from tracks.generator import generate
from tracks.layout import Layout, Obstacle
from tracks.track import Track, read_track

_SHIPPED = ("foothills", "quarry", "rallycross", "clover", "airfield", "frostlake", "bigair", "thunderbowl")
"""Between them they have hairpins, obstacles, jumps, ice, banking and long straights."""
_GENERATED_M = (900, 1000, 1100, 1200, 1300, 1400, 1500, 1600, 1700, 1800, 2000, 2500, 3000, 3500, 4000, 4500)
_KEPT_APART_M = (1000, 1400, 1800, 2500)
_TIGHTER = 0.7
"""Every second generated track is shrunk to this share, for hairpins as tight as a real circuit's."""
_BLOCK_EVERY_M = 170
"""The others have a block at the edge of the road this often."""
_BLOCK_LENGTH_M, _BLOCK_WIDTH_M = 3.0, 2.0
_FIRST_SEED = 2_000_000_000
"""Of the generated tracks. It is beyond any that the editor draws at random."""


class Grounds(NamedTuple):
    breeding: tuple[Track, ...]
    kept_apart: tuple[Track, ...] = ()  # these only help to choose the champion

    @property
    def all(self) -> tuple[Track, ...]:
        return self.breeding + self.kept_apart


def grounds_of(chosen: Sequence[Track]) -> Grounds:
    """With no tracks chosen, the usual mix. A brain never meets any other than those that were chosen."""
    return Grounds(tuple(chosen)) if chosen else _usual_mix()


@lru_cache(maxsize=1)
def _usual_mix() -> Grounds:
    lengths_m = _GENERATED_M + _KEPT_APART_M
    tracks = [read_track(name, CIRCUITS / f"{name}.json") for name in _SHIPPED]
    for number, length_m in enumerate(lengths_m):
        report("Generating tracks", number / len(lengths_m))
        layout = generate(_FIRST_SEED + number, length_m)
        layout = scaled(layout, _TIGHTER) if number % 2 else _with_blocks(layout, np.random.default_rng(number))
        tracks.append(Track(f"mix-{number + 1}", layout))
    return Grounds(tuple(tracks[: -len(_KEPT_APART_M)]), tuple(tracks[-len(_KEPT_APART_M) :]))


def _with_blocks(layout: Layout, rng: np.random.Generator) -> Layout:
    line, _ = sample_centreline(layout.points)
    blocks = []
    for road in line[::_BLOCK_EVERY_M]:
        x, y = beside(road, rng.choice((-1, 1)) * (road.half_width_m + rng.uniform(-0.5, 1.5))).tolist()
        angle_deg = math.degrees(math.atan2(road.along_y, road.along_x))
        blocks.append(Obstacle("block", x, y, _BLOCK_LENGTH_M, _BLOCK_WIDTH_M, angle_deg))
    return structs.replace(layout, obstacles=tuple(blocks))
