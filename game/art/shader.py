"""The per-pixel colour of the bare ground: road, kerbs, margins and land."""

import math

import numpy as np

from game.art.fields import BLEND_M, CLEARANCE, EDGE, FIELD_COUNT, LANE, LEDGE, LEDGE_LIGHT, LIGHT, PATCH, SAMPLE, TINT
from game.art.textures import SIZE, WRAP, Grain, broad_noise
from game.art.themes import LAND, PATCHES, WATER
from physics.jit import Record, clamp, inline, kernel
from tracks.ground import KERB_WIDTH_M, TILE_M
from tracks.surfaces import Surface

Rgb = tuple[float, float, float]

_LAST_PAVED, _GRASS = int(Surface.DUSTY_TARMAC), int(Surface.GRASS)
_ROCK, _ROUGH, _MOTTLE = int(Surface.ROCK), int(Grain.ROUGH), int(Grain.MOTTLE)
_PAINT, _KERB_RED = (236.0, 236.0, 230.0), (208.0, 48.0, 44.0)
_KERB_STRIPE_M = 1.6
_LEAP_M = 8.0
"""Neighbouring cells further apart than this along the lap belong to different stretches of road."""

STREAKS = np.ascontiguousarray(broad_noise()[0] - np.roll(broad_noise()[0], 3, 1)) * np.float32(1.6)


@inline
def _mix(a: Rgb, b: Rgb, share: float) -> Rgb:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


@inline
def _lit(colour: Rgb, gain: float) -> Rgb:
    return colour[0] * gain, colour[1] * gain, colour[2] * gain


@inline
def _unit(value: float) -> float:
    return clamp(value, 0.0, 1.0)


@inline
def _hump(value: float) -> float:
    """1 at zero, falling smoothly to 0 at ±1."""
    rest = _unit(1 - value * value)
    return rest * rest


@inline
def _material(material: Record, tint: float, grains: np.ndarray, v: np.uint32, u: np.uint32, grainy: float) -> Rgb:
    dark, light = material.dark, material.light
    colour = _mix((dark[0], dark[1], dark[2]), (light[0], light[1], light[2]), tint)
    return _lit(colour, 1 + grainy * material.contrast * grains[material.grain, v, u])


@inline
def _streak(streaks: np.ndarray, along: float, across: float) -> float:
    """Noise stretched along the road."""
    along, across = along + 64 * SIZE, across + 64 * SIZE
    i, j = int(along), int(across)
    s, t = along - i, across - j
    i, j, k, m = i & WRAP, j & WRAP, (i + 1) & WRAP, (j + 1) & WRAP
    return (streaks[i, j] * (1 - t) + streaks[i, m] * t) * (1 - s) + (streaks[k, j] * (1 - t) + streaks[k, m] * t) * s


@inline
def _blend(past_m: float, side: float, noise_m: float) -> float:
    """How much of the surface across a change shows, `past_m` beyond the change, on its `side` (-1 before it)."""
    reach = _unit((BLEND_M - abs(past_m)) * 0.5)
    return _unit(0.5 - side * (past_m + noise_m) * 0.2) * reach


@inline
def _ledge_light(level: float, facing: float, rough: float) -> float:
    """Terraced rock: a craggy face, lit or shaded by the way it looks, then a flat top."""
    if level < 0.5:
        return 1.0
    part = (level - 0.5) % 1.0
    face = _unit(part * 60) * _unit((0.22 - part) * 90)
    crags = _unit(rough * 3 + 0.5) - 0.5 + 0.5 * (abs(part * 13 % 1.0 - 0.5) - 0.25)
    foot = _unit((part - 1 - 0.26 * facing) * 40) if level > 1 else 0.0
    cast = _unit(-facing * 3) * (foot + _unit(1 - part * 60))
    rim = _hump((part - 0.24) * 36)
    tread = (1 - face) * (0.03 - 0.09 * part) if level > 0.6 else 0.0
    wall = face * (0.11 * facing - 0.36 + 0.17 * crags + 0.7 * part)
    return 1 + wall + tread - 0.24 * cast + 0.16 * rim - 0.14 * _hump(part * 30)


