"""Assists, sound, the display and the controls."""

from __future__ import annotations

import pygame
from pygame import FRect

from game.drawing.readouts import counted
from game.screens.controls import ControlsScreen
from game.screens.screen import Host, MenuScreen
from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import Action, Choice, Menu
from game.widgets.palette import ACCENT, MUTED, RAISED, RULE

ASSISTS = {
    "traction": ("Traction", "Eases the throttle when the driven wheels spin."),
    "anti_lock": ("Anti-lock", "Eases the brake before the wheels lock, so you can still steer."),
    "counter_steer": ("Counter-steer", "Steers into a slide for you, unless you pull the handbrake."),
}
VOLUMES = {
    "master_volume": ("Volume", "All sound."),
    "engine_volume": ("Engines", "Yours, and those of the cars nearby."),
    "effects_volume": ("Effects", "Tyres, impacts, the start lights and menus."),
    "music_volume": ("Music", "In menus and in races."),
}
DEAD_ZONE_HELP = "How far a stick moves before it counts. Raise it if the car steers by itself."


class OptionsScreen(MenuScreen):
    """It has the background of its parent, which may be a paused race."""

    title = "Options"
    parent: MenuScreen | None

    def __init__(self, app: Host, parent: MenuScreen | None = None) -> None:
        super().__init__(app, parent)
        preferences = app.preferences
        percent = "{}%".format
        items: list[Action | Choice] = [
            *(Choice(name, preferences, field, (True, False), about) for field, (name, about) in ASSISTS.items()),
            Choice("Speed in", preferences, "units", ("mph", "km/h"), "For the dial, the overlay and the coach."),
            *(
                Choice(name, preferences, field, range(0, 101, 10), about, percent, wraps=False)
                for field, (name, about) in VOLUMES.items()
            ),
            Choice("Full screen", preferences, "full_screen", (False, True), "The window can also be any size."),
            Choice("Dead zone", preferences, "dead_zone", range(0, 51, 5), DEAD_ZONE_HELP, percent, wraps=False),
            Action("Controls", lambda: app.show(ControlsScreen(app, self)), "Change any key or gamepad button."),
            Action("Back", self.back, "Changes are saved as you make them."),
        ]
        self.menu = Menu(items, FRect(64, 112, 440, 38))

    def update(self, dt: float) -> None:
        if self.parent:
            self.parent.update(dt)
        else:
            super().update(dt)

    def draw_behind(self, surface: pygame.Surface) -> None:
        if self.parent:
            self.parent.draw_behind(surface)
        else:
            super().draw_behind(surface)

    def draw_content(self, canvas: Canvas) -> None:
        box = FRect(528, 112, 440, 128)
        canvas.panel(box)
        canvas.text(self.menu.focused.label.upper(), (box.left + 24, box.top + 34), 24, face=TITLE)
        canvas.text(self.menu.focused.help, (box.left + 24, box.top + 60), 16, MUTED, anchor="topleft", wrap=392)
        self._draw_pads(canvas, FRect(528, 247, 440, 173 if self.app.keys.pads else 128))

    def _draw_pads(self, canvas: Canvas, box: FRect) -> None:
        """What the game reads from them now, to set the dead zone by."""
        keys = self.app.keys
        preferences = self.app.preferences
        left = box.left + 24
        canvas.panel(box)
        heading = counted(len(keys.pads), "gamepad") if keys.pads else "No gamepad"
        canvas.text(heading.upper(), (left, box.top + 34), 24, face=TITLE)
        if not keys.pads:
            canvas.text("Plug one in at any time.", (left, box.top + 60), 16, MUTED, anchor="topleft")
            return
        readings = {  # where each bar starts and ends, from 0 to 1
            "Steer": (0.5 - keys.pushes("left", preferences) / 2, 0.5 + keys.pushes("right", preferences) / 2),
            "Accelerate": (0.0, keys.pushes("throttle", preferences)),
            "Brake": (0.0, keys.pushes("brake", preferences)),
        }
        for row, (name, (low, high)) in enumerate(readings.items()):
            y = box.top + 78 + 30 * row
            canvas.text(name, (left, y), 16, MUTED)
            canvas.panel(FRect(left + 100, y - 4, 292, 8), RAISED, 255, 4)
            filled = FRect(left + 100 + 284 * low, y - 4, 8 + 284 * (high - low), 8)
            canvas.panel(filled, ACCENT if high > low else RULE, 255, 4)
