"""Rebinding keys and gamepad buttons."""

from __future__ import annotations

import math
from itertools import product

import pygame
from pygame import FRect

from game.input.bindings import ACTIONS, PAD, binding_label, rebind
from game.input.keys import key_name
from game.input.pads import PAD_PRESS
from game.screens.screen import Host, MenuScreen
from game.storage.preferences import DEFAULT_BINDINGS
from game.widgets.canvas import BOLD, Canvas
from game.widgets.control import LEFT, RIGHT, direction_of
from game.widgets.menu import GAP, Action, Menu, is_back
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RULE, TEXT

HEADINGS = ("KEY · PLAYER 1", "KEY · PLAYER 2", "GAMEPAD")
WAIT_S = 5.0
"""A gamepad has no button to spare for cancelling, so waiting does that."""
ABOUT = (
    "Alone, you have both columns of keys and every gamepad. On a split screen each player has one of each.\n\n"
    "A key that is in use changes places with the one that it replaces.\n\n"
    "Replays are worked by the same controls. Esc always pauses."
)
_CHOOSING = (("Arrows", "Move"), ("Enter", "Change"), ("Delete", "Clear"), ("Esc", "Back"))


class ControlsScreen(MenuScreen):
    title = "Controls"
    hints: tuple[tuple[str, str], ...] = _CHOOSING

    def __init__(self, app: Host, origin: MenuScreen) -> None:
        super().__init__(app, origin)
        self._origin, self.column, self._left_s = origin, PAD if app.using_pad else 0, 0.0
        rows = [Action(name, lambda: self._capture(True)) for name in ACTIONS.values()]
        self.menu = Menu(
            [*rows, Action("Restore defaults", self._restore), Action("Back", self.back)], FRect(64, 126, 270, 29)
        )

    def _capture(self, on: bool) -> None:
        self.capturing = self.raw_input = on
        self._left_s, self.hints = WAIT_S, (("Esc", "Cancel"),) if on else _CHOOSING

    def _restore(self) -> None:
        self.app.preferences.bindings = dict(DEFAULT_BINDINGS)

    def _bind(self, name: str) -> None:
        if self.menu.focus < len(ACTIONS):
            rebind(self.app.preferences.bindings, list(ACTIONS)[self.menu.focus], self.column, name)
        self._capture(False)

    def _cell(self, row: int, column: int) -> FRect:
        box = self.menu.box(row)
        return FRect(box.right + GAP + column * (190 + GAP), box.top, 190, box.height)

    def handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if self.capturing:
            if is_back(event) or event.type == pygame.MOUSEBUTTONDOWN:
                self._capture(False)
            elif event.type == PAD_PRESS:
                self._bind(event.name) if self.column == PAD else self._capture(False)
            elif key is not None and self.column != PAD:
                self._bind(key_name(event))
        elif direction_of(event) in (LEFT, RIGHT):
            self.column = (self.column + (1 if direction_of(event) == RIGHT else -1)) % len(HEADINGS)
        elif key in (pygame.K_DELETE, pygame.K_BACKSPACE):
            self._bind("")
        else:
            if event.type == pygame.MOUSEMOTION or (event.type == pygame.MOUSEBUTTONDOWN and event.button == 1):
                self._point(Canvas(self.app.surface, centred=True).units(event.pos), event.type != pygame.MOUSEMOTION)
            super().handle(event)

    def _point(self, point: tuple[float, float], clicked: bool) -> None:
        for row, column in product(range(len(ACTIONS)), range(len(HEADINGS))):
            if self._cell(row, column).collidepoint(point):
                self.menu.focus, self.column = row, column
                self._capture(clicked)

    def update(self, dt: float) -> None:
        self._origin.update(dt)
        self._left_s -= dt
        if self.capturing and self._left_s <= 0:
            self._capture(False)

    def draw_behind(self, surface: pygame.Surface) -> None:
        self._origin.draw_behind(surface)

    def draw_content(self, canvas: Canvas) -> None:
        for column, heading in enumerate(HEADINGS):
            canvas.text(heading, (self._cell(0, column).centerx, 110), 12, TEXT, BOLD, "center")
            for row, action in enumerate(ACTIONS):
                box, focused = self._cell(row, column), (row, column) == (self.menu.focus, self.column)
                text = binding_label(self.app.preferences.bindings[action], column)
                if focused and self.capturing:
                    text = f"Press {'a button' if column == PAD else 'a key'}… {math.ceil(self._left_s)}"
                canvas.panel(
                    box, (TEXT if self.capturing else ACCENT) if focused else PANEL, 255 if focused else 228, 8
                )
                ink = NIGHT if focused else TEXT if text else RULE
                canvas.text(text or "–", box.center, 15, ink, BOLD, "center", fit=box.width - 16)
        box = FRect(944, 126, 272, canvas.extent(ABOUT, 15, wrap=236)[1] + 36)
        canvas.panel(box)
        canvas.text(ABOUT, (box.left + 18, box.top + 18), 15, MUTED, anchor="topleft", wrap=236)
