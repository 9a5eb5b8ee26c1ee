"""Cars and their shadows, on the track and in menus."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from game.art.bodies import BODIES
from game.art.coachwork import MARGIN_M, Coachwork
from game.art.damage import LEVELS, Crumple
from game.art.light import shadow_offset
from game.art.stamp import ALPHA, packed, stamp
from game.art.view import View
from physics.car_file import Spec
from physics.specs import CarModel

_GROWTH_PER_M = 0.4  # a car in the air is drawn this share larger for each metre of height
_MAX_GROWTH = 1.35
_CRACKED_FROM_LEVEL = 2  # the level of damage at which the windscreen is broken
_HALVED_ABOVE_TEXELS_PER_PX = 2.3  # at any closer zoom, the half-size sprite would lose its dents
_SHADOW_HEIGHT_M = 0.85
_SHADOW_STEPS = 96  # shadow sprites in a full turn; a shadow is too soft to need more
_SHADOW_SIZES = 40  # steps of scale between nothing and the size at which a shadow was painted
_JUMP_EMPHASIS = 5.0
"""A jump's shadow falls this many times further than it should, since real jumps are too low to notice."""


class _CarLook(NamedTuple):
    """All that a car's picture depends on."""

    x: float
    y: float
    angle: float
    steer_rad: float
    braking: bool
    damage_level: int
    height_m: float
    px_per_m: float  # the view's zoom


class _CarPicture(NamedTuple):
    look: _CarLook
    image: pygame.Surface
    corner: tuple[int, int]  # in pixels from where the world's origin falls


_scaled_shadow = lru_cache(maxsize=256)(pygame.transform.smoothscale_by)


