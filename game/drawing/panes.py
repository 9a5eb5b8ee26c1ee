"""How the window is shared among the cars that are followed: whole, in halves side by side, or in quarters."""

import pygame

from game.widgets.canvas import Canvas
from game.widgets.palette import NIGHT

DIVIDER_PX = 4
_HUD_ZOOMS = {1: 1.0, 2: 1.7, 4: 1.5}
"""The HUD's zoom, by the number of panes. Without it, a pane of half the size would have a HUD of half the size."""


def pane_count(cars: int) -> int:
    """Three cars leave a quarter spare."""
    return min(count for count in _HUD_ZOOMS if count >= cars)


def pane_size(window_size: tuple[int, int], cars: int) -> tuple[int, int]:
    width, height = window_size
    half_width, half_height = (max((pixels - DIVIDER_PX) // 2, 1) for pixels in window_size)
    return {1: (width, height), 2: (half_width, height), 4: (half_width, half_height)}[pane_count(cars)]


def split_up(surface: pygame.Surface, cars: int) -> list[pygame.Surface]:
    """The panes in reading order. The dividers between them are drawn here."""
    if cars == 1:
        return [surface]
    width, height = pane_size(surface.size, cars)
    surface.fill(NIGHT, (width, 0, surface.width - 2 * width, surface.height))
    tops = [0]
    if height < surface.height:
        surface.fill(NIGHT, (0, height, surface.width, surface.height - 2 * height))
        tops.append(surface.height - height)
    return [surface.subsurface(left, top, width, height) for top in tops for left in (0, surface.width - width)]


def pane_canvas(pane: pygame.Surface, cars: int) -> Canvas:
    return Canvas(pane, zoom=_HUD_ZOOMS[pane_count(cars)])
