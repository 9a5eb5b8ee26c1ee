"""Each theme's palette, and what grows or stands on its land."""

import zlib
from typing import Annotated, NamedTuple

import numpy as np

from assets.records import Array, TypedRecord, typed
from game.art.light import Colour
from game.art.textures import Grain
from tracks.layout import Layout
from tracks.surfaces import Surface


class GroundMaterial(NamedTuple):
    """Ground that wanders between two colours, with a fine grain over it."""

    dark: Colour
    light: Colour
    grain: Grain
    contrast: float  # the grain's strength, as a share of the brightness


class PackedMaterial(TypedRecord):
    """A `GroundMaterial`, as the record that the shader reads."""

    dark: Annotated[Array[float], 3]
    light: Annotated[Array[float], 3]
    grain: int
    contrast: float


class Scatter(NamedTuple):
    """One kind of scenery, scattered over a grid."""

    prop: str
    per_side: int  # places in the grid along one side of a tile
    share: float  # the share of the grid's places that are filled
    clumping: float = 0.0  # how strongly that share follows the land's patches; negative avoids them


class Style(NamedTuple):
    """The look of a theme."""

    land: GroundMaterial  # beyond the barriers
    patches: GroundMaterial  # scattered over the land
    scatters: tuple[Scatter, ...]  # the largest first
    barrier: str = "rail"  # "rail", "concrete", "tyres" or "snow"
    corner_barrier: str = "tyres"  # round the outside of a corner
    stone: Colour = (146, 142, 134)
    surfaces: tuple[tuple[Surface, GroundMaterial], ...] = ()  # local colours
    hills_m: float = 0.55  # the usual height of the hills that are invented away from the road
    valley_slope: float = 0.0  # how steeply the land climbs away from the road
    waterfront: bool = False  # the sea lies to the south
    landmarks: tuple[str, ...] = ()
    roof: Colour = (168, 178, 188)  # the colour of the pits' roof
    barrier_paint: Colour = (198, 54, 48)  # on every fourth piece of a concrete barrier or a tyre wall
    stands: tuple[str, ...] = ("canopied",)  # names in `stands.STANDS`
    crowds: tuple[str, ...] = ("tents",)  # names in `stands.CROWDS`
    lined_with_stands: bool = False  # whether stands go all the way round


SURFACE_MATERIALS = {
    Surface.TARMAC: GroundMaterial((80, 83, 90), (95, 97, 103), Grain.ASPHALT, 0.05),
    Surface.DUSTY_TARMAC: GroundMaterial((104, 101, 99), (142, 133, 118), Grain.ASPHALT, 0.04),
    Surface.KERB: GroundMaterial((196, 84, 76), (214, 104, 94), Grain.PAVING, 0.05),
    Surface.DIRT: GroundMaterial((134, 96, 63), (162, 122, 83), Grain.SOIL, 0.05),
    Surface.GRAVEL: GroundMaterial((160, 151, 135), (182, 173, 155), Grain.PEBBLES, 0.085),
    Surface.ROCK: GroundMaterial((124, 112, 106), (152, 138, 126), Grain.SLABS, 0.11),
    Surface.SAND: GroundMaterial((210, 182, 128), (226, 202, 150), Grain.RIPPLES, 0.032),
    Surface.GRASS: GroundMaterial((90, 136, 60), (114, 154, 70), Grain.TURF, 0.05),
    Surface.SNOW: GroundMaterial((184, 198, 220), (200, 212, 230), Grain.SOIL, 0.016),
    Surface.DEEP_SNOW: GroundMaterial((226, 234, 246), (238, 243, 250), Grain.RIPPLES, 0.012),
    Surface.ICE: GroundMaterial((118, 170, 206), (160, 202, 226), Grain.SLABS, 0.05),
}
_WATER = GroundMaterial((30, 98, 130), (38, 118, 146), Grain.WAVES, 0.07)

