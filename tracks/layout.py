"""The track file: a ring of spline points, with bumps and obstacles. See docs/maintaining/formats.md."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from assets.files import InputError
from tracks.surfaces import SurfaceName

FORMAT = 2
MIN_LENGTH_M = 200
MAX_LENGTH_M = 30_000
MAX_POINTS = 200_000
MIN_WIDTH_M, MAX_WIDTH_M = 4, 60
MAX_NAME = 60
MAX_ABOUT = 300
MAX_THINGS = 2000
"""The most bumps that a track may have, and also the most obstacles."""
MAX_COORDINATE_M = 100_000

Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE_M, le=MAX_COORDINATE_M)]
Angle = Annotated[float, Meta(ge=-360, le=360)]
Margin = Annotated[float, Meta(ge=0.5, le=40)]
Extent = Annotated[float, Meta(ge=0.5, le=200)]
Theme = Literal[
    "foothills", "desert", "forest", "quarry", "park", "city", "canyon",
    "winter", "stadium", "airfield", "meadow", "farmland", "saltflat", "highland", "beach",
]  # fmt: skip
ObstacleKind = Literal["block", "rock", "tyres", "post"]

DEFAULTS: dict[str, Any] = {
    "width_m": 10.0,
    "left_m": 6.0,
    "right_m": 6.0,
    "height_m": 0.0,
    "camber_deg": 0.0,
    "surface": "tarmac",
    "margin": "grass",
}
"""The value of a field that no point gives."""

UNNAMED = "Unnamed track"
"""Stands in for a name in which nothing is printable."""
_UNPRINTABLE = re.compile(
    r"""
    \x1b\[ [0-?]* [ -/]* [@-~]      # a terminal's escape sequence, such as a colour
    | [\x00-\x1f\x7f-\x9f]          # a control character
    | [\u2028\u2029]                # Unicode's own line breaks
    | [\u202a-\u202e\u2066-\u2069]  # an override of the writing direction, which would last to the end of the line
    | [\ud800-\udfff]               # half of a surrogate pair, which cannot be encoded
    """,
    re.VERBOSE,
)


class Point(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A point of the centre line. Numbers left out are interpolated; a surface lasts until the next is named."""

    x: Coordinate
    y: Coordinate
    width_m: Annotated[float, Meta(ge=MIN_WIDTH_M, le=MAX_WIDTH_M)] | None = None
    left_m: Margin | None = None
    right_m: Margin | None = None
    height_m: Annotated[float, Meta(ge=-1000, le=9000)] | None = None
    camber_deg: Annotated[float, Meta(ge=-20, le=20)] | None = None
    surface: SurfaceName | None = None
    margin: SurfaceName | None = None


class Bump(Struct, frozen=True, forbid_unknown_fields=True):
    """A smooth mound, or a pit if its height is negative. Its length lies along `angle_deg`."""

    x: Coordinate
    y: Coordinate
    height_m: Annotated[float, Meta(ge=-5, le=5)]
    length_m: Annotated[float, Meta(ge=4, le=200)]
    width_m: Annotated[float, Meta(ge=4, le=200)]
    angle_deg: Angle = 0.0


class Obstacle(Struct, frozen=True, forbid_unknown_fields=True):
    """A solid rectangle. `kind` only decides how it is drawn."""

    kind: ObstacleKind
    x: Coordinate
    y: Coordinate
    length_m: Extent
    width_m: Extent
    angle_deg: Angle = 0.0


class PitPlace(Struct, frozen=True, forbid_unknown_fields=True):
    x: Coordinate
    y: Coordinate


class Layout(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A whole circuit. Its `name` and `about` are each made one printable line, whatever they were given as."""

    format: Annotated[int, Meta(ge=1)] = FORMAT
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    about: Annotated[str, Meta(max_length=MAX_ABOUT)] = ""
    theme: Theme = "park"
    points: Annotated[tuple[Point, ...], Meta(min_length=4, max_length=MAX_POINTS)]
    bumps: Annotated[tuple[Bump, ...], Meta(max_length=MAX_THINGS)] = ()
    obstacles: Annotated[tuple[Obstacle, ...], Meta(max_length=MAX_THINGS)] = ()
    pits: PitPlace | None = None  # where the middle of the pit lane is wanted; by default, near the start line

    def __post_init__(self) -> None:
        force_setattr(self, "format", max(self.format, FORMAT))
        force_setattr(self, "name", one_line(self.name) or UNNAMED)
        force_setattr(self, "about", one_line(self.about))


def one_line(text: str) -> str:
    """The printable pieces of a text, with one space between them."""
    pieces = (piece.strip() for piece in _UNPRINTABLE.split(text))
    return " ".join(piece for piece in pieces if piece)


def checked(layout: Layout) -> Layout:
    """A layout made in code, as it would be read back from its file. Only reading checks the ranges."""
    try:
        return msgspec.convert(msgspec.to_builtins(layout), Layout)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error
