"""A circuit as a flat plan, quick enough to redraw while a point is dragged."""

import math

import numpy as np
import pygame

from game.art.themes import LAND, STYLES, palette
from game.art.view import View
from tracks.centreline import beside
from tracks.layout import Theme
from tracks.track import Track

_BARRIER = (58, 62, 72)
_EDGE = (226, 228, 230)
_KERB = (204, 62, 56)
_QUAD_PX = 7
"""The road is drawn as quadrilaterals of about this length."""
_FEWEST_QUADS = 60
_TRIM_M = 1.0
"""The width of a barrier or a kerb."""
_THINNEST_PX = 1.2
_GRID_STEPS_M = (5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000)
_NARROWEST_GRID_PX = 70
_GRID_SHADE = 0.95  # the grid's brightness, as a share of the land's darker colour


def grid_step_m(px_per_m: float) -> int:
    """A round distance that is comfortably wide on the screen."""
    return next((step for step in _GRID_STEPS_M if step * px_per_m >= _NARROWEST_GRID_PX), _GRID_STEPS_M[-1])


def plan_picture(view: View, theme: Theme, track: Track | None, grid_m: int, oversize: int) -> pygame.Surface:
    """The plan is drawn `oversize` times too large and scaled down, which smooths its edges."""
    width, height = view.size
    large = view._replace(px_per_m=view.px_per_m * oversize, size=(width * oversize, height * oversize))
    picture = pygame.Surface(large.size, 0, 32)
    materials = palette(STYLES[theme])
    colours = np.rint((materials["dark"] + materials["light"]) / 2).astype(int)  # by `Surface`, and then `LAND`
    picture.fill(colours[LAND].tolist())
    _draw_grid(picture, large, np.rint(materials["dark"][LAND] * _GRID_SHADE).astype(int).tolist(), grid_m)
    if track:
        _draw_road(picture, large, colours, track)
    return pygame.transform.smoothscale(picture, view.size) if oversize > 1 else picture


def _draw_grid(surface: pygame.Surface, view: View, colour: list[int], grid_m: int) -> None:
    step_px = grid_m * view.px_per_m
    thickness = max(round(step_px / 90), 1)
    width, height = view.size
    for x in np.arange(view.origin[0] % step_px, width, step_px).tolist():
        surface.fill(colour, (x, 0, thickness, height))
    for y in np.arange(view.origin[1] % step_px, height, step_px).tolist():
        surface.fill(colour, (0, y, width, thickness))


def _draw_road(surface: pygame.Surface, view: View, colours: np.ndarray, track: Track) -> None:
    """Each layer goes all the way round before the next, so that stretches merge where they meet."""
    stride = max(min(math.ceil(_QUAD_PX / view.px_per_m), len(track.line) // _FEWEST_QUADS), 1)
    line = track.line[::stride]
    reach_m = line["half_width_m"] + np.maximum(line["left_m"], line["right_m"]) + 2 * _QUAD_PX / view.px_per_m + 2
    seen = np.flatnonzero(view.sees(line["x"], line["y"], reach_m))
    ends = line[np.stack([seen, (seen + 1) % len(line)], axis=1)]  # [quad, (near end, far end)]
    near = ends[:, 0]

    thinnest_m = _THINNEST_PX / view.px_per_m
    trim_m = max(_TRIM_M, thinnest_m)
    road_m = ends["half_width_m"]
    edge_m = road_m + np.where(ends["kerbed"], trim_m, thinnest_m)
    left_m = road_m + ends["left_m"]
    right_m = road_m + ends["right_m"]
    is_red = (near["kerbed"] > 0) & (seen % 2 == 0)

    def draw_layer(to_left_m: np.ndarray, to_right_m: np.ndarray, fills: np.ndarray) -> None:
        corners = np.concatenate([beside(ends, to_left_m), beside(ends, -to_right_m)[:, ::-1]], axis=1)
        quads = np.stack(view.to_screen(corners[..., 0], corners[..., 1]), axis=-1)
        for quad, fill in zip(quads.tolist(), fills.tolist(), strict=True):
            pygame.draw.polygon(surface, fill, quad)

    draw_layer(left_m + trim_m, right_m + trim_m, np.broadcast_to(_BARRIER, (len(seen), 3)))
    draw_layer(left_m, right_m, colours[near["margin"]])
    draw_layer(edge_m, edge_m, np.where(is_red[:, None], _KERB, _EDGE))
    draw_layer(road_m, road_m, colours[near["surface"]])
