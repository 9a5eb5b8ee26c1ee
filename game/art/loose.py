"""Pictures of the things that lie loose on a track: cones, tyres, bits of bodywork, lumps of snow and scrapes.

They are larger than life, so that they can be made out at speed. The bare numbers are sizes in metres.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from random import Random
from typing import NamedTuple

import pygame

from game.art.light import SUN_X, SUN_Y, Colour, shadow_offset, tint_of, toned
from game.art.view import View

OUTLINES = 6
"""How many different shapes a bit, a lump or a scrape can have."""
_DRAWN_PX_PER_M = 96
_ZOOM_STEP = 1.08
_TURNS = 36  # sprites in a full turn
_GROWTH_PER_M = 0.2  # a thing in the air is drawn this share larger for each metre of height
_SHADOW = (10, 14, 30, 84)
_DAYLIGHT = (255, 255, 255)
_ORANGE, _BAND, _RUBBER = (255, 104, 20), (250, 250, 246), (24, 25, 30)
_TO_SUN = complex(SUN_X, SUN_Y)


class LooseKind(IntEnum):
    """A kind of loose thing. Each kind is drawn on top of the kinds before it."""

    SCRAPE = 0
    GAP = 1  # a stack of tyres that has lost its top one
    BIT = 2
    SNOW = 3
    TYRE = 4
    FALLEN_CONE = 5
    CONE = 6


class Look(NamedTuple):
    kind: LooseKind
    colour: Colour = (0, 0, 0)
    outline: int = 0


class Shown(NamedTuple):
    """A thing, and where it is."""

    look: Look
    x: float
    y: float
    angle: float = 0.0
    height_m: float = 0.0


class _Sheet:
    """A clear picture to draw on in metres from its middle, with places as complex numbers."""

    def __init__(self, length_m: float, width_m: float) -> None:
        self.image = pygame.Surface((length_m * _DRAWN_PX_PER_M, width_m * _DRAWN_PX_PER_M), pygame.SRCALPHA)

    def disc(self, colour: Sequence[float], middle: complex, radius_m: float) -> None:
        pygame.draw.circle(self.image, list(map(round, colour)), self._pixel(middle), radius_m * _DRAWN_PX_PER_M)

    def polygon(self, colour: Sequence[float], corners: Iterable[complex]) -> None:
        pygame.draw.polygon(self.image, list(map(round, colour)), [self._pixel(corner) for corner in corners])

    def _pixel(self, place: complex) -> tuple[float, float]:
        width, height = self.image.size
        return width / 2 + place.real * _DRAWN_PX_PER_M, height / 2 - place.imag * _DRAWN_PX_PER_M


def _cone(look: Look) -> _Sheet:
    sheet = _Sheet(2.2, 2.2)
    sheet.polygon(_SHADOW, (0.3j * _TO_SUN, -0.3j * _TO_SUN, -1.15 * _TO_SUN))
    for colour, radius_m in ((toned(_ORANGE, 0.4), 0.62), (toned(_ORANGE, 0.82), 0.54)):
        sheet.polygon(colour, (cmath.rect(radius_m, (corner + 0.5) * math.pi / 2) for corner in range(4)))
    for colour, radius_m in ((_ORANGE, 0.36), (_BAND, 0.25), (_ORANGE, 0.14)):
        sheet.disc(toned(colour, 0.74), 0, radius_m)
        sheet.disc(toned(colour, 1.08), 0.03 * _TO_SUN, radius_m - 0.03)
    return sheet


def _fallen_cone(look: Look) -> _Sheet:
    sheet = _Sheet(1.3, 1.0)
    for colour, start_m, end_m in ((_ORANGE, -0.45, 0.6), (_BAND, -0.1, 0.22)):
        start, end = (complex(x, 0.2 - 0.24 * x) for x in (start_m, end_m))
        sheet.polygon(colour, (start, end, end.conjugate(), start.conjugate()))
        sheet.polygon(toned(colour, 0.76), (start, end, end - 0.5j * end.imag, start - 0.5j * start.imag))
    sheet.polygon(toned(_ORANGE, 0.62), (-0.58 + 0.44j, -0.42 + 0.44j, -0.42 - 0.44j, -0.58 - 0.44j))
    return sheet


def _tyre(look: Look) -> _Sheet:
    sheet = _Sheet(1.2, 1.2)
    sheet.disc(_RUBBER, 0, 0.53)
    for gain, radius_m in ((0.74, 0.47), (1.05, 0.41), (0.8, 0.27)):
        sheet.disc(toned(look.colour, gain), 0, radius_m)
    sheet.disc(_RUBBER, 0, 0.22)
    sheet.disc((0, 0, 0, 0), 0, 0.17)
    return sheet


def _gap(look: Look) -> _Sheet:
    sheet = _Sheet(1.2, 1.2)
    for gain, radius_m in ((0.8, 0.52), (1.6, 0.4), (0.5, 0.22)):
        sheet.disc(toned(_RUBBER, gain), 0, radius_m)
    return sheet


def _bit(look: Look) -> _Sheet:
    """A jagged piece with a crease across it. The first outline is a whole panel, and the rest grow smaller."""
    rng = Random(look.outline)
    length_m = 0.62 * 0.82**look.outline
    corners = [cmath.rect(rng.uniform(0.7, 1), (i + rng.uniform(-0.3, 0.3)) * math.tau / 5) for i in range(5)]
    corners = [complex(corner.real * length_m, corner.imag * (0.1 + 0.36 * length_m)) for corner in corners]
    sheet = _Sheet(2 * length_m + 0.2, 0.8)
    sheet.polygon(toned(look.colour, 0.4), (corner + 0.04 * corner / abs(corner) for corner in corners))
    sheet.polygon(look.colour, corners)
    sheet.polygon(toned(look.colour, 0.7), corners[2:])
    return sheet


def _snow(look: Look) -> _Sheet:
    rng = Random(look.outline)
    radius_m = 0.3 * 0.85**look.outline
    lobes = [cmath.rect(0.6 * radius_m, rng.uniform(0, math.tau)) for _ in range(3)]
    sheet = _Sheet(1.1, 1.1)
    for colour, share in (((168, 186, 214), 1.0), ((250, 252, 255), 0.82)):
        for lobe in lobes:
            sheet.disc(colour, lobe, share * radius_m)
    return sheet


def _scrape(look: Look) -> _Sheet:
    """Slivers of rubber, of paint and of bare metal, along x."""
    rng = Random(look.outline)
    sheet = _Sheet(3.2, 0.7)
    layers = ((*_RUBBER, 170), 0.15), ((*look.colour, 235), 0.07), ((236, 238, 240, 220), 0.025)
    for colour, half_width_m in layers:
        for _ in range(3):
            middle = complex(rng.uniform(-0.5, 0.5), rng.uniform(-0.18, 0.18))
            half_length_m = rng.uniform(0.6, 1.1)
            reaches = half_length_m, 1j * half_width_m, -half_length_m, -1j * half_width_m
            sheet.polygon(colour, (middle + reach for reach in reaches))
    return sheet


_PICTURES: dict[LooseKind, tuple[Callable[[Look], _Sheet], float]] = {
    LooseKind.SCRAPE: (_scrape, 0.0),
    LooseKind.GAP: (_gap, 0.0),
    LooseKind.BIT: (_bit, 0.15),
    LooseKind.SNOW: (_snow, 0.2),
    LooseKind.TYRE: (_tyre, 0.3),
    LooseKind.FALLEN_CONE: (_fallen_cone, 0.3),
    LooseKind.CONE: (_cone, 0.0),
}
"""How each kind is drawn, and the thickness in metres that sets its shadow. A cone's picture has its own shadow."""


