"""Falling rain and its splashes. Each drop's place follows from the time, so a replay shows the same rain."""

from functools import lru_cache

import numpy as np
import pygame

from game.art.view import View

_STREAKS, _SPLASHES = 190, 110  # how many there are on a whole screen in heavy rain
_FALL = np.array([-0.28, 1.0])  # the direction of a streak on the screen
_SCREENS_PER_S = (1.5, 2.1, 2.8)  # how fast far, middling and near drops fall
_SPLASH_S, _SPLASH_AGES, _SPLASH_M = 0.4, 5, 0.5
_WATER = (206, 220, 238)
_DRAWS = np.random.default_rng(0).random((4, max(_STREAKS, _SPLASHES), 2))


def draw_rain(surface: pygame.Surface, view: View, time_s: float, rain: float) -> None:
    """`rain` is from 0 to 1."""
    size = np.array(view.size)
    share = rain * min(view.size[0] / view.size[1] / (16 / 9), 1)
    surface.fblits(_splashes(view, size, time_s, round(share * _SPLASHES)))
    count = round(share * _STREAKS)
    nearness = np.arange(count) % len(_SCREENS_PER_S)
    fallen_px = _FALL * (size[1] * time_s * np.take(_SCREENS_PER_S, nearness))[:, None]
    margin_px = size[1] // 12
    places = (_DRAWS[0, :count] * 9 * size + fallen_px + view.origin) % (size + margin_px) - margin_px
    sprites = [_streak(view.size[1], each) for each in range(len(_SCREENS_PER_S))]
    surface.fblits(zip(map(sprites.__getitem__, nearness.tolist()), places.tolist(), strict=True))


def _splashes(view: View, size: np.ndarray, time_s: float, count: int) -> list[tuple[pygame.Surface, list[float]]]:
    """The sprites and pixels of the splashes. Each splash keeps its place on the ground while it spreads."""
    turns, ages = np.divmod(time_s / _SPLASH_S + _DRAWS[1, :count, 0], 1)
    around = np.array([view.x, -view.y]) * view.px_per_m
    places = ((_DRAWS[2, :count] + turns[:, None] * _DRAWS[3, :count]) % 1 * size - around) % size
    sprites = [_splash(round(_SPLASH_M * view.px_per_m), age) for age in range(_SPLASH_AGES)]
    return list(zip(map(sprites.__getitem__, (ages * _SPLASH_AGES).astype(int).tolist()), places.tolist(), strict=True))


@lru_cache(maxsize=12)
def _streak(screen_height: int, nearness: int) -> pygame.Surface:
    """Brightest at its lower end."""
    length = max(round(screen_height * (0.022 + 0.014 * nearness)), 2)
    x, y = np.ogrid[: round(-_FALL[0] * length) + 4, :length]
    off_line_px = np.abs(x - 1.5 - _FALL[0] * (y - length))
    half_width_px = screen_height / 720 * (0.9 + 0.2 * nearness)
    return _sprite((0.3 + 0.1 * nearness) * y / length * np.maximum(1 - off_line_px / half_width_px, 0))


@lru_cache(maxsize=64)
def _splash(radius_px: int, age: int) -> pygame.Surface:
    x, y = np.ogrid[-radius_px - 1 : radius_px + 2, -radius_px - 1 : radius_px + 2]
    spent = (age + 1) / _SPLASH_AGES
    return _sprite(0.42 * (1.15 - spent) * np.maximum(1 - np.abs(np.hypot(x, y) - spent * radius_px), 0))


def _sprite(opacity: np.ndarray) -> pygame.Surface:
    sprite = pygame.Surface(opacity.shape, pygame.SRCALPHA)
    sprite.fill(_WATER)
    pygame.surfarray.pixels_alpha(sprite)[:] = 255 * opacity
    return sprite
