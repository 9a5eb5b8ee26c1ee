"""The per-pixel colour of the bare ground: road, kerbs, margins and land.

The bare numbers here are widths in metres and shares of brightness. They are the picture, and carry no rule.
"""

import math
from typing import NamedTuple

import numpy as np

from assets.records import Array
from game.art.fields import BLEND_M, GridPoint, RoadSample
from game.art.light import Colour
from game.art.raster import Strip
from game.art.textures import SIZE, WRAP, Grain
from game.art.themes import LAND, PATCHES, WATER, PackedMaterial
from physics.compiling.jit import clamp, inline, routine
from tracks.ground import KERB_WIDTH_M, TILE_M
from tracks.surfaces import Surface

_LAST_PAVED = int(Surface.DUSTY_TARMAC)
_GRASS = int(Surface.GRASS)
_ROCK = int(Surface.ROCK)
_ICE = int(Surface.ICE)
_PAVING = int(Grain.PAVING)
_ROUGH = int(Grain.ROUGH)
_MOTTLE = int(Grain.MOTTLE)

_PAINT = (236.0, 236.0, 230.0)
_KERB_RED = (208.0, 48.0, 44.0)
_DUST = (150.0, 142.0, 126.0)
_BARE_EARTH = (140.0, 122.0, 80.0)

_ROAD_GRAIN = 0.75  # traffic smooths a material's grain to this share
_KERB_STRIPE_M = 1.6
_BANKING_LANE_M = 2.4
_GENTLEST = 0.02  # steps in a metre; flatter land shows none
_MOWN_STRIPES_M = 12  # a pale one and a dark one
_LEAP_M = 8.0
"""Neighbouring grid points further apart than this along the lap belong to different stretches of road."""


class Ground(NamedTuple):
    """All that the shader reads for one tile."""

    grid: Array[Array[GridPoint]]  # [north, east], a metre apart
    grid_row: Array[GridPoint]  # room for the grid's values along one row of pixels
    road: Array[RoadSample]
    palette: Array[PackedMaterial]
    grains: np.ndarray  # [Grain, row, column]
    streaks: np.ndarray
    shore_y: float  # the sea lies south of this


class _Texel(NamedTuple):
    """A pixel's place in the grains, and the noise there."""

    row: np.uint32
    column: np.uint32
    rough: float  # fine noise, with deviation 1
    mottle: float  # coarser noise, with deviation 1
    tint: float  # 0 for a material's dark colour, and 1 for its light one


class _RoadSpot(NamedTuple):
    """Where a pixel is on the circuit. `GridPoint` explains the first three."""

    sample: float
    edge_m: float
    off_line_m: float
    streak: float  # noise that is stretched along the road


@inline
def _mix(a: Colour, b: Colour, share: float) -> Colour:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


@inline
def _lit(colour: Colour, gain: float) -> Colour:
    return colour[0] * gain, colour[1] * gain, colour[2] * gain


@inline
def _unit(value: float) -> float:
    return clamp(value, 0.0, 1.0)


@inline
def _off_whole(value: float) -> float:
    """How far a value is above the nearest whole number, from -0.5 to 0.5. `%` would be much slower."""
    return value - np.floor(value + 0.5)


@inline
def _hump(value: float) -> float:
    """1 at zero, falling smoothly to 0 at ±1."""
    rest = _unit(1 - value * value)
    return rest * rest


@inline
def _colour_of(material: PackedMaterial, grains: np.ndarray, texel: _Texel, graininess: float) -> Colour:
    dark, light = material.dark, material.light
    colour = _mix((dark[0], dark[1], dark[2]), (light[0], light[1], light[2]), texel.tint)
    return _lit(colour, 1 + graininess * material.contrast * grains[material.grain, texel.row, texel.column])


