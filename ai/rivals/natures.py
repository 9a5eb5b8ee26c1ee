"""What each named rival is bred towards, on every track and at every pace."""

from typing import NamedTuple

from ai.rivals.roads import RoadKind


class Nature(NamedTuple):
    strength: RoadKind | None = None
    weakness: RoadKind | None = None
    dreads: float | None = None  # the corner that it is slowest in, from 0 for a lap's first to 1 for its last
    tightness: float = 0.0  # of its line through corners, from -1 for the outside to 1 for the inside
    lean: float = 0.0  # the side of a straight that it likes, from -1 for the right to 1 for the left
    sliding: float = 0.0  # from -1, which keeps the tail in line, to 1, which lets it out
    tyre_care: float = 0.3  # from 0 to 1
    wet_skill: float = 0.0  # from -1 to 1
    overdoes: int | None = None  # the corner that it takes at the limit, where 0 is a track's slowest


EVEN = Nature()

_BRAKING, _SLOW, _FAST, _STRAIGHTS = RoadKind

NATURES = {
    "Finch": Nature(_BRAKING, _FAST, 0.0, 0.0, 0.7, sliding=1.0, tyre_care=0.0, wet_skill=-0.8, overdoes=0),
    "Helix": Nature(_FAST, _BRAKING, 0.42, -1.0, -0.7, wet_skill=0.2),
    "Mendel": Nature(_SLOW, _FAST, 0.83, 1.0, -0.4, sliding=-0.3, overdoes=1),
    "Quill": Nature(_FAST, _STRAIGHTS, 0.25, 0.0, -1.0, sliding=-1.0, tyre_care=1.0, wet_skill=0.4),
    "Allele": Nature(_BRAKING, _SLOW, 0.5, 0.2, -0.7, sliding=1.0, tyre_care=0.0, wet_skill=-0.4, overdoes=2),
    "Drift": Nature(_BRAKING, _STRAIGHTS, 0.08, -1.0, 0.3, sliding=0.6, tyre_care=0.1, wet_skill=0.6, overdoes=1),
    "Beagle": Nature(_SLOW, _BRAKING, 0.33, 1.0, 0.7, sliding=-0.3, wet_skill=-0.2, overdoes=0),
    "Codon": Nature(_STRAIGHTS, _BRAKING, 0.75, 0.0, 0.0, sliding=-0.6, tyre_care=0.6, wet_skill=1.0),
    "Vesper": Nature(_SLOW, _STRAIGHTS, 0.58, 0.0, 1.0, sliding=-1.0, tyre_care=1.0, wet_skill=-0.6, overdoes=2),
    "Mosaic": Nature(_STRAIGHTS, _SLOW, 0.17, 1.0, -1.0, wet_skill=-1.0),
    "Tortoise": Nature(_STRAIGHTS, _FAST, 0.92, 0.0, 0.4, sliding=-0.6, tyre_care=0.8, wet_skill=0.8),
    "Zygote": Nature(_FAST, _SLOW, 0.67, -1.0, 1.0, sliding=0.2, wet_skill=-0.3),
}
"""Each rival's nature, by its call sign. No two rivals have the same pair of strength and weakness."""
