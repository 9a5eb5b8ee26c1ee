"""Tyre smoke, dust, spray, sparks and flashes."""

import cmath
import math
from collections import deque
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
import pygame

from game.art.light import SUN_X, SUN_Y, Colour, tint_of
from game.art.view import View
from tracks.surfaces import PAVED, Surface

MAX_PUFFS = 260
MAX_SPARKS = 120
WIND_MS = (0.9, 0.4)
_PUFF_LIFE_S = 1.1
_SLOWING_PER_S = 2.6
_SPARK_TAIL_S = 0.045
_SPARK_FAN_RAD = 1.6  # sparks spread this far to each side as they leave what was hit
_MOST_FLASHES = 6
_FLASH_S, _FLASH_M = 0.16, 6.5  # the life of the brightest flash, and its radius
_FLASH_AGES = 5

# A puff has one sprite for each of so many ages, densities and outlines.
_AGES = 14
_DENSITIES = 3
_OUTLINES = 2
_ZOOM_STEP = 1.2
"""A puff's sprites are also made for zooms this far apart, which is too little to notice in a puff."""
_KEPT_SPRITES = 700

_SPRAY, _SPRAY_LIFE_S = (214, 226, 240), 0.55
_SMOKE = (232, 233, 236)
_DUST = {
    Surface.DUSTY_TARMAC: (222, 216, 204),
    Surface.DIRT: (236, 206, 164),
    Surface.GRAVEL: (238, 232, 218),
    Surface.ROCK: (220, 206, 190),
    Surface.SAND: (255, 243, 212),
    Surface.GRASS: (176, 172, 116),
    Surface.SNOW: (255, 255, 255),
    Surface.DEEP_SNOW: (255, 255, 255),
    Surface.ICE: (236, 246, 255),
}


class _PuffLook(NamedTuple):
    """Which sprites a puff has."""

    surface: int = 0
    density: int = 0
    outline: int = 0
    is_spray: bool = False


_NO_LOOK = _PuffLook()  # a spark's


@dataclass(slots=True)
class _Particle:
    x: float
    y: float
    vx: float
    vy: float
    life_s: float
    look: _PuffLook = _NO_LOOK
    age_s: float = 0.0