@inline
def _streak(streaks: np.ndarray, along: float, across: float) -> float:
    """The noise in `streaks`, between its samples."""
    along += 64 * SIZE  # whole repeats of the noise, so that `int` never meets a negative number
    across += 64 * SIZE
    i, j = int(along), int(across)
    past_i, past_j = along - i, across - j
    next_i, next_j = (i + 1) & WRAP, (j + 1) & WRAP
    i, j = i & WRAP, j & WRAP
    near = streaks[i, j] * (1 - past_j) + streaks[i, next_j] * past_j
    far = streaks[next_i, j] * (1 - past_j) + streaks[next_i, next_j] * past_j
    return near * (1 - past_i) + far * past_i


@inline
def _spill(sample: float, samples: int, change: float, side: float, noise_m: float) -> float:
    """How much shows of the surface across a `change`, at a `sample` on one `side` of it (-1 before, 1 after)."""
    past_m = (sample - change + samples / 2) % samples - samples / 2
    fade = _unit((BLEND_M - abs(past_m)) * 0.5)
    return _unit(0.5 - side * (past_m + noise_m) * 0.2) * fade


@inline
def _contour_light(level: float, steepness: float, facing: float, noise_m: float) -> float:
    """A slope as low steps. Each has a pale lip, and below that a face which is darker when turned from the sun."""
    if steepness <= _GENTLEST:
        return 1.0
    step_m = 1 / steepness
    part = _off_whole(level + noise_m * steepness)  # the share of a step above the nearest lip; negative below it
    above_lip_m = part * step_m
    fading = 1 - 2 * abs(part)  # half way between lips nothing shows, so that steps join
    face = _unit(-above_lip_m * 7) * _unit(1 + above_lip_m * 0.36) ** 2
    lip = _unit(above_lip_m * 7 + 0.5) * _unit(1 - above_lip_m * 0.3) ** 2
    showing = _unit((steepness - _GENTLEST) * 22) * _unit(step_m * 0.5 - 0.4)
    return 1 + showing * fading * (lip * (0.13 + 0.03 * facing) - face * (0.26 - 0.09 * facing))


@inline
def _road_colour(ground: Ground, here: RoadSample, spot: _RoadSpot, texel: _Texel, px_per_m: float) -> Colour:
    """Tarmac with its rubber, dust and edge lines, or loose ground with its ruts."""
    colour = _colour_of(ground.palette[here.surface], ground.grains, texel, _ROAD_GRAIN)
    worn = _hump(spot.off_line_m / 2.6) * here.wear
    gain = 1.0
    if here.surface <= _LAST_PAVED:
        wheel_tracks = _hump((abs(spot.off_line_m) - 0.8) * 1.8) * here.wear
        gain += 0.014 * spot.streak - worn * (0.15 + 0.05 * spot.streak) - 0.06 * wheel_tracks
        # Banking is laid in narrow lanes, whose seams follow the turn.
        seam_m = abs(_off_whole(spot.edge_m * (1 / _BANKING_LANE_M) + 0.5)) * _BANKING_LANE_M
        gain -= 0.2 * _unit(abs(here.camber) * 10 - 0.8) * _unit((0.05 - seam_m) * px_per_m + 0.5)
        dust = _unit((spot.edge_m + 1.5 + 0.3 * texel.mottle) * 0.7)
        colour = _mix(colour, _DUST, 0.14 * dust * dust)
        edge_line = _unit((0.13 - abs(spot.edge_m + 0.3)) * px_per_m + 0.5)
        colour = _mix(colour, _PAINT, edge_line * (0.86 + 0.04 * texel.rough))
    else:
        softness = 0.4 if here.surface in (_ROCK, _ICE) else 1.0
        ruts = _hump((abs(spot.off_line_m + 0.06 * texel.mottle) - 0.85) * 2.2) * (0.09 + 0.02 * texel.mottle)
        # Each wheel that passed has left a thin groove, with a pale ridge beside it.
        relief = _streak(ground.streaks, spot.sample * 0.3 + 200, spot.off_line_m * 19) + 0.22 * texel.rough
        grooves = 0.07 * _unit(relief * 2.5 - 1.2) - 0.1 * _unit(-relief * 2.5 - 1.0)
        gain += softness * (0.035 * spot.streak - 1.1 * ruts - 0.03 + grooves) - 0.1 * worn
        if here.surface == here.margin:
            gain -= 0.14  # packed down, which is all that tells it from the margin
    if here.other_surface != here.surface:
        # Tyres drag one surface into the next, in streaks.
        noise_m = 1.3 * spot.streak + 0.35 * texel.rough
        share = _spill(spot.sample, len(ground.road), here.surface_change, here.surface_side, noise_m)
        colour = _mix(colour, _colour_of(ground.palette[here.other_surface], ground.grains, texel, _ROAD_GRAIN), share)
    return _lit(colour, gain)