STYLES = {
    "foothills": Style(
        land=GroundMaterial((108, 132, 66), (140, 152, 80), Grain.TURF, 0.055),
        patches=GroundMaterial((156, 152, 88), (178, 164, 106), Grain.TURF, 0.05),
        scatters=(
            Scatter("landmark", 1, 0.4),
            Scatter("oak", 3, 0.22, -0.3),
            Scatter("pine", 4, 0.06, -0.14),
            Scatter("boulder", 4, 0.05, 0.12),
            Scatter("bush", 7, 0.13, -0.06),
            Scatter("stone", 8, 0.05, 0.08),
            Scatter("flowers", 6, 0.14),
        ),
        landmarks=("pasture", "farm", "vineyard", "pond", "pasture", "camp"),
        roof=(190, 116, 84),
        stands=("canopied", "terraced"),
        crowds=("tents", "picnic"),
    ),
    "desert": Style(
        land=GroundMaterial((222, 184, 130), (238, 206, 152), Grain.RIPPLES, 0.04),
        patches=GroundMaterial((206, 162, 114), (222, 182, 132), Grain.SOIL, 0.05),
        scatters=(
            Scatter("landmark", 1, 0.3),
            Scatter("palm", 3, 0.1, -0.2),
            Scatter("cactus", 4, 0.1, 0.08),
            Scatter("boulder", 4, 0.05, 0.14),
            Scatter("scrub", 7, 0.13, 0.08),
            Scatter("stone", 8, 0.07, 0.08),
        ),
        barrier="concrete",
        corner_barrier="concrete",
        stone=(190, 146, 108),
        surfaces=((Surface.SAND, GroundMaterial((190, 156, 112), (206, 174, 128), Grain.RIPPLES, 0.032)),),
        landmarks=("oasis", "butte", "camp", "butte", "oasis", "butte"),
        roof=(96, 160, 164),
        barrier_paint=(206, 62, 52),
        stands=("shaded", "timber"),
        crowds=("trucks", "parasols"),
    ),
    "forest": Style(
        land=GroundMaterial((70, 108, 54), (96, 132, 62), Grain.TURF, 0.065),
        patches=GroundMaterial((88, 96, 54), (112, 110, 64), Grain.SOIL, 0.07),
        scatters=(
            Scatter("landmark", 1, 0.3),
            Scatter("oak", 3, 0.2, -0.16),
            Scatter("pine", 6, 0.62, 0.3),
            Scatter("boulder", 3, 0.1),
            Scatter("bush", 9, 0.22),
            Scatter("flowers", 6, 0.2),
        ),
        stone=(132, 136, 132),
        landmarks=("pond", "cabin", "camp", "cabin", "pond", "camp"),
        roof=(96, 132, 108),
        stands=("timber", "bank"),
        crowds=("campers", "fire"),
        barrier_paint=(236, 132, 40),
    ),
    "quarry": Style(
        land=GroundMaterial((184, 170, 146), (208, 194, 166), Grain.SOIL, 0.045),
        patches=GroundMaterial((170, 162, 148), (192, 182, 164), Grain.PEBBLES, 0.06),
        scatters=(
            Scatter("landmark", 1, 0.38),
            Scatter("tipper", 2, 0.03),
            Scatter("heap", 2, 0.08),
            Scatter("boulder", 5, 0.08, 0.14),
            Scatter("scrub", 6, 0.08, -0.06),
            Scatter("stone", 9, 0.1, 0.12),
        ),
        barrier="concrete",
        stone=(190, 182, 168),
        surfaces=((Surface.DUSTY_TARMAC, GroundMaterial((88, 87, 90), (122, 116, 108), Grain.ASPHALT, 0.045)),),
        valley_slope=0.12,
        landmarks=("flooded_pit", "diggings", "butte", "diggings", "butte", "diggings"),
        roof=(176, 124, 92),
        barrier_paint=(236, 132, 40),
        stands=("terraced", "timber"),
        crowds=("trucks",),
    ),
    "park": Style(
        land=GroundMaterial((76, 122, 56), (102, 144, 64), Grain.TURF, 0.05),
        patches=GroundMaterial((68, 110, 54), (88, 128, 60), Grain.TURF, 0.07),
        scatters=(
            Scatter("landmark", 1, 0.25),
            Scatter("oak", 4, 0.25, 0.36),
            Scatter("blossom", 3, 0.06),
            Scatter("bush", 7, 0.08, 0.08),
            Scatter("flowers", 6, 0.14),
        ),
        landmarks=("pond", "pasture", "pond", "camp", "cabin", "farm"),
        stands=("roofed", "canopied"),
        crowds=("picnic", "tents"),
        barrier_paint=(53, 106, 185),
    ),
    "city": Style(
        land=GroundMaterial((180, 171, 156), (198, 188, 171), Grain.PAVING, 0.04),
        patches=GroundMaterial((180, 171, 156), (198, 188, 171), Grain.PAVING, 0.04),
        scatters=(
            Scatter("tower", 1, 0.6),
            Scatter("house", 2, 0.66),
            Scatter("square", 2, 0.5),
            Scatter("car_park", 2, 0.7),
            Scatter("garden", 4, 0.42),
            Scatter("terrace", 4, 0.35),
        ),
        barrier="concrete",
        hills_m=0.0,
        waterfront=True,
        stands=("roofed", "canopied"),
        crowds=("parasols", "stalls"),
        barrier_paint=(53, 106, 185),
    ),
    "canyon": Style(
        land=GroundMaterial((166, 104, 72), (194, 132, 90), Grain.SOIL, 0.05),
        patches=GroundMaterial((184, 128, 90), (206, 154, 110), Grain.RIPPLES, 0.03),
        scatters=(
            Scatter("landmark", 1, 0.35),
            Scatter("boulder", 4, 0.1, 0.16),
            Scatter("cactus", 4, 0.12),
            Scatter("scrub", 7, 0.13, -0.08),
            Scatter("stone", 9, 0.09, 0.1),
        ),
        stone=(186, 116, 80),
        surfaces=((Surface.GRAVEL, GroundMaterial((184, 146, 112), (202, 168, 132), Grain.PEBBLES, 0.08)),),
        valley_slope=0.17,
        landmarks=("butte",),
        roof=(206, 190, 164),
        stands=("terraced", "shaded"),
        crowds=("trucks", "campers"),
        barrier_paint=(40, 160, 170),
    ),
    "winter": Style(
        land=GroundMaterial((218, 227, 240), (234, 239, 247), Grain.RIPPLES, 0.012),
        patches=GroundMaterial((204, 215, 232), (220, 228, 240), Grain.SOIL, 0.02),
        scatters=(
            Scatter("landmark", 1, 0.35),
            Scatter("snowy_pine", 5, 0.5, 0.3),
            Scatter("boulder", 3, 0.1, -0.1),
            Scatter("drift", 4, 0.2, -0.1),
            Scatter("stone", 7, 0.04),
        ),
        barrier="snow",
        corner_barrier="snow",
        stone=(140, 148, 162),
        landmarks=("chalet", "skating_pond"),
        roof=(168, 66, 58),
        stands=("timber", "roofed"),
        crowds=("fire", "stalls"),
    ),
    "stadium": Style(
        land=GroundMaterial((66, 116, 62), (82, 134, 68), Grain.TURF, 0.04),
        patches=GroundMaterial((62, 108, 60), (74, 124, 66), Grain.TURF, 0.04),
        scatters=(
            Scatter("landmark", 1, 0.3),
            Scatter("car_park", 2, 0.4, 0.3),
            Scatter("floodlight", 2, 0.3),
            Scatter("tent", 3, 0.22, 0.15),
            Scatter("bush", 6, 0.06, -0.1),
        ),
        barrier="concrete",
        surfaces=((Surface.DIRT, GroundMaterial((150, 92, 60), (176, 116, 76), Grain.SOIL, 0.05)),),
        landmarks=("camp", "diggings", "camp"),
        roof=(70, 84, 120),
        barrier_paint=(238, 190, 48),
        hills_m=0.0,
        lined_with_stands=True,
        stands=("roofed",),
        crowds=("stalls",),
    ),
    "airfield": Style(
        land=GroundMaterial((122, 144, 78), (150, 164, 92), Grain.TURF, 0.05),
        patches=GroundMaterial((158, 160, 96), (178, 172, 112), Grain.TURF, 0.05),
        scatters=(
            Scatter("landmark", 1, 0.5),
            Scatter("oak", 2, 0.08, 0.1),
            Scatter("bush", 6, 0.06, 0.06),
            Scatter("flowers", 6, 0.2),
        ),
        surfaces=((Surface.TARMAC, GroundMaterial((104, 106, 110), (122, 123, 125), Grain.ASPHALT, 0.045)),),
        landmarks=("aeroplane", "hangar", "aeroplane"),
        roof=(120, 134, 112),
        hills_m=0.15,
        stands=("timber", "roofed"),
        crowds=("campers", "stalls"),
        barrier_paint=(238, 190, 48),
    ),
    "meadow": Style(
        land=GroundMaterial((104, 152, 68), (132, 174, 78), Grain.TURF, 0.045),
        patches=GroundMaterial((140, 172, 80), (164, 186, 92), Grain.TURF, 0.05),
        scatters=(
            Scatter("landmark", 1, 0.7),
            Scatter("blossom", 3, 0.2, 0.1),
            Scatter("bush", 6, 0.08, 0.06),
            Scatter("flowers", 8, 0.4, -0.2),
        ),
        landmarks=("tulips", "windmill", "pond", "tulips", "balloon", "pasture"),
        roof=(196, 92, 76),
        stands=("bank", "canopied"),
        crowds=("picnic", "stalls"),
        barrier_paint=(70, 140, 220),
    ),
    "farmland": Style(
        land=GroundMaterial((190, 164, 88), (212, 188, 108), Grain.RIPPLES, 0.05),
        patches=GroundMaterial((140, 146, 72), (164, 162, 84), Grain.TURF, 0.055),
        scatters=(
            Scatter("landmark", 1, 0.5),
            Scatter("oak", 3, 0.06, 0.22),
            Scatter("bale", 5, 0.2, -0.2),
            Scatter("bush", 6, 0.04, 0.12),
        ),
        surfaces=((Surface.GRASS, GroundMaterial((116, 140, 66), (140, 158, 76), Grain.TURF, 0.05)),),
        landmarks=("farm", "vineyard", "windmill", "pasture", "farm", "vineyard"),
        roof=(172, 70, 56),
        stands=("bales", "timber"),
        crowds=("trucks", "stalls"),
    ),
    "saltflat": Style(
        land=GroundMaterial((206, 198, 186), (222, 216, 206), Grain.SLABS, 0.075),
        patches=GroundMaterial((204, 172, 156), (216, 192, 174), Grain.SLABS, 0.05),
        scatters=(
            Scatter("landmark", 1, 0.35),
            Scatter("heap", 2, 0.1, 0.1),
            Scatter("floodlight", 2, 0.12),
            Scatter("tent", 3, 0.08, 0.12),
            Scatter("scrub", 6, 0.04, 0.1),
        ),
        barrier="concrete",
        corner_barrier="concrete",
        stone=(226, 218, 208),
        surfaces=((Surface.SAND, GroundMaterial((186, 168, 144), (202, 186, 162), Grain.RIPPLES, 0.03)),),
        landmarks=("camp", "flooded_pit", "camp", "balloon", "camp", "aeroplane"),
        roof=(198, 54, 48),
        barrier_paint=(48, 96, 168),
        hills_m=0.0,
        lined_with_stands=True,
        stands=("shaded", "roofed", "canopied"),
        crowds=("campers",),
    ),
    "highland": Style(
        land=GroundMaterial((86, 108, 78), (112, 128, 88), Grain.TURF, 0.065),
        patches=GroundMaterial((110, 96, 108), (130, 116, 118), Grain.TURF, 0.07),
        scatters=(
            Scatter("landmark", 1, 0.4),
            Scatter("pine", 5, 0.4, -0.45),
            Scatter("boulder", 4, 0.14, 0.16),
            Scatter("scrub", 7, 0.14),
            Scatter("stone", 8, 0.08, 0.08),
        ),
        stone=(138, 144, 152),
        surfaces=((Surface.GRASS, GroundMaterial((94, 122, 76), (116, 140, 84), Grain.TURF, 0.055)),),
        landmarks=("cabin", "butte", "pond", "cabin", "butte", "pond"),
        roof=(112, 104, 98),
        stands=("bank", "terraced"),
        crowds=("fire", "campers"),
        barrier_paint=(132, 88, 190),
    ),
    "beach": Style(
        land=GroundMaterial((226, 206, 160), (238, 222, 180), Grain.RIPPLES, 0.028),
        patches=GroundMaterial((132, 158, 84), (158, 174, 98), Grain.TURF, 0.05),
        scatters=(
            Scatter("landmark", 1, 0.55),
            Scatter("palm", 4, 0.24, 0.24),
            Scatter("terrace", 4, 0.04),
            Scatter("scrub", 6, 0.06, 0.1),
        ),
        stone=(214, 200, 176),
        hills_m=0.0,
        waterfront=True,
        landmarks=("villa", "parasols", "villa", "oasis", "parasols", "villa"),
        roof=(72, 156, 190),
        stands=("shaded", "terraced"),
        crowds=("parasols",),
        barrier_paint=(40, 170, 190),
    ),
}

