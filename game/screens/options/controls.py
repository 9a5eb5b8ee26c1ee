"""Rebinding keys and gamepad buttons."""

from itertools import product

import pygame
from pygame import FRect

from game.drawing.readouts import listed
from game.input.bindings import ACTIONS, ALWAYS_PAUSES, PAD, binding_label, rebind, unbound_driving
from game.input.keys import key_name
from game.input.pads import PAD_PRESS
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.screen import Host, MenuScreen
from game.storage.preferences import DEFAULT_BINDINGS
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas, Point
from game.widgets.control import ERASING_KEYS, LEFT, RIGHT, Hints, direction_of
from game.widgets.menu import GAP, Menu, is_back
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RULE, TEXT, WARNING

HEADINGS = ("KEY · PLAYER 1", "KEY · PLAYER 2", "GAMEPAD")
ABOUT = (
    "Alone, you have both columns of keys and every gamepad. On a split screen each player has one of each.\n\n"
    "A key that is in use changes places with the one that it replaces.\n\n"
    "Replays are worked by the same controls. Esc and Start always pause. "
    "In a menu, the keys and buttons that work it do nothing else."
)
CHOOSING_HINTS = (("Arrows", "Move"), ("Enter", "Change"), ("Delete", "Clear"), ("Esc", "Back"))


class ControlsScreen(MenuScreen):
    title = "Controls"
    parent: MenuScreen

    def __init__(self, app: Host, parent: MenuScreen) -> None:
        super().__init__(app, parent)
        self.column = PAD if app.using_pad else 0
        items = [Action(name, lambda: self._set_capturing(True)) for name in ACTIONS.values()]
        items += [Action("Restore defaults", self._restore), Action("Back", self.back)]
        self.menu = Menu(items, FRect(64, 126, 270, 27))

    def current_hints(self) -> Hints:
        return (("Start" if self.app.using_pad else "Esc", "Cancel"),) if self.capturing else CHOOSING_HINTS

    def back(self) -> None:
        if warning := self._warning():
            self.app.show(ConfirmScreen(self.app, self, "Leave it like this?", warning, "Leave", super().back))
        else:
            super().back()

    def _warning(self) -> str:
        names = [f"“{name}”" for name in unbound_driving(self.app.preferences.bindings)]
        return f"There is no key for {listed(names)}, so the keyboard cannot drive a car." if names else ""

    def _set_capturing(self, capturing: bool) -> None:
        self.capturing = self.raw_input = capturing

    def _restore(self) -> None:
        self.app.preferences.bindings = dict(DEFAULT_BINDINGS)

    def _bind(self, name: str) -> None:
        if self.menu.focus < len(ACTIONS):
            rebind(self.app.preferences.bindings, list(ACTIONS)[self.menu.focus], self.column, name)
        self._set_capturing(False)

    def _cell(self, row: int, column: int) -> FRect:
        box = self.menu.box(row)
        return FRect(box.right + GAP + column * (190 + GAP), box.top, 190, box.height)

    def handle(self, event: pygame.Event) -> None:
        way = direction_of(event)
        if self.capturing:
            self._capture(event)
        elif way in (LEFT, RIGHT):
            self.column = (self.column + (1 if way == RIGHT else -1)) % len(HEADINGS)
        elif event.type == pygame.KEYDOWN and event.key in ERASING_KEYS:
            self._bind("")
        else:
            clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
            if clicked or event.type == pygame.MOUSEMOTION:
                self._point(Canvas(self.app.surface, centred=True).units(event.pos), clicked)
            super().handle(event)

    def _capture(self, event: pygame.Event) -> None:
        if event.type == PAD_PRESS and self.column == PAD and event.name != ALWAYS_PAUSES:
            self._bind(event.name)
        elif is_back(event) or event.type in (pygame.MOUSEBUTTONDOWN, PAD_PRESS):
            self._set_capturing(False)
        elif event.type == pygame.KEYDOWN and self.column != PAD:
            self._bind(key_name(event))

    def _point(self, point: Point, clicked: bool) -> None:
        for row, column in product(range(len(ACTIONS)), range(len(HEADINGS))):
            if self._cell(row, column).collidepoint(point):
                self.menu.focus = row
                self.column = column
                if clicked:
                    self._set_capturing(True)

    def update(self, dt: float) -> None:
        self.parent.update(dt)

    def draw_behind(self, surface: pygame.Surface) -> None:
        self.parent.draw_behind(surface)

    def draw_content(self, canvas: Canvas) -> None:
        for column, heading in enumerate(HEADINGS):
            canvas.text(heading, (self._cell(0, column).centerx, 110), 12, TEXT, BOLD, "center")
            for row, action in enumerate(ACTIONS):
                self._draw_cell(canvas, row, column, binding_label(self.app.preferences.bindings[action], column))
        _, height = canvas.extent(ABOUT, 15, wrap=236)
        box = FRect(944, 126, 272, height + 36)
        canvas.panel(box)
        canvas.text(ABOUT, (box.left + 18, box.top + 18), 15, MUTED, anchor="topleft", wrap=236)
        if warning := self._warning():
            _, height = canvas.extent(warning, 15, BOLD, wrap=236)
            box = FRect(box.left, box.bottom + GAP, box.width, height + 36)
            canvas.panel(box, WARNING, 250)
            canvas.text(warning, (box.left + 18, box.top + 18), 15, TEXT, BOLD, "topleft", wrap=236)

    def _draw_cell(self, canvas: Canvas, row: int, column: int, label: str) -> None:
        box = self._cell(row, column)
        ink = NIGHT
        if (row, column) != (self.menu.focus, self.column):
            canvas.panel(box, PANEL, 228, 8)
            ink = TEXT if label else RULE
        elif self.capturing:
            canvas.panel(box, TEXT, 255, 8)
            label = "Press a button…" if column == PAD else "Press a key…"
        else:
            canvas.panel(box, ACCENT, 255, 8)
        canvas.text(label or "–", box.center, 15, ink, BOLD, "center", fit=box.width - 16)