@inline
def _margin_colour(ground: Ground, here: RoadSample, spot: _RoadSpot, texel: _Texel, clearance_m: float) -> Colour:
    """The ground between the road and the barrier, a little darker at the barrier's foot."""
    colour = _colour_of(ground.palette[here.margin], ground.grains, texel, 1.0)
    if here.other_margin != here.margin:
        noise_m = 0.8 * texel.mottle + 0.5 * texel.rough
        share = _spill(spot.sample, len(ground.road), here.margin_change, here.margin_side, noise_m)
        colour = _mix(colour, _colour_of(ground.palette[here.other_margin], ground.grains, texel, 1.0), share)
    if here.margin == _GRASS:
        if here.surface <= _LAST_PAVED:
            stripe = abs(_off_whole(spot.sample * (1 / _MOWN_STRIPES_M) + 0.5)) - 0.25
            colour = _lit(colour, 1 + clamp(stripe * 2, -0.04, 0.04))
        worn_bare = _unit(1 - (spot.edge_m + 0.22 * texel.mottle + 0.12 * texel.rough) * 1.1)
        colour = _mix(colour, _BARE_EARTH, 0.65 * worn_bare)
    return _lit(colour, 0.88 + 0.12 * _unit(clearance_m * 0.8))


@inline
def _with_kerb(colour: Colour, spot: _RoadSpot, texel: _Texel, off_road: float, px_per_m: float) -> Colour:
    """A red and white kerb over a colour, with a thin shadow along its outer edge."""
    stripe = abs(_off_whole(spot.sample * (0.5 / _KERB_STRIPE_M) + 0.5)) - 0.25
    kerb = _mix(_PAINT, _KERB_RED, _unit(stripe * 2 * _KERB_STRIPE_M * px_per_m + 0.5))
    kerb = _lit(kerb, 0.86 + 0.14 * math.sqrt(_unit(spot.edge_m * 2)) + 0.015 * texel.rough)
    colour = _lit(colour, 1 - 0.25 * _hump((spot.edge_m - KERB_WIDTH_M) * 4))
    return _mix(colour, kerb, off_road * _unit((KERB_WIDTH_M - spot.edge_m) * px_per_m + 0.5))


@inline
def _fill_between(point: GridPoint, south: GridPoint, north: GridPoint, share: float) -> None:
    """Give `point` the values a `share` of the way from one grid point to the next."""
    point.edge_m = south.edge_m + (north.edge_m - south.edge_m) * share
    point.clearance_m = south.clearance_m + (north.clearance_m - south.clearance_m) * share
    point.off_line_m = south.off_line_m + (north.off_line_m - south.off_line_m) * share
    point.light = south.light + (north.light - south.light) * share
    point.level = south.level + (north.level - south.level) * share
    point.steepness = south.steepness + (north.steepness - south.steepness) * share
    point.facing = south.facing + (north.facing - south.facing) * share
    point.tint = south.tint + (north.tint - south.tint) * share
    point.patch = south.patch + (north.patch - south.patch) * share
    step = north.sample - south.sample
    point.sample = south.sample + (0.0 if abs(step) > _LEAP_M else step * share)