class Particles:
    def __init__(self, px_per_m: float, light: Colour = (1.0, 1.0, 1.0)) -> None:
        """`light` has a gain for each of red, green and blue."""
        self.px_per_m = px_per_m
        self._tint = tint_of(light)
        self._rng = Random(0)
        for age in range(_FLASH_AGES):
            _star(age)  # painted now, rather than in the frame of the first crash
        self._puffs: deque[_Particle] = deque(maxlen=MAX_PUFFS)
        self._sparks: deque[_Particle] = deque(maxlen=MAX_SPARKS)
        self._flashes: deque[_Particle] = deque(maxlen=_MOST_FLASHES)
        self._clouds = [[self._cloud(age, outline) for age in range(_AGES)] for outline in range(_OUTLINES)]
        self._sprite = lru_cache(_KEPT_SPRITES)(self._tinted_cloud)

    def emit(self, kind: int, x: float, y: float, vx: float, vy: float, strength: float) -> None:
        """Perhaps raise a puff from a `Surface`, for a wheel moving at (vx, vy). A skid calls it at a steady rate."""
        if not strength > 0:
            return
        rng = self._rng
        strength = min(strength, 1.0)
        # Thinning out as the cap nears shares it between cars, and lets old puffs fade rather than vanish.
        room = 1 - (len(self._puffs) / MAX_PUFFS) ** 2
        if rng.random() > (0.35 + 0.6 * strength) * room:
            return
        density = min(int(strength * _DENSITIES), _DENSITIES - 1)
        look = _PuffLook(int(kind), density, outline=rng.randrange(_OUTLINES))
        # Puffs that are dragged along behind the car overlap into a plume, where still ones would be a row of beads.
        drag = rng.uniform(0.45, 0.75)
        vx, vy = drag * vx + rng.gauss(0, 1.3), drag * vy + rng.gauss(0, 1.3)
        life_s = _PUFF_LIFE_S * rng.uniform(0.65, 1.25)
        self._puffs.append(_Particle(x, y, vx, vy, life_s, look))

    def spray(self, x: float, y: float, vx: float, vy: float, strength: float, dust: Surface | None = None) -> None:
        """Water that a car moving at (vx, vy) throws up, or else `dust`. `strength` runs from 0 to 1."""
        rng = self._rng
        density = min(int(strength * _DENSITIES), _DENSITIES - 1)
        look = _PuffLook(dust or 0, density, rng.randrange(_OUTLINES), is_spray=dust is None)
        drag = rng.uniform(0.6, 0.8)
        life_s = _SPRAY_LIFE_S * rng.uniform(0.7, 1.2)
        self._puffs.append(_Particle(x, y, drag * vx + rng.gauss(0, 1), drag * vy + rng.gauss(0, 1), life_s, look))

    def sparks(self, x: float, y: float, strength: float, away: complex = 0, carried: complex = 0) -> None:
        """A burst that fans out round the direction `away`, or else all round. `strength` runs from 0 to 1.

        `carried` is the velocity of what threw them.
        """
        rng = self._rng
        strength = min(strength, 1.0)
        fan_rad = _SPARK_FAN_RAD if away else math.pi
        for _ in range(round(2 + 44 * strength) if strength > 0 else 0):
            angle = cmath.phase(away) + rng.uniform(-fan_rad, fan_rad)
            velocity = cmath.rect(rng.uniform(2, 7 + 34 * strength), angle) + carried * rng.uniform(0.2, 0.8)
            self._sparks.append(_Particle(x, y, velocity.real, velocity.imag, rng.uniform(0.15, 0.35 + 0.3 * strength)))

    def flash(self, x: float, y: float, strength: float) -> None:
        """A harder hit gives a larger flash, which lasts longer."""
        self._flashes.append(_Particle(x, y, 0.0, 0.0, _FLASH_S * math.sqrt(min(strength, 1.0))))

    def clear(self) -> None:
        for group in (self._puffs, self._sparks, self._flashes):
            group.clear()

    def update(self, dt: float) -> None:
        speed_kept = math.exp(-_SLOWING_PER_S * dt)
        glide_s = (1 - speed_kept) / _SLOWING_PER_S  # at its first speed, a particle would go as far in this time
        wind_x, wind_y = (speed_ms * dt for speed_ms in WIND_MS)
        for group in filter(None, (self._puffs, self._sparks, self._flashes)):
            for particle in group:
                particle.age_s += dt
                particle.x += particle.vx * glide_s + wind_x
                particle.y += particle.vy * glide_s + wind_y
                particle.vx *= speed_kept
                particle.vy *= speed_kept
            alive = [particle for particle in group if particle.age_s < particle.life_s]
            group.clear()
            group.extend(alive)

    def draw_puffs(self, surface: pygame.Surface, view: View) -> None:
        left, top = view.origin
        zoom = view.px_per_m
        zoom_steps = round(math.log(zoom / self.px_per_m, _ZOOM_STEP))
        blits = []
        for puff in self._puffs:
            sprite = self._sprite(puff.look, int(puff.age_s / puff.life_s * _AGES), zoom_steps)
            width, height = sprite.size
            blits.append((sprite, (left + puff.x * zoom - width / 2, top - puff.y * zoom - height / 2)))
        surface.fblits(blits)

    def draw_sparks(self, surface: pygame.Surface, view: View) -> None:
        """Short lines that cool from white to orange, and then the flashes."""
        left, top = view.origin
        zoom = view.px_per_m
        for spark in self._sparks:
            heat = 1 - spark.age_s / spark.life_s
            x, y = left + spark.x * zoom, top - spark.y * zoom
            tail = x - spark.vx * _SPARK_TAIL_S * zoom, y + spark.vy * _SPARK_TAIL_S * zoom
            colour = 255, int(130 + 120 * heat), int(30 + 170 * heat * heat)
            pygame.draw.line(surface, colour, (x, y), tail, max(round(zoom * 0.17 * heat), 1))
        for flash in self._flashes:
            radius_px = round(_FLASH_M * flash.life_s / _FLASH_S * zoom)
            star = pygame.transform.scale(_star(int(flash.age_s / flash.life_s * _FLASH_AGES)), (2 * radius_px,) * 2)
            corner = left + flash.x * zoom - radius_px, top - flash.y * zoom - radius_px
            surface.blit(star, corner, special_flags=pygame.BLEND_RGB_ADD)

    def _cloud(self, age: int, outline: int) -> pygame.Surface:
        """A white puff of a few lobes, lit by the sun, that spreads and thins with age."""
        rng = Random(outline)
        spent = (age + 0.5) / _AGES  # the share of its life
        radius_m = 0.9 + 1.6 * spent**0.6
        side = max(round(2 * radius_m * self.px_per_m), 3)
        x = np.linspace(-1, 1, side)[:, None]
        y = x.T
        thickness = np.zeros((side, side))
        for _ in range(5):
            lobe_x, lobe_y = rng.uniform(-0.38, 0.38), rng.uniform(-0.38, 0.38)
            thickness += np.maximum(1 - ((x - lobe_x) ** 2 + (y - lobe_y) ** 2) / 0.36, 0) ** 2
        image = pygame.Surface((side, side), pygame.SRCALPHA)
        pygame.surfarray.pixels3d(image)[:] = np.clip(238 + 34 * (x * SUN_X - y * SUN_Y), 0, 255)[..., None]
        pygame.surfarray.pixels_alpha(image)[:] = 255 * np.tanh(0.6 * thickness) * (1 - spent) ** 0.95
        return image.subsurface(image.get_bounding_rect(6)).copy()

    def _tinted_cloud(self, look: _PuffLook, age: int, zoom_steps: int) -> pygame.Surface:
        """Dust from loose ground is thick even when little is thrown. Tyre smoke grows with the skid."""
        surface = Surface(look.surface)
        loose = surface in _DUST and surface not in PAVED
        opacity = 125 + 25 * look.density if loose else 55 + 55 * look.density
        sprite = pygame.transform.smoothscale_by(self._clouds[look.outline][age], _ZOOM_STEP**zoom_steps)
        colour = _DUST.get(surface, _SMOKE)
        if look.is_spray:
            colour, opacity = _SPRAY, 62 + 44 * look.density
        sprite.fill((*colour, opacity), special_flags=pygame.BLEND_RGBA_MULT)
        sprite.fill(self._tint, special_flags=pygame.BLEND_RGB_MULT)
        return sprite


@cache
def _star(age: int) -> pygame.Surface:
    """Light to add to a picture: a white core with rays, in a warm glow. It dims with age."""
    x = np.linspace(-1, 1, 192, dtype=np.float32)[:, None]
    radius, angle = np.hypot(x, x.T), np.arctan2(x.T, x)
    ray_length = 0.3 + 0.62 * np.abs(np.sin(4.5 * angle + 0.8 * np.sin(2 * angle))) ** 9
    heat = 2.6 * np.maximum(1 - radius / ray_length, 0) ** 1.5 + 0.75 * np.maximum(1 - radius, 0) ** 2
    light = (heat * (1 - age / _FLASH_AGES) ** 1.5)[..., None] * (255, 190, 105)
    return pygame.surfarray.make_surface(np.minimum(light, 255).astype(np.uint8))
