"""Draws a car's sprites from its body's plan, large, and scales them down."""

from random import Random

import numpy as np
import pygame
from scipy.ndimage import distance_transform_edt, gaussian_filter

from game.art.bodies import BODIES, PATTERNS, Points, mirrored
from game.art.lettering import glyphs
from game.art.stamp import ALPHA, CHANNELS, GLOSS, NORMAL_X, NORMAL_Y
from game.liveries import PLAYER_PATTERNS, Livery, scheme_of
from physics.specs import CarModel

MARGIN_M = 0.3
"""The clear space round the body in a sprite, for its mirrors, shadow and glow."""
_MAX_PX_PER_M = 300.0
_GLASS = (30, 48, 70)
_TRIM = (26, 27, 32)
_MIRROR = ((0.03, -0.2), (0.01, 0.04), (-0.02, 0.1), (-0.045, 0.09), (-0.03, -0.2))
_SEAM = (0, 0, 0, 80)
_CLEAR = (0, 0, 0, 0)  # erases details, so that the paint shows


class Coachwork:
    """Sprites of one model for `stamp`, nose to the right. They are drawn at twice their size, and halved."""

    def __init__(self, model: CarModel, px_per_m: float) -> None:
        chassis = model.spec.chassis
        self._body = BODIES[model.spec.body]
        self._tyre_radius_m = model.spec.tyres.radius_m
        self._zoom = min(4 * px_per_m, _MAX_PX_PER_M)
        self.texels_per_m = self._zoom / 2
        self._px_per_plan_unit = np.array([chassis.length_m, -chassis.width_m * 0.97]) / 2 * self._zoom
        self._size = (
            2 * round((chassis.length_m + 2 * MARGIN_M) * self.texels_per_m),
            2 * round((chassis.width_m + 2 * MARGIN_M) * self.texels_per_m),
        )
        self._outline = self._canvas()
        self._fill(self._outline, "white", mirrored(self._body.outline))
        self._solid = self._cover(self._outline)
        self._details = self._draw_details()
        self._relief, self._ambient = self._mould()

    def body(self, livery: int) -> np.ndarray:
        scheme = scheme_of(livery)
        body = self._body
        paint = self._canvas()
        paint.fill(scheme.colour)
        for stripe in PATTERNS[scheme.pattern]:
            self._fill(paint, scheme.trim, stripe)
        paint.blit(self._outline, special_flags=pygame.BLEND_RGBA_MULT)
        mirror = tuple((body.mirror_x + x, body.mirror_y + y) for x, y in _MIRROR)
        self._fill_both_sides(paint, scheme.colour, mirror)
        paint.blit(self._details)
        if body.wing_painted:
            self._fill(paint, pygame.Color(scheme.colour).lerp("black", 0.22), mirrored(body.wing))
        self._draw_number(paint, scheme)
        sprite = self._sprite(paint)
        sprite[..., :ALPHA] *= self._ambient[..., None]
        sprite[..., NORMAL_X:] = self._relief
        return sprite

    def wheel(self) -> np.ndarray:
        length = 2 * round(self._tyre_radius_m * 1.05 * self._zoom)
        width = 2 * round(self._body.tyre_width_m / 2 * self._zoom)
        image = pygame.Surface((length + 8, width + 8), pygame.SRCALPHA)
        pygame.draw.rect(image, (22, 22, 26), (4, 4, length, width), border_radius=width // 3)
        pygame.draw.rect(image, (50, 51, 57), (4 + length // 4, 5, length // 2, width - 2), border_radius=width // 4)
        return self._sprite(image)

    def shadow(self) -> np.ndarray:
        sprite = np.zeros((*self._solid.shape, CHANNELS), np.float32)
        sprite[..., ALPHA] = 0.46 * np.minimum(1.3 * gaussian_filter(self._solid, 0.1 * self.texels_per_m), 1)
        sprite[..., :ALPHA] = sprite[..., ALPHA, None] * (6, 10, 28)
        return sprite

    def brake_lights(self) -> np.ndarray:
        image = self._canvas()
        self._fill_both_sides(image, "white", self._body.tail_light)
        lamps = self._cover(image)
        glow = np.minimum(2.4 * gaussian_filter(lamps, 0.13 * self.texels_per_m), 0.9)
        sprite = np.zeros((*lamps.shape, CHANNELS), np.float32)
        sprite[..., ALPHA] = np.maximum(0.8 * glow, lamps)
        sprite[..., :ALPHA] = np.maximum(glow, lamps)[..., None] * (255, 24, 16) + lamps[..., None] * (0, 90, 70)
        return sprite

    def cracks(self) -> np.ndarray:
        """A broken windscreen, to lay over any livery."""
        rng = Random(1)
        image = self._canvas()
        x = (self._body.glass[0][0] + self._body.roof[0][0]) / 2
        for _ in range(9):
            end = (x + rng.uniform(-0.11, 0.09), 0.2 + rng.uniform(-0.55, 0.4))
            self._line(image, (214, 228, 238, 210), ((x, 0.2), end), 0.025)
        return self._sprite(image)

    def _draw_details(self) -> pygame.Surface:
        """Draw the parts that are the same in every livery."""
        image = self._canvas()
        self._draw_seams(image)
        self._draw_windows(image)
        for vent in self._body.vents:
            self._fill_both_sides(image, _TRIM, vent)
        self._draw_lamps(image)
        image.blit(self._outline, special_flags=pygame.BLEND_RGBA_MULT)
        self._draw_wing(image)  # it may overhang the body
        for colour, fitting in self._body.fittings:
            self._fill_both_sides(image, colour, fitting)
        return image

    def _draw_seams(self, image: pygame.Surface) -> None:
        """Seams round the bonnet, and at both ends of the doors."""
        body = self._body
        self._line(image, _SEAM, (*reversed(body.bonnet), *((x, -y) for x, y in body.bonnet)), 0.018)
        for x in (body.mirror_x + 0.04, body.mirror_x - 0.5):
            self._fill_both_sides(image, _SEAM, ((x, 0.7), (x, 1), (x - 0.006, 1), (x - 0.006, 0.7)))

    def _draw_windows(self, image: pygame.Surface) -> None:
        """A cabin of glass with two reflections on its windscreen, less the roof and pillars."""
        body = self._body
        self._fill(image, _GLASS, mirrored(body.glass))
        front, back = body.glass[0][0] - 0.05, body.roof[0][0]
        self._fill(image, (78, 112, 146), ((front, 0.36), (front, 0.02), (back, -0.2), (back, 0.2)))
        self._fill(image, (56, 84, 114), ((front, -0.08), (front, -0.18), (back, -0.38), (back, -0.29)))
        self._fill(image, _CLEAR, mirrored(body.roof))
        for pillar in body.pillars:
            self._fill_both_sides(image, _CLEAR, pillar)

    def _draw_lamps(self, image: pygame.Surface) -> None:
        body = self._body
        self._fill_both_sides(image, (236, 244, 252), body.headlight)
        for side in (-1, 1):
            rim = tuple((x, side * y) for x, y in body.headlight)
            self._line(image, (30, 34, 44, 200), (*rim, rim[0]), 0.02)
        self._fill_both_sides(image, (150, 16, 22), body.tail_light)

    def _draw_wing(self, image: pygame.Surface) -> None:
        wing = self._body.wing
        self._fill(image, (36, 38, 44), mirrored(wing))
        highlight_x = wing[0][0] - 0.02
        self._line(image, (110, 114, 124), ((highlight_x, -0.62), (highlight_x, 0.62)), 0.02)
        if self._body.wing_painted:
            self._fill(image, _CLEAR, mirrored(wing))

    def _mould(self) -> tuple[np.ndarray, np.ndarray]:
        """The normals and gloss of the panels, and how much of the sky each texel sees."""
        body = self._body
        texels_per_m = self.texels_per_m

        def swell(outline: Points, reach_m: float) -> np.ndarray:
            """0 at an outline, rising towards 1 over about `reach_m` inside it."""
            image = self._canvas()
            self._fill(image, "white", mirrored(outline))
            inside = distance_transform_edt(self._cover(image) > 0.5) / texels_per_m
            return 1 - np.exp(-inside / reach_m)

        shell = swell(body.outline, 0.17)
        height = 0.26 * shell + 0.2 * swell(body.glass, 0.22) + 0.035 * swell(body.roof, 0.3)
        height += 0.022 * swell(body.bonnet, 0.1)
        down, right = np.gradient(gaussian_filter(height, 0.03 * texels_per_m + 0.3) * texels_per_m)
        length = np.sqrt(1 + down**2 + right**2)
        relief = np.zeros((*height.shape, CHANNELS))
        relief[..., NORMAL_X] = -right / length
        relief[..., NORMAL_Y] = down / length
        relief[..., GLOSS] = self._solid
        ambient = 0.6 + 0.4 * np.minimum(shell * 1.9, 1)
        return relief[..., NORMAL_X:], ambient

    def _draw_number(self, image: pygame.Surface, scheme: Livery) -> None:
        """A player's number is on the car's own colour, and any other car's is on white."""
        colour = scheme.colour
        plate = colour if scheme.pattern in PLAYER_PATTERNS else (246, 246, 242)
        roof_front, roof_back = self._body.roof[0][0], self._body.roof[-1][0]
        x = (roof_front + roof_back) / 2 if self._body.plate_x is None else self._body.plate_x
        (middle,) = self._pixels(np.array([(x, 0.0)]))
        radius = self._body.plate_radius_m * self._zoom
        pygame.draw.circle(image, colour, middle, radius * 1.1)
        pygame.draw.circle(image, plate, middle, radius)
        digits = glyphs(str(scheme.number))
        scale = min(1.45 * radius / digits.get_height(), 1.6 * radius / digits.get_width())
        size = max(round(digits.get_width() * scale), 1), max(round(digits.get_height() * scale), 1)
        digits = pygame.transform.smoothscale(digits, size)
        digits.fill(_TRIM, special_flags=pygame.BLEND_RGB_MULT)
        image.blit(digits, digits.get_rect(center=middle))

    def _canvas(self) -> pygame.Surface:
        return pygame.Surface(self._size, pygame.SRCALPHA)

    def _pixels(self, points: Points | np.ndarray) -> list[list[float]]:
        return (np.array(points) * self._px_per_plan_unit + np.array(self._size) / 2).tolist()

    def _fill(self, image: pygame.Surface, colour: pygame.typing.ColorLike, points: Points | np.ndarray) -> None:
        pygame.draw.polygon(image, colour, self._pixels(points))

    def _fill_both_sides(self, image: pygame.Surface, colour: pygame.typing.ColorLike, points: Points) -> None:
        for side in (-1, 1):
            self._fill(image, colour, np.array(points) * (1, side))

    def _line(self, image: pygame.Surface, colour: pygame.typing.ColorLike, points: Points, width_m: float) -> None:
        pygame.draw.lines(image, colour, False, self._pixels(points), max(round(width_m * self._zoom), 1))

    def _cover(self, image: pygame.Surface) -> np.ndarray:
        """The share of each texel that a drawing covers."""
        return pygame.surfarray.array_alpha(pygame.transform.smoothscale_by(image, 0.5)).T / np.float32(255)

    def _sprite(self, image: pygame.Surface) -> np.ndarray:
        small = pygame.transform.smoothscale_by(image.premul_alpha(), 0.5)
        sprite = np.zeros((small.get_height(), small.get_width(), CHANNELS), np.float32)
        sprite[..., :ALPHA] = pygame.surfarray.array3d(small).swapaxes(0, 1)
        sprite[..., ALPHA] = pygame.surfarray.array_alpha(small).T / 255
        return sprite
