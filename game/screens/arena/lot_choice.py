"""The control that picks a lot by its picture."""

from functools import lru_cache

import pygame
from pygame import FRect

from game.arena.lot import HALF_LENGTH_M
from game.arena.lots import PLANS, lot_named
from game.art.view import View
from game.drawing.camera import snap_zoom
from game.screens.arena.grounds import ground_art
from game.screens.kit.pictures import Pictures
from game.screens.kit.screen import MenuScreen
from game.storage.ledger import Ledger
from game.widgets.buttons import Choice
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.menu import GAP, shared_width
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT

FRAME = 5
CAPTION = 32
_SHOWN_M = 2 * HALF_LENGTH_M + 10  # the width of the ground in a picture
_SUPERSAMPLE = 2

Size = tuple[int, int]
"""A width and a height, in pixels."""


class LotChoice(Choice):
    """A row of cards, each with a picture."""

    def __init__(self, screen: MenuScreen, ledger: Ledger) -> None:
        super().__init__("Lot", ledger, "lot", list(PLANS))
        self._pictures = Pictures(screen, _paint_lots)

    def _window(self, lot_id: str) -> FRect:
        """The part of a card that its picture fills."""
        card = self.card(lot_id)
        return FRect(card.left + FRAME, card.top + FRAME, card.width - 2 * FRAME, card.height - FRAME - CAPTION)

    def card(self, lot_id: str) -> FRect:
        width = shared_width(self.box.width, len(self.values))
        return FRect(self.box.left + self.values.index(lot_id) * (width + GAP), self.box.top, width, self.box.height)

    def click(self, at: Point) -> bool:
        for lot_id in self.values:
            if self.card(lot_id).collidepoint(at):
                setattr(self.owner, self.field, lot_id)
                return True
        return False

    def draw(self, canvas: Canvas, focused: bool) -> None:
        width, height = self._window(self.value).size
        pictures = self._pictures.get((round(width * canvas.scale), round(height * canvas.scale)))
        for lot_id, plan in PLANS.items():
            card = self.card(lot_id)
            chosen = lot_id == self.value
            plate = ACCENT if focused else TEXT
            canvas.panel(card, plate if chosen else PANEL, 255 if chosen else 228, 8)
            window = self._window(lot_id)
            if pictures:
                canvas.image(pictures[lot_id], window.center)
            else:
                canvas.panel(window, RAISED, 255, 3)
            y = card.bottom - CAPTION / 2
            canvas.text(plan.name.upper(), (card.left + 10, y), 18, NIGHT if chosen else TEXT, TITLE)
            ink, face = (NIGHT, BOLD) if chosen else (MUTED, MEDIUM)
            canvas.text(plan.trait, (card.right - 10, y), 14, ink, face, "midright")


@lru_cache(maxsize=2)
def _paint_lots(size: Size) -> dict[str, pygame.Surface]:
    large = pygame.Surface((_SUPERSAMPLE * size[0], _SUPERSAMPLE * size[1]), 0, 32)
    view = View(0.0, 0.0, snap_zoom(large.width / _SHOWN_M), large.size)
    pictures = {}
    for lot_id in PLANS:
        ground_art(lot_named(lot_id), view.px_per_m).draw(large, view)
        pictures[lot_id] = pygame.transform.smoothscale(large, size)
    return pictures
