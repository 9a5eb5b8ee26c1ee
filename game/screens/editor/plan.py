"""A circuit as a flat plan, quick enough to redraw while a point is dragged."""

import math

import numpy as np
import pygame

from game.art.light import Colour
from game.art.themes import STYLES, SURFACE_MATERIALS
from game.art.view import View
from tracks.centreline import beside
from tracks.layout import Layout
from tracks.surfaces import Surface
from tracks.track import Track

_BARRIER, _EDGE, _KERB = (58, 62, 72), (226, 228, 230), (204, 62, 56)
_QUAD_PX = 7


def _mixed(first: Colour, second: Colour, share: float = 0.5) -> list[int]:
    return [round(a + (b - a) * share) for a, b in zip(first, second, strict=True)]


def grid_step_m(px_per_m: float) -> int:
    """A round distance that is comfortably wide on the screen."""
    return next((step for step in (5, 10, 25, 50, 100, 250, 500, 1000, 2500) if step * px_per_m >= 70), 5000)


def draw_plan(surface: pygame.Surface, view: View, layout: Layout, track: Track | None, grid_m: int) -> None:
    style = STYLES[layout.theme]
    surface.fill(_mixed(style.land.dark, style.land.light))
    rule, step_px = _mixed(style.land.dark, (0, 0, 0), 0.05), grid_m * view.px_per_m
    thickness = max(round(step_px / 90), 1)
    for x in np.arange(view.origin[0] % step_px, view.size[0], step_px).tolist():
        surface.fill(rule, (x, 0, thickness, view.size[1]))
    for y in np.arange(view.origin[1] % step_px, view.size[1], step_px).tolist():
        surface.fill(rule, (0, y, view.size[0], thickness))
    if not track:
        return
    materials = SURFACE_MATERIALS | dict(style.surfaces)
    colours = np.array([_mixed(materials[kind].dark, materials[kind].light) for kind in Surface])
    line = track.line[:: max(min(math.ceil(_QUAD_PX / view.px_per_m), len(track.line) // 60), 1)]
    half, least = line["half_width_m"], 1.2 / view.px_per_m
    left, right = half + line["left_m"], half + line["right_m"]
    seen = np.flatnonzero(view.sees(line["x"], line["y"], np.maximum(left, right) + 2 * _QUAD_PX / view.px_per_m + 2))
    red = (line["kerbed"] > 0) & (np.arange(len(line)) % 2 == 0)
    edge = half + np.where(line["kerbed"], max(1.0, least), least)
    for to_left, to_right, fills in (  # each layer all the way round, so that stretches merge where they meet
        (left + max(1.0, least), right + max(1.0, least), np.broadcast_to(_BARRIER, (len(line), 3))),
        (left, right, colours[line["margin"]]),
        (edge, edge, np.where(red[:, None], _KERB, _EDGE)),
        (half, half, colours[line["surface"]]),
    ):
        a, b = (np.column_stack(view.to_screen(*beside(line, offset).T)) for offset in (to_left, -to_right))
        quads = np.stack([a, np.roll(a, -1, 0), np.roll(b, -1, 0), b], axis=1)
        for quad, fill in zip(quads[seen].tolist(), fills[seen].tolist(), strict=True):
            pygame.draw.polygon(surface, fill, quad)
