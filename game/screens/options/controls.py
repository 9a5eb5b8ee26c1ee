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
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, Canvas, Point
from game.widgets.control import ERASING_KEYS, LEFT, RIGHT, Hints, direction_of
from game.widgets.menu import GAP, Menu, grid, is_back
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, RULE, TEXT, WARNING

PAGES = {
    "Driving": ("throttle", "brake", "left", "right", "handbrake"),
    "Racing": ("reset", "pit", "coach", "pause", "fire"),
    "Viewing": ("overlay", "next", "watch", "full_screen", "picture"),
}
HEADINGS = ("PLAYER 1 KEY", "PLAYER 2 KEY", "GAMEPAD")
FIRST_ROW = FRect(64, 112, 400, 48)
CELL_WIDTH = 243.67
NOTE = FRect(471, 462, 745, 103)
ABOUT = (
    "Alone, you have both columns of keys and every gamepad. On a split screen each player has one of each. "
    "A key that is in use changes places with the one that it replaces. "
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
        self._page_choice = Choice("Page", self, "page", list(PAGES), show=_page_name).at(FIRST_ROW)
        buttons = [Action("Restore defaults", self._restore), Action("Back", self.back)]
        self._buttons = grid(buttons, FIRST_ROW.move_to(top=NOTE.top))
        self.menu = Menu([self._page_choice], in_order=True)
        self.page = next(iter(PAGES))
        self.menu.focus = 1

    @property
    def page(self) -> str:
        return self._page

    @page.setter
    def page(self, name: str) -> None:
        self._page = name
        self._rows = {action: Action(ACTIONS[action], lambda: self._set_capturing(True)) for action in PAGES[name]}
        rows = grid(list(self._rows.values()), FIRST_ROW.move(0, FIRST_ROW.height + GAP))
        self.menu.offer([self._page_choice, *rows, *self._buttons])

    @property
    def _focused_action(self) -> str | None:
        return next((action for action, row in self._rows.items() if row is self.menu.focused), None)

    def current_hints(self) -> Hints:
        if self.capturing:
            return (("Start" if self.app.using_pad else "Esc", "Cancel"),)
        return CHOOSING_HINTS if self._focused_action else super().current_hints()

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
        if action := self._focused_action:
            rebind(self.app.preferences.bindings, action, self.column, name)
        self._set_capturing(False)

    def handle(self, event: pygame.Event) -> None:
        way = direction_of(event)
        if self.capturing:
            self._capture(event)
        elif way in (LEFT, RIGHT) and self._focused_action:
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
        for row, column in product(self._rows.values(), range(len(HEADINGS))):
            if _cell(row.box, column).collidepoint(point):
                self.menu.focused = row
                self.column = column
                if clicked:
                    self._set_capturing(True)

    def update(self, dt: float) -> None:
        self.parent.update(dt)

    def draw_behind(self, surface: pygame.Surface) -> None:
        self.parent.draw_behind(surface)

    def draw_content(self, canvas: Canvas) -> None:
        for column, heading in enumerate(HEADINGS):
            box = _cell(FIRST_ROW, column)
            canvas.panel(box, RAISED, 255, 8)
            canvas.text(heading, box.center, 16, TEXT, BOLD, "center")
            for action in self._rows:
                self._draw_cell(canvas, action, column)
        canvas.panel(NOTE, radius=8)
        canvas.text(ABOUT, (NOTE.left + 18, NOTE.centery), 15, MUTED, wrap=NOTE.width - 36)
        if warning := self._warning():
            box = FRect(NOTE.left, NOTE.bottom + GAP, NOTE.width, 56)
            canvas.panel(box, WARNING, 250, 8)
            canvas.text(warning, (box.left + 18, box.centery), 15, TEXT, BOLD, wrap=box.width - 36)

    def _draw_cell(self, canvas: Canvas, action: str, column: int) -> None:
        box = _cell(self._rows[action].box, column)
        label = binding_label(self.app.preferences.bindings[action], column)
        ink = NIGHT
        if (action, column) != (self._focused_action, self.column):
            canvas.panel(box, PANEL, 228, 8)
            ink = TEXT if label else RULE
        elif self.capturing:
            canvas.panel(box, TEXT, 255, 8)
            label = "Press a button…" if column == PAD else "Press a key…"
        else:
            canvas.panel(box, ACCENT, 255, 8)
        canvas.text(label or "–", box.center, 18, ink, BOLD, "center", fit=box.width - 16)


def _page_name(page: str) -> str:
    return f"{page} ({list(PAGES).index(page) + 1} of {len(PAGES)})"


def _cell(row: FRect, column: int) -> FRect:
    return FRect(row.right + GAP + column * (CELL_WIDTH + GAP), row.top, CELL_WIDTH, row.height)