def draw_loose(surface: pygame.Surface, view: View, things: Iterable[Shown], light: Colour | None = None) -> None:
    """`light` has a gain for each of red, green and blue, for things that are drawn after the ground is lit."""
    left, top = view.origin
    zoom = view.px_per_m
    tint = tint_of(light) if light else _DAYLIGHT
    shadows, sprites = [], []
    for look, x, y, angle, height_m in things:
        zoom_step = round(math.log(zoom * (1 + _GROWTH_PER_M * height_m), _ZOOM_STEP))
        turn = round(angle / math.tau * _TURNS) % _TURNS
        sprite = _sprite(look, zoom_step, turn, tint)
        across, down = left + x * zoom - sprite.width / 2, top - y * zoom - sprite.height / 2
        sprites.append((sprite, (across, down)))
        if thickness_m := _PICTURES[look.kind][1]:
            dx, dy = shadow_offset(thickness_m + height_m)
            shadows.append((_sprite(look, zoom_step, turn, _SHADOW), (across + dx * zoom, down - dy * zoom)))
    surface.fblits(shadows + sprites)


@lru_cache(maxsize=256)
def _picture(look: Look) -> pygame.Surface:
    draw, _ = _PICTURES[look.kind]
    return draw(look).image


@lru_cache(maxsize=512)
def _at_twice_the_size(look: Look, zoom_step: int) -> pygame.Surface:
    """Turning is smooth only from a picture that is not much larger than the result."""
    picture = _picture(look)
    scale = 2 * _ZOOM_STEP**zoom_step / _DRAWN_PX_PER_M
    return pygame.transform.smoothscale(picture, [max(round(side * scale), 2) for side in picture.size])


@lru_cache(maxsize=1500)
def _sprite(look: Look, zoom_step: int, turn: int, tint: tuple[int, ...]) -> pygame.Surface:
    sprite = pygame.transform.rotozoom(_at_twice_the_size(look, zoom_step), turn * 360 / _TURNS, 0.5)
    sprite.fill(tint, special_flags=pygame.BLEND_RGBA_MULT)
    return sprite