@routine
def shade_ground(strip: Strip, first_row: int, ground: Ground) -> None:
    """Fill a strip that starts at `first_row` of its tile."""
    image, left_px, top_px, px_per_m = strip
    pixel_m = 1 / px_per_m
    for row in range(image.shape[0]):
        north_m = TILE_M - (first_row + row + 0.5) * pixel_m
        j = int(north_m)
        for i in range(TILE_M + 1):
            _fill_between(ground.grid_row[i], ground.grid[j, i], ground.grid[j + 1, i], north_m - j)
        grain_row = np.uint32((top_px + row) & WRAP)
        at_sea = -(top_px + row) * pixel_m < ground.shore_y
        for column in range(image.shape[1]):
            east_m = (column + 0.5) * pixel_m
            i = int(east_m) & 63  # the mask tells the compiler that it is not negative
            west, east = ground.grid_row[i], ground.grid_row[i + 1]
            of_west, of_east = 1 - east_m + i, east_m - i
            edge_m = west.edge_m * of_west + east.edge_m * of_east
            clearance_m = west.clearance_m * of_west + east.clearance_m * of_east
            light = west.light * of_west + east.light * of_east

            grain_column = np.uint32((left_px + column) & WRAP)
            rough = ground.grains[_ROUGH, grain_row, grain_column]
            mottle = ground.grains[_MOTTLE, grain_row, grain_column]
            tint = _unit(0.5 + 0.2 * (west.tint * of_west + east.tint * of_east) + 0.1 * mottle)
            texel = _Texel(grain_row, grain_column, rough, mottle, tint)

            if clearance_m < -0.5 and edge_m > 0.5:  # beyond the barriers
                colour = _colour_of(ground.palette[WATER if at_sea else LAND], ground.grains, texel, 1.0)
                is_earth = not at_sea and ground.palette[LAND].grain != _PAVING
                if at_sea:
                    light = 1.0
                else:
                    patch = west.patch * of_west + east.patch * of_east
                    share = _unit((patch - 0.35 + 0.1 * rough + 0.12 * mottle) * 2)
                    if share > 0:
                        colour = _mix(colour, _colour_of(ground.palette[PATCHES], ground.grains, texel, 1.0), share)
            else:
                step = east.sample - west.sample
                sample = west.sample + (step * of_east if abs(step) < _LEAP_M else 0.0)
                off_line_m = west.off_line_m * of_west + east.off_line_m * of_east
                spot = _RoadSpot(sample, edge_m, off_line_m, _streak(ground.streaks, sample * 0.16, off_line_m * 7))
                here = ground.road[int(sample + 0.5) % len(ground.road)]
                is_earth = here.margin > _LAST_PAVED
                if here.surface <= _LAST_PAVED:
                    off_road = _unit(edge_m * px_per_m + 0.5)
                else:  # a frayed edge, with a low ridge of loose stuff along it
                    off_road = _unit((edge_m + 0.1 * (rough + mottle)) * 2.2 + 0.5)
                    ridge_m = edge_m + 0.07 * rough + 0.08 * mottle
                    light *= 1 - 0.15 * _hump((ridge_m + 0.3) * 1.8) + 0.07 * _hump((ridge_m - 0.4) * 2)
                colour = (0.0, 0.0, 0.0)
                if off_road < 1:
                    colour = _road_colour(ground, here, spot, texel, px_per_m)
                if off_road > 0:
                    colour = _mix(colour, _margin_colour(ground, here, spot, texel, clearance_m), off_road)
                if here.kerbed and -0.2 < edge_m < KERB_WIDTH_M + 0.4:
                    colour = _with_kerb(colour, spot, texel, off_road, px_per_m)

            if edge_m > 0.5 and is_earth:
                level = west.level * of_west + east.level * of_east
                steepness = west.steepness * of_west + east.steepness * of_east
                contour = _contour_light(level, steepness, west.facing, 0.16 * mottle + 0.07 * rough)
                light *= 1 + (contour - 1) * _unit(edge_m - 0.5)

            # Sunny slopes are warm and shaded ones cool.
            image[row, column, 0] = colour[0] * light
            image[row, column, 1] = colour[1] * (0.06 + 0.94 * light)
            image[row, column, 2] = colour[2] * (0.25 + 0.75 * light)
