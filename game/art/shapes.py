"""Props are lists of simple lit shapes, in metres. This describes them and sets them down in the world."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from game.art.lettering import WORDS, aspect
from game.art.light import SHADOW_M_PER_M, Colour, shadow_offset
from physics.state import record


class Shape(NamedTuple):
    """A rounded box seen from above. Higher shapes cover lower ones; at height 0 it is paint on the ground."""

    x: float
    y: float
    half_length: float
    half_width: float
    radius: float  # of its corners
    height: float
    bevel: float = 0.0  # width of the rim that slopes away
    lift: float = 0.0  # height above whatever it stands on, for a small shadow there
    soft: float = 0.0  # blur of its outline
    rough: float = 0.0  # how far noise frays its outline
    red: float = 0.0
    green: float = 0.0
    blue: float = 0.0
    alpha: float = 1.0
    angle: float = 0.0
    taper: float = 0.0  # share of its width lost from back to front
    tilt: float = 0.0  # how steeply it faces its own left
    mottle: float = 0.0  # noise in its brightness
    base: float = -1.0  # its shadow runs from this share of its height to the top; negative casts none
    facets: float = 0.0  # a seed from 1 up makes it a rock
    word: float = -1.0  # index in `WORDS` of text that fills it


SHAPE = record([(name, "f8") for name in (*Shape._fields, "cos", "sin")])
_SCALED = slice(0, Shape._fields.index("rough") + 1)

PLACEMENT = record([("x", "f8"), ("y", "f8"), ("angle", "f8"), ("scale", "f8"), ("prop", "i8")])


def box(x: float, y: float, length: float, width: float, colour: Colour, height: float = 0.0, **more: Any) -> Shape:
    red, green, blue = colour
    radius = more.pop("radius", 0.0)
    return Shape(x, y, length / 2, width / 2, radius, height, red=red, green=green, blue=blue, **more)


def disc(x: float, y: float, radius: float, colour: Colour, height: float = 0.0, **more: Any) -> Shape:
    return box(x, y, 2 * radius, 2 * radius, colour, height, radius=radius, **more)


def stroke(
    start: tuple[float, float], end: tuple[float, float], width: float, colour: Colour, height: float = 0.0, **more: Any
) -> Shape:
    dx, dy = end[0] - start[0], end[1] - start[1]
    length, angle = math.hypot(dx, dy), math.atan2(dy, dx)
    return box(start[0] + dx / 2, start[1] + dy / 2, length, width, colour, height, angle=angle, **more)


def text(x: float, y: float, word: str, size: float, colour: Colour, height: float = 0.0, **more: Any) -> Shape:
    """Lettering `size` metres tall. It turns half round wherever it would be upside down."""
    return box(x, y, size * aspect(word), size, colour, height, word=WORDS.index(word), **more)


def moved(shapes: Sequence[Shape], x: float, y: float, angle: float = 0.0) -> list[Shape]:
    cos, sin = math.cos(angle), math.sin(angle)
    return [s._replace(x=x + s.x * cos - s.y * sin, y=y + s.x * sin + s.y * cos, angle=s.angle + angle) for s in shapes]


class Catalogue:
    """Numbered props, each of which can be placed any number of times."""

    def __init__(self) -> None:
        self._props: list[np.ndarray] = []
        self.reach_m: list[float] = []  # from each prop's origin to the end of its shadow

    def add(self, shapes: Sequence[Shape]) -> int:
        rows = []
        for shape in shapes:
            if shape.lift:
                rows.append(shape._replace(red=8, green=12, blue=26, alpha=0.3, soft=0.1, bevel=0, mottle=0, base=-1))
            rows.append(shape._replace(lift=0))
        self._props.append(np.pad(np.array(rows, float), ((0, 0), (0, 2))))
        reaches = (
            math.hypot(s.x, s.y) + math.hypot(s.half_length, s.half_width) + s.height * SHADOW_M_PER_M for s in shapes
        )
        self.reach_m.append(max(reaches) + 1)
        return len(self._props) - 1

    def set_down(self, placements: np.ndarray) -> np.ndarray:
        """The `SHAPE`s of these `PLACEMENT`s in world axes, lowest first, in an order that every tile agrees on."""
        if not len(placements):
            return np.zeros(0, SHAPE)
        placements = placements[np.lexsort((placements["prop"], placements["x"], placements["y"]))]
        props = [self._props[number] for number in placements["prop"].tolist()]
        counts = [len(prop) for prop in props]
        x, y, angle, scale = (np.repeat(placements[name], counts) for name in ("x", "y", "angle", "scale"))
        rows = np.concatenate(props)
        rows[:, _SCALED] *= scale[:, None]
        shapes = rows.view(SHAPE)[:, 0]
        cos, sin = np.cos(angle), np.sin(angle)
        drop_x, drop_y = shadow_offset(1.0)
        shapes["x"], shapes["y"] = (
            x + shapes["x"] * cos - shapes["y"] * sin + shapes["lift"] * drop_x,
            y + shapes["x"] * sin + shapes["y"] * cos + shapes["lift"] * drop_y,
        )
        shapes["angle"] += angle
        shapes["cos"], shapes["sin"] = np.cos(shapes["angle"]), np.sin(shapes["angle"])
        return rows[np.argsort(shapes["height"], kind="stable")].view(SHAPE)[:, 0]
