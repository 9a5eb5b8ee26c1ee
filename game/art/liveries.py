"""The twelve paint schemes."""

from typing import Literal, NamedTuple

Rgb = tuple[int, int, int]
Pattern = Literal["pinstripes", "twin", "centre", "sides", "nose", "arrow", "offset", "sash", "chequers"]

_WHITE = (246, 246, 242)
_BLACK = (26, 27, 33)


class Livery(NamedTuple):
    name: str
    colour: Rgb
    trim: Rgb
    pattern: Pattern


PLAYER_LIVERIES = (0, 11)

LIVERIES = (
    Livery("yellow", (255, 220, 16), _BLACK, "pinstripes"),  # the first player's: no other is yellow or striped black
    Livery("red", (226, 32, 40), _WHITE, "centre"),
    Livery("blue", (28, 92, 232), _WHITE, "twin"),
    Livery("green", (16, 164, 76), _WHITE, "arrow"),
    Livery("orange", (252, 112, 16), (24, 48, 120), "nose"),
    Livery("violet", (136, 62, 226), _WHITE, "sash"),
    Livery("cyan", (28, 196, 238), (250, 110, 30), "centre"),
    Livery("pink", (250, 84, 170), _WHITE, "sides"),
    Livery("teal", (0, 150, 146), _WHITE, "offset"),
    Livery("wine", (168, 22, 78), (240, 214, 170), "arrow"),
    Livery("navy", (44, 56, 176), (250, 70, 60), "nose"),
    Livery("white", (255, 255, 255), _BLACK, "chequers"),  # the second player's: no other is pale or chequered
)
