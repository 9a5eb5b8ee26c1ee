"""What the title and the pages just behind it have in common."""

import math
from collections.abc import Callable
from functools import lru_cache

import pygame
from pygame import FRect

from game.screens.kit.screen import MenuScreen, Screen
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.logo import draw_logo
from game.widgets.menu import GAP
from game.widgets.palette import NIGHT

FIRST_ENTRY = FRect(96, 210, 330, 56)
DIMMING = 95
"""The opacity of the veil over the race, which shows more here than behind other menus."""
SHADE_WIDTH, SHADE_OPACITY = 820, 200
"""A shade lies behind the logo and the entries. It fades out this many layout units from the menu's left edge."""


@lru_cache(maxsize=1)
def _shade(width: int, height: int) -> pygame.Surface:
    row = pygame.Surface((width, 1), pygame.SRCALPHA)
    for x in range(width):
        row.set_at((x, 0), (*NIGHT, round(SHADE_OPACITY * math.cos(math.pi / 2 * (x / width) ** 2) ** 2)))
    return pygame.transform.scale(row, (width, height))


class FrontScreen(MenuScreen):
    """A column of entries under the logo. What it opens comes back to it."""

    def opener(self, kind: Callable[..., MenuScreen], *arguments: object) -> Callable[[], None]:
        def build() -> Screen:
            screen = kind(self.app, *arguments)
            screen.parent = self
            return screen

        return lambda: self.app.load(build)

    def draw_behind(self, surface: pygame.Surface) -> None:
        self.app.backdrop.draw(surface, DIMMING)
        right_px, _ = Canvas(surface, centred=True).pixels((SHADE_WIDTH, 0))
        surface.blit(_shade(round(right_px), surface.height))

    def draw_content(self, canvas: Canvas) -> None:
        draw_logo(canvas, (90, 96), 108)
        canvas.text("Rivals that are bred, not scripted", (98, 166), 22, face=MEDIUM)
        if about := self.menu.focused.help:
            beside = self.menu.box(self.menu.focus)
            box = FRect(beside.right + GAP, beside.top, canvas.measure(about, 16) + 36, beside.height)
            canvas.panel(box, radius=8)
            canvas.text(about, box.center, 16, anchor="center")