@kernel
def shade_ground(
    strip: np.ndarray,
    first_row: int,
    left_px: int,
    top_px: int,
    fields: np.ndarray,
    row_fields: np.ndarray,
    road: np.ndarray,
    palette: np.ndarray,
    grains: np.ndarray,
    streaks: np.ndarray,
    shore_y: float,
) -> None:
    """Fill `strip`, which is some rows of the tile whose corner is world pixel (left_px, top_px)."""
    px_per_m = strip.shape[1] / TILE_M
    pixel_m = 1 / px_per_m
    samples = len(road)
    for row in range(strip.shape[0]):
        north = TILE_M - (first_row + row + 0.5) * pixel_m
        j = int(north)
        for i in range(TILE_M + 1):
            for f in range(FIELD_COUNT):
                row_fields[i, f] = fields[j, i, f] + (fields[j + 1, i, f] - fields[j, i, f]) * (north - j)
            if abs(fields[j + 1, i, SAMPLE] - fields[j, i, SAMPLE]) > _LEAP_M:
                row_fields[i, SAMPLE] = fields[j, i, SAMPLE]
        v = np.uint32((top_px + first_row + row) & WRAP)
        at_sea = -(top_px + first_row + row) * pixel_m < shore_y
        for column in range(strip.shape[1]):
            east = (column + 0.5) * pixel_m
            i = int(east) & 63  # the mask tells the compiler that it is not negative
            t, s = east - i, 1 - east + i
            u = np.uint32((left_px + column) & WRAP)
            edge = row_fields[i, EDGE] * s + row_fields[i + 1, EDGE] * t
            clearance = row_fields[i, CLEARANCE] * s + row_fields[i + 1, CLEARANCE] * t
            light = row_fields[i, LIGHT] * s + row_fields[i + 1, LIGHT] * t
            rough, mottle = grains[_ROUGH, v, u], grains[_MOTTLE, v, u]
            tint = _unit(0.5 + 0.2 * (row_fields[i, TINT] * s + row_fields[i + 1, TINT] * t) + 0.1 * mottle)

            if clearance < -0.5 and edge > 0.5:
                patch = row_fields[i, PATCH] * s + row_fields[i + 1, PATCH] * t
                colour = _material(palette[WATER if at_sea else LAND], tint, grains, v, u, 1.0)
                share = _unit((patch - 0.35 + 0.1 * rough + 0.12 * mottle) * 2)
                if share > 0 and not at_sea:
                    colour = _mix(colour, _material(palette[PATCHES], tint, grains, v, u, 1.0), share)
                level = row_fields[i, LEDGE] * s + row_fields[i + 1, LEDGE] * t + 0.022 * mottle
                facing = row_fields[i, LEDGE_LIGHT] * s + row_fields[i + 1, LEDGE_LIGHT] * t
                light *= _ledge_light(level + 0.008 * rough, facing, rough)
                if at_sea:
                    light = 1.0
            else:
                step = row_fields[i + 1, SAMPLE] - row_fields[i, SAMPLE]
                sample = row_fields[i, SAMPLE] + (step * t if abs(step) < _LEAP_M else 0.0)
                lane = row_fields[i, LANE] * s + row_fields[i + 1, LANE] * t
                streak = _streak(streaks, sample * 0.16, lane * 7)
                here = road[int(sample + 0.5) % samples]
                paved = here.surface <= _LAST_PAVED
                fray = 0.1 * (rough + mottle)
                outside = _unit(edge * px_per_m + 0.5 if paved else (edge + fray) * 2.2 + 0.5)

                colour = (0.0, 0.0, 0.0)
                if outside < 1:
                    colour = _material(palette[here.surface], tint, grains, v, u, 0.75)
                    gain = 1.0
                    worn = _hump(lane / 2.6) * here.wear
                    if paved:
                        tracks = _hump((abs(lane) - 0.8) * 1.8) * here.wear
                        gain += 0.014 * streak - worn * (0.15 + 0.05 * streak) - 0.06 * tracks
                        dust = _unit((edge + 1.5 + 0.3 * mottle) * 0.7)
                        colour = _mix(colour, (150.0, 142.0, 126.0), 0.14 * dust * dust)
                        line = _unit((0.13 - abs(edge + 0.3)) * px_per_m + 0.5)
                        colour = _mix(colour, _PAINT, line * (0.86 + 0.04 * rough))
                    else:
                        soft = 0.4 if here.surface == _ROCK else 1.0
                        ruts = _hump((abs(lane + 0.06 * mottle) - 0.85) * 2.2) * (0.09 + 0.02 * mottle)
                        # Each wheel that passed has left a thin groove, with a pale ridge beside it.
                        groove = _streak(streaks, sample * 0.3 + 200, lane * 19) + 0.22 * rough
                        grooves = 0.07 * _unit(groove * 2.5 - 1.2) - 0.1 * _unit(-groove * 2.5 - 1.0)
                        gain += soft * (0.035 * streak - 1.1 * ruts - 0.03 + grooves) - 0.1 * worn
                    if not paved and here.surface == here.margin:
                        gain -= 0.14  # packed down, which is all that tells it from the margin
                    if here.other_surface != here.surface:
                        # Tyres drag one surface into the next, in streaks.
                        apart = (sample - here.surface_change + samples / 2) % samples - samples / 2
                        share = _blend(apart, here.surface_side, 1.3 * streak + 0.35 * rough)
                        colour = _mix(colour, _material(palette[here.other_surface], tint, grains, v, u, 0.75), share)
                    colour = _lit(colour, gain)
                if outside > 0:
                    verge = _material(palette[here.margin], tint, grains, v, u, 1.0)
                    if here.other_margin != here.margin:
                        apart = (sample - here.margin_change + samples / 2) % samples - samples / 2
                        share = _blend(apart, here.margin_side, 0.8 * mottle + 0.5 * rough)
                        verge = _mix(verge, _material(palette[here.other_margin], tint, grains, v, u, 1.0), share)
                    if here.margin == _GRASS and paved:
                        verge = _lit(verge, 1 + clamp((abs(sample / 12 % 1.0 - 0.5) - 0.25) * 2, -0.04, 0.04))
                    if here.margin == _GRASS:
                        bare = _unit(1 - (edge + 0.22 * mottle + 0.12 * rough) * 1.1)
                        verge = _mix(verge, (140.0, 122.0, 80.0), 0.65 * bare)
                    verge = _lit(verge, 0.88 + 0.12 * _unit(clearance * 0.8))
                    colour = _mix(colour, verge, outside)
                if not paved:
                    # Loose stuff thrown off the road lies in a low ridge along it.
                    ridge = edge + 0.07 * rough + 0.08 * mottle
                    light *= 1 - 0.15 * _hump((ridge + 0.3) * 1.8) + 0.07 * _hump((ridge - 0.4) * 2)
                if here.kerbed and -0.2 < edge < KERB_WIDTH_M + 0.4:
                    wave = abs(sample / (2 * _KERB_STRIPE_M) % 1.0 - 0.5) - 0.25
                    kerb = _mix(_PAINT, _KERB_RED, _unit(wave * 2 * _KERB_STRIPE_M * px_per_m + 0.5))
                    kerb = _lit(kerb, 0.86 + 0.14 * math.sqrt(_unit(edge * 2)) + 0.015 * rough)
                    colour = _lit(colour, 1 - 0.25 * _hump((edge - KERB_WIDTH_M) * 4))
                    colour = _mix(colour, kerb, outside * _unit((KERB_WIDTH_M - edge) * px_per_m + 0.5))

            # Sunny slopes are warm and shaded ones cool.
            strip[row, column, 0] = colour[0] * light
            strip[row, column, 1] = colour[1] * (0.06 + 0.94 * light)
            strip[row, column, 2] = colour[2] * (0.25 + 0.75 * light)
