"""Assists, damage and units."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pygame import FRect

from game.screens.screen import MenuScreen
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.menu import Action, Choice, Menu
from game.widgets.palette import MUTED

if TYPE_CHECKING:
    from game.app import App

KEYS = {
    "Accelerate": "Up or W",
    "Brake, then reverse": "Down or S",
    "Steer": "Left / Right or A / D",
    "Handbrake": "Space",
    "Reset to the track": "R",
    "Waypoint overlay": "O",
    "Whose waypoints": "Tab",
    "Watch that driver": "V",
    "Pause": "Esc or P",
}


class OptionsScreen(MenuScreen):
    title = "Options"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        wishes, switch = app.preferences, (True, False)
        items: list[Action | Choice] = [
            Choice("Traction", wishes, "traction", switch, "Eases the throttle when the driven wheels spin."),
            Choice(
                "Anti-lock",
                wishes,
                "anti_lock",
                switch,
                "Eases the brake before the wheels lock, so you can still steer.",
            ),
            Choice(
                "Counter-steer",
                wishes,
                "counter_steer",
                switch,
                "Steers into a slide for you, unless you pull the handbrake.",
            ),
            Choice("Damage", wishes, "damage", switch, "Crashes cost every car power and grip. From the next race."),
            Choice("Speed in", wishes, "units", ("mph", "km/h")),
            Action("Back", self.back),
        ]
        self.menu = Menu(items, FRect(64, 112, 400, 50))

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        box = FRect(488, 112, 440, 335)
        canvas.panel(box)
        canvas.text("KEYS", (box.left + 24, box.top + 32), 21, face=TITLE)
        for row, (use, key) in enumerate(KEYS.items()):
            canvas.text(use, (box.left + 24, box.top + 72 + 29 * row), 16, MUTED)
            canvas.text(key, (box.right - 24, box.top + 72 + 29 * row), 16, face=BOLD, anchor="midright")