class CarArt:
    """Painted for one zoom, and drawn at a view's, or at `least_px_per_m` if that is closer.

    The `liveries` are painted at once, and any other when it is first drawn.
    """

    def __init__(
        self, model: CarModel, px_per_m: float, liveries: Iterable[int] = (0,), least_px_per_m: float = 0.0
    ) -> None:
        self.px_per_m = px_per_m = max(px_per_m, least_px_per_m)
        self._least_px_per_m = least_px_per_m
        self._coachwork = coachwork = Coachwork(model, px_per_m)
        self._spec = model.spec
        chassis = model.spec.chassis
        # A sprite's size, with the clear space round the body.
        self._length_m = chassis.length_m + 2 * MARGIN_M
        self._width_m = chassis.width_m + 2 * MARGIN_M
        self._diagonal_m = math.hypot(self._length_m, self._width_m)
        self._middle_ahead_m = chassis.middle_ahead_m
        self._new_bodies = {livery: coachwork.body(livery) for livery in liveries}
        # By livery and level of damage.
        self._bodies = {(livery, 0): _at_two_sizes(body) for livery, body in self._new_bodies.items()}
        self._wheel = packed(coachwork.wheel())
        lights = packed(coachwork.brake_lights())
        columns = lights.shape[1]
        self._brake_lights = lights[:, : columns // 4].copy()  # the rest is clear
        self._lights_behind_m = (columns - columns // 4) / 2 / coachwork.texels_per_m
        self._cracks = coachwork.cracks()
        self._crumples = [Crumple(self._cracks.shape[:2], level + 1) for level in range(len(LEVELS))]
        self._latest: dict[int, _CarPicture] = {}  # by livery; the panes of a split screen all show the same picture
        shadow = packed(coachwork.shadow())
        self._shadows = [self._turned(shadow, step * math.tau / _SHADOW_STEPS) for step in range(_SHADOW_STEPS)]

    def draw_shadow(
        self, surface: pygame.Surface, view: View, x: float, y: float, angle: float, height_m: float = 0.0
    ) -> None:
        dx, dy = shadow_offset(_SHADOW_HEIGHT_M + _JUMP_EMPHASIS * max(height_m, 0.0))
        if view.sees(x + dx, y + dy, self._diagonal_m):
            step = round(angle / math.tau * _SHADOW_STEPS) % _SHADOW_STEPS
            image, (middle_x, middle_y) = self._shadows[step]
            scale = round(self._zoom_in(view) / self.px_per_m * _SHADOW_SIZES) / _SHADOW_SIZES
            if scale != 1:
                image = _scaled_shadow(image, scale)
            across, down = self._middle(view, x + dx, y + dy, angle)
            corner = round(across - middle_x * scale), round(down - middle_y * scale)
            surface.blit(image, corner, special_flags=pygame.BLEND_PREMULTIPLIED)

    def draw(
        self,
        surface: pygame.Surface,
        view: View,
        livery: int,
        x: float,
        y: float,
        angle: float,
        *,
        steer_rad: float = 0.0,
        braking: bool = False,
        damage: float = 0.0,
        height_m: float = 0.0,
    ) -> None:
        """(x, y) is the centre of mass, and `height_m` is above the ground."""
        if not view.sees(x, y, self._diagonal_m):
            return
        level = bisect_right(LEVELS, damage)
        look = _CarLook(x, y, float(angle), steer_rad, braking, level, float(height_m), view.px_per_m)
        picture = self._latest.get(livery)
        if not picture or picture.look != look:
            picture = self._latest[livery] = self._paint(view, livery, look)
        corner = view.origin[0] + picture.corner[0], view.origin[1] + picture.corner[1]
        surface.blit(picture.image, corner, special_flags=pygame.BLEND_PREMULTIPLIED)

    def _zoom_in(self, view: View) -> float:
        return max(view.px_per_m, self._least_px_per_m)

    def _paint(self, view: View, livery: int, look: _CarLook) -> _CarPicture:
        zoom = self._zoom_in(view) * min(1 + _GROWTH_PER_M * max(look.height_m, 0.0), _MAX_GROWTH)
        texels_per_px = self._coachwork.texels_per_m / zoom
        canvas, image = self._blank(look.angle, zoom)
        across, down = self._middle(view, look.x, look.y, look.angle)
        left, top = math.floor(across) - image.width // 2, math.floor(down) - image.height // 2
        middle = float(across - left), float(down - top)

        _stamp_wheels(canvas, self._wheel, self._spec, middle, look.angle, look.steer_rad, zoom, texels_per_px)
        whole, halved = self._body(livery, look.damage_level)
        is_far = texels_per_px > _HALVED_ABOVE_TEXELS_PER_PX
        body, body_texels_per_px = (halved, texels_per_px / 2) if is_far else (whole, texels_per_px)
        # A turned sprite is read out of order, which is three times as slow unless a copy has just put it in the cache.
        stamp(canvas, body.copy(), *middle, look.angle, body_texels_per_px)
        if look.braking:
            behind_px = self._lights_behind_m * zoom
            tail = middle[0] - behind_px * math.cos(look.angle), middle[1] + behind_px * math.sin(look.angle)
            stamp(canvas, self._brake_lights, *tail, look.angle, texels_per_px)
        return _CarPicture(look, image, (left - view.origin[0], top - view.origin[1]))

    def _blank(self, angle: float, zoom: float) -> tuple[np.ndarray, pygame.Surface]:
        """A clear picture with room for a turned car, as an array and as a surface that share their memory."""
        cos, sin = abs(math.cos(angle)) * zoom, abs(math.sin(angle)) * zoom
        width = int(self._length_m * cos + self._width_m * sin) + 4
        height = int(self._length_m * sin + self._width_m * cos) + 4
        canvas = np.zeros((height, width, 4), np.uint8)
        return canvas, pygame.image.frombuffer(canvas.data, (width, height), "BGRA")

    def _body(self, livery: int, level: int) -> tuple[np.ndarray, np.ndarray]:
        if (livery, level) not in self._bodies:
            if livery not in self._new_bodies:
                self._new_bodies[livery] = self._coachwork.body(livery)
            body = self._new_bodies[livery].copy()
            if level >= _CRACKED_FROM_LEVEL:
                body[..., :ALPHA] += self._cracks[..., :ALPHA] - body[..., :ALPHA] * self._cracks[..., ALPHA, None]
            self._bodies[livery, level] = _at_two_sizes(self._crumples[level - 1].applied(body) if level else body)
        return self._bodies[livery, level]

    def _turned(self, sprite: np.ndarray, angle: float) -> tuple[pygame.Surface, tuple[float, float]]:
        """A cropped premultiplied image of a sprite, and where its middle is."""
        canvas, image = self._blank(angle, self.px_per_m)
        x, y = image.get_rect().center
        stamp(canvas, sprite, float(x), float(y), angle, self._coachwork.texels_per_m / self.px_per_m)
        crop = image.get_bounding_rect()
        return image.subsurface(crop).copy(), (x - crop.x, y - crop.y)

    def _middle(self, view: View, x: float, y: float, angle: float) -> tuple[float, float]:
        """The pixel at the middle of the body, from the centre of mass."""
        return view.to_screen(x + self._middle_ahead_m * math.cos(angle), y + self._middle_ahead_m * math.sin(angle))


def _at_two_sizes(sprite: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Packed whole, and at half the size, which from far off is smoother and quicker to draw."""
    even = sprite[: len(sprite) // 2 * 2, : sprite.shape[1] // 2 * 2]
    return packed(sprite), packed((even[::2, ::2] + even[::2, 1::2] + even[1::2, ::2] + even[1::2, 1::2]) / 4)


def _stamp_wheels(
    canvas: np.ndarray,
    wheel: np.ndarray,
    spec: Spec,
    middle: tuple[float, float],
    angle: float,
    steer_rad: float,
    zoom: float,
    texels_per_px: float,
) -> None:
    chassis = spec.chassis
    cos, sin = math.cos(angle) * zoom, math.sin(angle) * zoom
    for axle, turn in ((1, float(steer_rad)), (-1, 0.0)):
        for side in (-1, 1):
            ahead = axle * chassis.wheelbase_m / 2
            left = side * (chassis.width_m / 2 - BODIES[spec.body].wheel_inset_m)
            x, y = middle[0] + ahead * cos - left * sin, middle[1] - ahead * sin - left * cos
            stamp(canvas, wheel, x, y, angle + turn, texels_per_px)


@lru_cache(maxsize=6)
def _portrait_coachwork(model: CarModel, px_per_m: float) -> Coachwork:
    return Coachwork(model, px_per_m)


def portrait(model: CarModel, livery: int, length_px: int) -> pygame.Surface:
    """A car on a transparent surface `length_px` wide, nose to the right."""
    chassis = model.spec.chassis
    zoom = length_px / (chassis.length_m + 0.1)
    coachwork = _portrait_coachwork(model, zoom)
    width_px = math.ceil((chassis.width_m + 0.4) * zoom)
    canvas = np.zeros((width_px, length_px, 4), np.uint8)
    middle = length_px / 2, width_px / 2
    texels_per_px = coachwork.texels_per_m / zoom
    _stamp_wheels(canvas, packed(coachwork.wheel()), model.spec, middle, 0.0, 0.2, zoom, texels_per_px)
    stamp(canvas, packed(coachwork.body(livery)), *middle, 0.0, texels_per_px)
    # Menus blit plain alpha, so undo the premultiplication.
    canvas[..., :3] = np.minimum(canvas[..., :3] * (np.float32(255) / np.maximum(canvas[..., 3:], 1)), 255)
    return pygame.image.frombytes(canvas.tobytes(), (length_px, width_px), "BGRA")
