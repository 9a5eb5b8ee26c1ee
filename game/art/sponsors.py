"""The brands that advertise round a circuit. All are invented."""

from random import Random
from typing import NamedTuple

from game.art.light import Colour
from tracks.layout import Layout

_RED, _ORANGE, _YELLOW, _CREAM = (198, 54, 48), (232, 116, 36), (242, 196, 48), (240, 228, 196)
_GREEN, _TEAL, _SKY, _BLUE = (44, 128, 80), (24, 140, 146), (92, 172, 222), (48, 96, 168)
_NAVY, _PLUM, _PINK, _BROWN = (32, 46, 92), (112, 66, 150), (224, 92, 148), (112, 72, 48)
_WHITE, _BLACK = (240, 240, 236), (36, 38, 44)
_TOURING_AT_A_TRACK = 3


class Sponsor(NamedTuple):
    name: str
    colour: Colour
    ink: Colour
    emblem: str  # a name in `adverts.EMBLEMS`


TOURING = (
    Sponsor("MUTA COLA", _RED, _WHITE, "bubbles"),
    Sponsor("GENOME", _BLUE, _WHITE, "stripes"),
    Sponsor("FINCH TYRES", _BLACK, _YELLOW, "ring"),
    Sponsor("ZYGO OIL", _YELLOW, _BLACK, "diamond"),
    Sponsor("CLADE BANK", _NAVY, _SKY, "diamond"),
    Sponsor("DODO BRAKES", _ORANGE, _WHITE, "ring"),
    Sponsor("RIBO RADIO", _PLUM, _WHITE, "bubbles"),
    Sponsor("TAXON TOOLS", _GREEN, _WHITE, "arrows"),
    Sponsor("NEWT PLUGS", _TEAL, _YELLOW, "arrows"),
)
"""Sponsors that any track may have."""

LOCAL = {
    "foothills": (Sponsor("EWE & EYE", _GREEN, _CREAM, "ring"), Sponsor("SLOPE JAM", _PLUM, _CREAM, "bubbles")),
    "desert": (Sponsor("DRY WIT SODA", _TEAL, _WHITE, "bubbles"), Sponsor("HOT DATES", _ORANGE, _BLACK, "ring")),
    "forest": (Sponsor("STUMP & CO", _BROWN, _CREAM, "ring"), Sponsor("MOSS BOOTS", _GREEN, _YELLOW, "arrows")),
    "quarry": (Sponsor("GRIT & SONS", _ORANGE, _BLACK, "diamond"), Sponsor("DIG DEEPER", _BLACK, _YELLOW, "stripes")),
    "park": (Sponsor("CYGNET TEA", _GREEN, _CREAM, "diamond"), Sponsor("MOLE MOWERS", _RED, _CREAM, "stripes")),
    "city": (Sponsor("GULL FERRY", _NAVY, _WHITE, "arrows"), Sponsor("MOTH FM", _PINK, _WHITE, "ring")),
    "canyon": (Sponsor("ECHO ECHO", _TEAL, _CREAM, "ring"), Sponsor("MULE MAIL", _BLACK, _ORANGE, "arrows")),
    "winter": (Sponsor("BRR SOCKS", _RED, _WHITE, "diamond"), Sponsor("THAW COCOA", _BROWN, _CREAM, "bubbles")),
    "stadium": (Sponsor("LOUD CRISPS", _PLUM, _YELLOW, "stripes"), Sponsor("MUD OFF", _SKY, _NAVY, "bubbles")),
    "airfield": (Sponsor("AIR DODO", _SKY, _NAVY, "arrows"), Sponsor("CHOCKS CAFE", _RED, _CREAM, "ring")),
    "meadow": (Sponsor("DRONE HONEY", _YELLOW, _BROWN, "stripes"), Sponsor("BULB POST", _PINK, _WHITE, "bubbles")),
    "farmland": (Sponsor("CUD DAIRY", _BLUE, _CREAM, "bubbles"), Sponsor("HAY HEY", _RED, _YELLOW, "stripes")),
    "saltflat": (Sponsor("BIG PINCH", _BLUE, _WHITE, "diamond"), Sponsor("MIRAGE TV", _ORANGE, _WHITE, "stripes")),
    "highland": (Sponsor("DAMP TWEED", _PLUM, _CREAM, "diamond"), Sponsor("CRAG OATS", _NAVY, _CREAM, "arrows")),
    "beach": (Sponsor("SQUID ICES", _PINK, _WHITE, "bubbles"), Sponsor("LIMPET SURF", _TEAL, _WHITE, "stripes")),
}
"""Each theme's own sponsors."""

NAMES = tuple(sponsor.name for group in (TOURING, *LOCAL.values()) for sponsor in group)


def sponsors_of(layout: Layout) -> list[Sponsor]:
    """The theme's own, and then a few touring ones. The circuit's name settles which, and their order."""
    rng = Random(layout.name)
    local = LOCAL[layout.theme]
    return rng.sample(local, len(local)) + rng.sample(TOURING, _TOURING_AT_A_TRACK)