_AUTUMN = STYLES["forest"]._replace(
    land=GroundMaterial((112, 116, 60), (138, 136, 70), Grain.TURF, 0.06),
    patches=GroundMaterial((126, 98, 56), (150, 120, 66), Grain.SOIL, 0.07),
    scatters=(
        Scatter("landmark", 1, 0.3),
        Scatter("maple", 4, 0.55, 0.25),
        Scatter("pine", 5, 0.2, -0.2),
        Scatter("boulder", 3, 0.1),
        Scatter("scrub", 7, 0.12),
        Scatter("leaves", 7, 0.4),
    ),
    surfaces=((Surface.GRASS, GroundMaterial((112, 134, 62), (136, 152, 74), Grain.TURF, 0.05)),),
    roof=(170, 84, 68),
)


def style_of(layout: Layout) -> Style:
    """A forest is in summer or in autumn, by the circuit's name."""
    in_autumn = zlib.crc32(layout.name.encode()) & 32  # one bit of a hash, so half of all names
    return _AUTUMN if layout.theme == "forest" and in_autumn else STYLES[layout.theme]


LAND, PATCHES, WATER = range(len(Surface), len(Surface) + 3)


def palette(style: Style) -> Array[PackedMaterial]:
    """The materials of every `Surface`, then of `LAND`, `PATCHES` and `WATER`."""
    surfaces = SURFACE_MATERIALS | dict(style.surfaces)
    materials = [*(surfaces[surface] for surface in Surface), style.land, style.patches, _WATER]
    return typed(PackedMaterial, np.array([tuple(material) for material in materials], PackedMaterial.dtype))
