"""What racing has done to the road, as flat shapes: braking marks, repairs, and the scars of jumps and pits."""

import math
from itertools import pairwise
from random import Random

from game.art.light import SUN_X, SUN_Y, Colour
from game.art.shapes import Shape, box, disc, stroke
from tracks.layout import Bump
from tracks.surfaces import PAVED
from tracks.track import Pose, Track

_RUBBER = (18, 18, 22)
_MUD = (66, 44, 28)
_DRY_MUD = (196, 160, 114)
_MARK_STEP_M = 3.0
_HALF_AXLE_M = 0.78


def tyre_marks(track: Track, rng: Random, start_m: float, offset_m: float) -> tuple[list[Shape], Pose]:
    """A pair of lines that follow the road, darken and fade, and where their origin is."""
    steps = rng.randint(4, 7)
    drift_m = rng.uniform(-0.16, 0.16)  # across the road, at each step
    colour = _RUBBER if track.line["surface"][track.sample_at(start_m)] in PAVED else _MUD
    x, y, _ = track.pose_at(start_m + steps * _MARK_STEP_M / 2)
    shapes = []
    for wheel_m in (-_HALF_AXLE_M, _HALF_AXLE_M):
        poses = [track.pose_at(start_m + i * _MARK_STEP_M, offset_m + wheel_m + i * drift_m) for i in range(steps + 1)]
        points = [(pose.x - x, pose.y - y) for pose in poses]
        for step, (start, end) in enumerate(pairwise(points)):
            shapes.append(stroke(start, end, 0.27, colour, alpha=0.24 * math.sin(math.pi * (step + 0.5) / steps)))
    return shapes, Pose(x, y, 0.0)


def repair(rng: Random) -> list[Shape]:
    """A patch of newer tarmac, and a crack sealed with tar."""
    patch = box(0, 0, rng.uniform(3, 7), rng.uniform(1.4, 2.2), _RUBBER, alpha=0.11, radius=0.1, rough=0.02)
    crack = [(5 + i + rng.uniform(-0.3, 0.3), 0.35 * i - 1 + rng.uniform(-0.3, 0.3)) for i in range(6)]
    return [patch, *(stroke(start, end, 0.1, _RUBBER, alpha=0.3) for start, end in pairwise(crack))]


def pit(bump: Bump) -> list[Shape]:
    """A hollow scraped bare, along x. Its wall is shaded on the side nearest the sun, and lit on the other."""
    turn = math.radians(bump.angle_deg)
    sun_x, sun_y = SUN_X * math.cos(turn) + SUN_Y * math.sin(turn), SUN_Y * math.cos(turn) - SUN_X * math.sin(turn)

    def oval(share: float, towards_sun_m: float, colour: Colour, soft: float) -> Shape:
        length, width = bump.length_m * share, bump.width_m * share
        x, y = sun_x * towards_sun_m, sun_y * towards_sun_m
        return box(x, y, length, width, colour, radius=min(length, width) / 2, rough=0.09, soft=soft, mottle=0.045)

    return [
        oval(0.92, 0.0, (158, 120, 80), 0.3),
        oval(0.78, -0.25, _DRY_MUD, 0.12),
        oval(0.74, 0.0, (170, 128, 84), 0.06),
        oval(0.62, 0.55, (122, 88, 58), 0.4),
        oval(0.5, 0.95, (76, 54, 42), 0.45),
        oval(0.26, 0.3, (62, 48, 42), 0.2),
    ]


def crest(rng: Random, width_m: float) -> list[Shape]:
    """The lip of a jump that is taken along x: scuffed pale, with flat markers along the edges of the road."""
    shapes = []
    for _ in range(round(width_m * 2.2)):
        y = rng.uniform(-0.47, 0.47) * width_m
        length = rng.uniform(2, 5)
        lip = rng.uniform(0.1, 0.8)
        shapes.append(stroke((lip, y), (lip - length, y), 0.4, _DRY_MUD, taper=0.9, alpha=0.4, rough=0.03))
    for side in (-1, 1):
        for i in range(-3, 4):
            colour = (236, 236, 230) if i % 2 else (255, 112, 28)
            shapes.append(disc(1.5 * i, side * (width_m / 2 + 0.4), 0.3, colour, bevel=0.3))
    return shapes
