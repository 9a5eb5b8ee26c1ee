"""The paint schemes. Saved files hold their numbers, so a new scheme, paint, trim or pattern goes at the end."""

import math
from typing import Literal, NamedTuple, get_args

Rgb = tuple[int, int, int]
Pattern = Literal[
    "pinstripes", "twin", "centre", "sides", "nose", "arrow", "offset", "sash", "chequers", "halves", "tail", "hoops"
]

_WHITE = (246, 246, 242)
_BLACK = (26, 27, 33)
_GOLD = (240, 190, 60)


class Livery(NamedTuple):
    name: str
    colour: Rgb
    trim: Rgb
    pattern: Pattern
    number: int


LIVERIES = (
    Livery("yellow", (255, 220, 16), _BLACK, "pinstripes", 1),
    Livery("red", (226, 32, 40), _WHITE, "centre", 3),
    Livery("blue", (28, 92, 232), _WHITE, "twin", 4),
    Livery("green", (16, 164, 76), _WHITE, "arrow", 5),
    Livery("orange", (252, 112, 16), (24, 48, 120), "nose", 6),
    Livery("violet", (136, 62, 226), _WHITE, "sash", 7),
    Livery("cyan", (28, 196, 238), (250, 110, 30), "centre", 8),
    Livery("pink", (250, 84, 170), _WHITE, "sides", 9),
    Livery("teal", (0, 150, 146), _WHITE, "offset", 10),
    Livery("wine", (168, 22, 78), (240, 214, 170), "arrow", 11),
    Livery("navy", (44, 56, 176), (250, 70, 60), "nose", 12),
    Livery("white", (255, 255, 255), _BLACK, "chequers", 2),
    Livery("lime", (176, 255, 60), _BLACK, "pinstripes", 33),
    Livery("ice", (170, 240, 255), _BLACK, "chequers", 44),
    Livery("olive", (128, 142, 30), _WHITE, "twin", 13),
    Livery("rust", (176, 84, 36), (240, 214, 170), "sides", 14),
    Livery("scarlet and white", (240, 56, 36), _WHITE, "halves", 21),
    Livery("sky and orange", (84, 168, 255), (255, 128, 24), "tail", 22),
    Livery("emerald and gold", (0, 176, 112), _GOLD, "hoops", 23),
    Livery("magenta and black", (226, 40, 200), _BLACK, "halves", 24),
    Livery("amber and black", (255, 148, 10), _BLACK, "tail", 25),
    Livery("indigo and white", (96, 84, 255), _WHITE, "hoops", 26),
    Livery("aqua and navy", (30, 210, 196), (24, 36, 110), "halves", 27),
    Livery("coral and white", (255, 118, 110), _WHITE, "tail", 28),
    Livery("silver and red", (154, 164, 180), (214, 28, 40), "hoops", 29),
    Livery("purple and gold", (170, 70, 240), _GOLD, "halves", 30),
    Livery("grass and black", (96, 196, 40), _BLACK, "tail", 31),
    Livery("bronze and black", (204, 146, 72), _BLACK, "hoops", 32),
)

PLAYER_LIVERIES = (0, 11, 12, 13)
"""The players' liveries: the four brightest, and the only ones with pinstripes or chequers."""
GUEST_LIVERIES = range(16, len(LIVERIES))
"""For the drivers that a player enters: two-tone, and enough for a whole grid."""

PAINTS: dict[str, Rgb] = {
    "yellow": LIVERIES[0].colour,
    "tangerine": (255, 158, 44),
    "flame": (255, 84, 60),
    "rose": (255, 150, 190),
    "fuchsia": (255, 92, 240),
    "lilac": (190, 150, 255),
    "azure": (84, 160, 255),
    "turquoise": (48, 232, 226),
    "mint": (96, 240, 150),
    "silver": (196, 204, 216),
}
"""The paints that a player can choose. All are light, since the number is painted on them in black."""
TRIMS: dict[str, Rgb] = {
    "black": _BLACK,
    "white": _WHITE,
    "red": (200, 20, 36),
    "navy": (24, 44, 140),
    "green": (0, 110, 60),
    "purple": (96, 30, 160),
}
PLAYER_PATTERNS: tuple[Pattern, ...] = ("pinstripes", "chequers")
_MIXED_PATTERNS: tuple[Pattern, ...] = (*PLAYER_PATTERNS, "halves")
_FIRST_MIXED = 1_000_000
_FIRST_HEIRS = 1_500_000
LAST_LIVERY = 1_999_999
_HEIRS_PATTERNS: list[Pattern] = [pattern for pattern in get_args(Pattern) if pattern not in PLAYER_PATTERNS]
_HEIRS_COLOURS = [_BLACK, *(colour for name, colour in PAINTS.items() if name != "yellow")]  # yellow is the player's
_HEIRS_TRIMS = 7
_HEIRS_DESIGNS = _HEIRS_TRIMS * len(_HEIRS_PATTERNS)
"""The counts of trims and patterns have no common factor.

So each design has its own pair of trim and pattern, and differs from the next design in both.
"""


def mixed_livery(paint: str, trim: str, pattern: Pattern, number: int) -> int:
    """The number of a scheme that a player has put together.

    Its digits are a 1, two for the paint, one for the trim, one for the pattern and two for the car's number.
    """
    digits = f"1{list(PAINTS).index(paint):02}{list(TRIMS).index(trim)}{_MIXED_PATTERNS.index(pattern)}{number:02}"
    return int(digits)


def heirs_livery(livery: int, design: int) -> int:
    """For a rival that takes over a car. The paint and the number stay, and `design` picks a new trim and pattern."""
    return _FIRST_HEIRS + 100 * livery + design % _HEIRS_DESIGNS


def original_livery(livery: int) -> int:
    """The livery that an `heirs_livery` was made from. Any other livery is returned as it is."""
    return (livery - _FIRST_HEIRS) // 100 if livery >= _FIRST_HEIRS else livery


def _heirs_scheme(original: Livery, design: int) -> Livery:
    """An heir's trim is one of the colours that stand out most from the paint."""
    trims = sorted(_HEIRS_COLOURS, key=lambda trim: -math.dist(trim, original.colour))
    return original._replace(trim=trims[design % _HEIRS_TRIMS], pattern=_HEIRS_PATTERNS[design % len(_HEIRS_PATTERNS)])


def scheme_of(livery: int) -> Livery:
    """The scheme for an index into `LIVERIES`, a `mixed_livery` or an `heirs_livery`. Other numbers wrap round."""
    if livery >= _FIRST_HEIRS:
        return _heirs_scheme(scheme_of(original_livery(livery)), livery % 100)
    if livery < _FIRST_MIXED:
        return LIVERIES[livery % len(LIVERIES)]
    paint = list(PAINTS)[livery // 10_000 % 100 % len(PAINTS)]
    trim = list(TRIMS)[livery // 1000 % 10 % len(TRIMS)]
    pattern = _MIXED_PATTERNS[livery // 100 % 10 % len(_MIXED_PATTERNS)]
    return Livery(f"{paint} and {trim}", PAINTS[paint], TRIMS[trim], pattern, livery % 100)
