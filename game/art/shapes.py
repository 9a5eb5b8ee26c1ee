"""Props are lists of simple lit shapes, in metres. This describes them and sets them down in the world."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from assets.records import Array, TypedRecord, typed, zeros
from game.art.lettering import WORDS, aspect
from game.art.light import SHADOW_M_PER_M, Colour, shadow_offset

NO_SHADOW = -1.0
SHADOW_BLUR_M_PER_M = 0.03
"""A shadow's outline is blurred this much more for each metre of height."""
ROCKS = 16
"""How many different outlines a rock can have."""
ROCK_OVERHANG = 1.25
"""A rock's corners may lie this many times further out than its box."""


class Shape(NamedTuple):
    """A rounded box seen from above. Higher shapes cover lower ones; at height 0 it is paint on the ground."""

    x: float
    y: float
    half_length: float
    half_width: float
    radius: float  # the radius of its corners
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
    shadow_from: float = NO_SHADOW  # the part of it above this share of its height casts a shadow
    facets: float = 0.0  # a number from 1 to `ROCKS` makes it a rock
    word: float = -1.0  # index in `WORDS` of text that fills it


class PlacedShape(Shape, TypedRecord):  # type: ignore[misc]  # only the fields of the tuple are used
    """A `Shape` in world axes, as the record that the painter reads."""

    cos: float  # the cosine of its angle
    sin: float


_LENGTHS = slice(0, Shape._fields.index("rough") + 1)
"""The fields that grow with a prop's scale."""


class Placement(TypedRecord):
    """Where one copy of a prop stands."""

    x: float
    y: float
    angle: float
    scale: float
    prop: int  # its number in the catalogue


def box(x: float, y: float, length: float, width: float, colour: Colour, height: float = 0.0, **more: Any) -> Shape:
    red, green, blue = colour
    radius = more.pop("radius", 0.0)
    return Shape(x, y, length / 2, width / 2, radius, height, red=red, green=green, blue=blue, **more)


def disc(x: float, y: float, radius: float, colour: Colour, height: float = 0.0, **more: Any) -> Shape:
    return box(x, y, 2 * radius, 2 * radius, colour, height, radius=radius, **more)


def stroke(
    start: tuple[float, float], end: tuple[float, float], width: float, colour: Colour, height: float = 0.0, **more: Any
) -> Shape:
    """A box that runs from one point to another."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length, angle = math.hypot(dx, dy), math.atan2(dy, dx)
    return box(start[0] + dx / 2, start[1] + dy / 2, length, width, colour, height, angle=angle, **more)


def text(x: float, y: float, word: str, size: float, colour: Colour, height: float = 0.0, **more: Any) -> Shape:
    """Lettering `size` metres tall, or less if given a `longest`. It turns half round rather than be upside down."""
    size = min(size, more.pop("longest", math.inf) / aspect(word))
    return box(x, y, size * aspect(word), size, colour, height, word=WORDS.index(word), **more)


def moved(shapes: Sequence[Shape], x: float, y: float, angle: float = 0.0) -> list[Shape]:
    """Turned about the origin, which is then moved to (x, y)."""
    cos, sin = math.cos(angle), math.sin(angle)
    return [
        shape._replace(
            x=x + shape.x * cos - shape.y * sin, y=y + shape.x * sin + shape.y * cos, angle=shape.angle + angle
        )
        for shape in shapes
    ]


def _lift_shadow(shape: Shape) -> Shape:
    """The small shadow of a shape that has a `lift`. `Catalogue.set_down` moves it away from the sun."""
    return shape._replace(red=8, green=12, blue=26, alpha=0.3, soft=0.1, bevel=0, mottle=0, shadow_from=NO_SHADOW)


def _reach_m(shape: Shape) -> float:
    """From a prop's origin to the end of this shape's shadow, at most."""
    return (
        math.hypot(shape.x, shape.y) + math.hypot(shape.half_length, shape.half_width) + shape.height * SHADOW_M_PER_M
    )


class Catalogue:
    """Numbered props, each of which can be placed any number of times."""

    def __init__(self) -> None:
        self._props: list[np.ndarray] = []  # [shape, field of PlacedShape], since plain floats are quickest to join
        self.reach_m: list[float] = []  # from each prop's origin to the end of its shadow, with a metre to spare

    def add(self, shapes: Sequence[Shape]) -> int:
        """Returns the new prop's number."""
        layers = []
        for shape in shapes:
            if shape.lift:
                layers.append(_lift_shadow(shape))
            layers.append(shape._replace(lift=0))
        cos_and_sin = (0.0, 0.0)  # known only when it is set down
        self._props.append(np.array([(*shape, *cos_and_sin) for shape in layers], float))
        self.reach_m.append(max(map(_reach_m, shapes)) + 1)
        return len(self._props) - 1

    def add_variants(self, make: Callable[[Random], list[Shape]], rng: Random, count: int) -> list[int]:
        return [self.add(make(rng)) for _ in range(count)]

    def set_down(self, placements: Array[Placement]) -> Array[PlacedShape]:
        """The shapes of some placed props, lowest first, in an order that every tile agrees on."""
        if not len(placements):
            return zeros(PlacedShape, 0)
        placements = placements[np.lexsort((placements["prop"], placements["x"], placements["y"]))]
        props = [self._props[number] for number in placements["prop"].tolist()]
        counts = [len(prop) for prop in props]
        x, y, angle, scale = (np.repeat(placements[name], counts) for name in ("x", "y", "angle", "scale"))
        rows = np.concatenate(props)
        rows[:, _LENGTHS] *= scale[:, None]
        shapes = _as_shapes(rows)
        cos, sin = np.cos(angle), np.sin(angle)
        shadow_x, shadow_y = shadow_offset(1.0)
        shapes["x"], shapes["y"] = (
            x + shapes["x"] * cos - shapes["y"] * sin + shapes["lift"] * shadow_x,
            y + shapes["x"] * sin + shapes["y"] * cos + shapes["lift"] * shadow_y,
        )
        shapes["angle"] += angle
        shapes["cos"] = np.cos(shapes["angle"])
        shapes["sin"] = np.sin(shapes["angle"])
        return _as_shapes(rows[np.argsort(shapes["height"], kind="stable")])


def _as_shapes(rows: np.ndarray) -> Array[PlacedShape]:
    """The same memory, with named fields."""
    return typed(PlacedShape, rows.view(PlacedShape.dtype)[:, 0])
