"""Tyre smoke, dust and sparks."""

import math
from collections import deque
from dataclasses import dataclass
from random import Random

import numpy as np
import pygame

from game.art.light import SUN_X, SUN_Y
from game.art.view import View
from tracks.surfaces import PAVED, Surface

MAX_PUFFS, MAX_SPARKS = 260, 80
_AGES, _DENSITIES, _OUTLINES = 14, 3, 2
_PUFF_LIFE_S = 1.1
_WIND_MS = (0.9, 0.4)

_SMOKE = (232, 233, 236)
_DUST = {
    Surface.DUSTY_TARMAC: (222, 216, 204),
    Surface.DIRT: (236, 206, 164),
    Surface.GRAVEL: (238, 232, 218),
    Surface.ROCK: (220, 206, 190),
    Surface.SAND: (255, 243, 212),
    Surface.GRASS: (176, 172, 116),
}


@dataclass(slots=True)
class _Particle:
    x: float
    y: float
    vx: float
    vy: float
    life_s: float
    look: tuple[int, int, int] = (0, 0, 0)  # surface, density and outline of a puff
    age_s: float = 0.0


class Particles:
    def __init__(self, px_per_m: float) -> None:
        self.px_per_m = px_per_m
        self._rng = Random(0)
        self._puffs: deque[_Particle] = deque(maxlen=MAX_PUFFS)
        self._sparks: deque[_Particle] = deque(maxlen=MAX_SPARKS)
        self._clouds = [[self._cloud(age, outline) for age in range(_AGES)] for outline in range(_OUTLINES)]
        self._sprites: dict[tuple[tuple[int, int, int], int], pygame.Surface] = {}

    def __len__(self) -> int:
        return len(self._puffs) + len(self._sparks)

    def emit(self, kind: int, x: float, y: float, vx: float, vy: float, strength: float) -> None:
        """Perhaps raise a puff from a `Surface`, for a wheel moving at (vx, vy). Call it every frame of a skid."""
        rng, strength = self._rng, min(strength, 1.0)
        # Thinning out as the cap nears shares it between cars, and lets old puffs fade rather than vanish.
        if not strength > 0 or rng.random() > (0.35 + 0.6 * strength) * (1 - (len(self._puffs) / MAX_PUFFS) ** 2):
            return
        look = int(kind), min(int(strength * _DENSITIES), _DENSITIES - 1), rng.randrange(_OUTLINES)
        # Puffs that are dragged along behind the car overlap into a plume, where still ones would be a row of beads.
        drag = rng.uniform(0.45, 0.75)
        vx, vy = drag * vx + rng.gauss(0, 1.3), drag * vy + rng.gauss(0, 1.3)
        self._puffs.append(_Particle(x, y, vx, vy, _PUFF_LIFE_S * rng.uniform(0.65, 1.25), look))

    def sparks(self, x: float, y: float, strength: float) -> None:
        rng, strength = self._rng, min(strength, 1.0)
        for _ in range(round(4 + 18 * strength) if strength > 0 else 0):
            angle, speed = rng.uniform(0, math.tau), rng.uniform(4, 10 + 14 * strength)
            self._sparks.append(
                _Particle(x, y, speed * math.cos(angle), speed * math.sin(angle), rng.uniform(0.15, 0.45))
            )

    def update(self, dt: float) -> None:
        kept = math.exp(-2.6 * dt)
        for group in (self._puffs, self._sparks):
            for particle in group:
                particle.age_s += dt
                particle.x += (particle.vx + _WIND_MS[0]) * dt
                particle.y += (particle.vy + _WIND_MS[1]) * dt
                particle.vx *= kept
                particle.vy *= kept
            alive = [particle for particle in group if particle.age_s < particle.life_s]
            group.clear()
            group.extend(alive)

    def draw(self, surface: pygame.Surface, view: View) -> None:
        (left, top), zoom = view.origin, self.px_per_m
        blits = []
        for puff in self._puffs:
            key = puff.look, int(puff.age_s / puff.life_s * _AGES)
            sprite = self._sprites.get(key) or self._tint(*key)
            width, height = sprite.size
            blits.append((sprite, (left + puff.x * zoom - width / 2, top - puff.y * zoom - height / 2)))
        surface.fblits(blits)
        for spark in self._sparks:
            heat = 1 - spark.age_s / spark.life_s
            x, y = left + spark.x * zoom, top - spark.y * zoom
            tail = x - spark.vx * 0.04 * zoom, y + spark.vy * 0.04 * zoom
            colour = 255, int(130 + 120 * heat), int(30 + 170 * heat * heat)
            pygame.draw.line(surface, colour, (x, y), tail, max(round(zoom * 0.24 * heat), 1))

    def _cloud(self, age: int, outline: int) -> pygame.Surface:
        """A white puff of a few lobes, lit by the sun, that spreads and thins with age."""
        rng, life = Random(outline), (age + 0.5) / _AGES
        side = max(round(2 * (0.9 + 1.6 * life**0.6) * self.px_per_m), 3)
        x = np.linspace(-1, 1, side)[:, None]
        y = x.T
        lobes = [(rng.uniform(-0.38, 0.38), rng.uniform(-0.38, 0.38)) for _ in range(5)]
        thickness = np.sum([np.maximum(1 - ((x - a) ** 2 + (y - b) ** 2) / 0.36, 0) ** 2 for a, b in lobes], axis=0)
        image = pygame.Surface((side, side), pygame.SRCALPHA)
        pygame.surfarray.pixels3d(image)[:] = np.clip(238 + 34 * (x * SUN_X - y * SUN_Y), 0, 255)[..., None]
        pygame.surfarray.pixels_alpha(image)[:] = 255 * np.tanh(0.6 * thickness) * (1 - life) ** 0.95
        return image.subsurface(image.get_bounding_rect(6)).copy()

    def _tint(self, look: tuple[int, int, int], age: int) -> pygame.Surface:
        kind, density, outline = look
        sprite = self._clouds[outline][age].copy()
        opacity = 125 + 25 * density if Surface(kind) in _DUST and kind not in PAVED else 55 + 55 * density
        sprite.fill((*_DUST.get(Surface(kind), _SMOKE), opacity), special_flags=pygame.BLEND_RGBA_MULT)
        self._sprites[look, age] = sprite
        return sprite
