"""Assists, sound, the display and the controls."""

from typing import get_args

import pygame
from pygame import FRect

from game.career.saved import latest_career
from game.drawing.readouts import counted
from game.input.assists import CUSTOM, LEVELS, AssistLevel
from game.screens.kit.screen import Host, MenuScreen
from game.screens.options.controls import ControlsScreen
from game.screens.options.identity import IdentityScreen
from game.storage.preferences import Preferences, Zoom
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, MUTED, RAISED, RULE

LEVEL_HELP = {
    "Grip": "The car catches every slide for you. Press Right for slides that you can hold.",
    "Slide": "Steer and stay on the throttle, or tap the handbrake, to slide. Let go of the steering to straighten.",
    "None": "Nothing helps. Catch your own slides.",
    CUSTOM: "Your own choice of the switches.",
}
ASSISTS = {
    "traction": ("Traction", "Eases the throttle when the driven wheels spin."),
    "anti_lock": ("Anti-lock", "Eases the brake before the wheels lock, so you can still steer."),
    "counter_steer": ("Counter-steer", "Steers into a slide for you, unless you pull the handbrake."),
    "slides": ("Slides", "Lets the throttle or the handbrake start a slide, and holds it at the angle that you steer."),
}
VOLUMES = {
    "master_volume": ("Volume", "All sound."),
    "engine_volume": ("Engines", "Yours, and those of the cars nearby."),
    "effects_volume": ("Effects", "Tyres, impacts, the start lights and menus."),
    "music_volume": ("Music", "In menus and in races."),
}
ZOOM_HELP = "It draws back as you go faster, unless it is fixed. A split screen has a steady zoom of its own."
CALLS_HELP = "A sign gives the shape and speed of a corner that you must brake for before it comes into view."
SHARP_HELP = "A very large window is drawn smaller and scaled up, to stay smooth. Full is sharper there, and slower."
DEAD_ZONE_HELP = "How far a stick moves before it counts. Raise it if the car steers by itself."


class AssistChoice(Choice):
    """Its help is that of the level on show."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__("Assists", AssistLevel(preferences), "name", list(LEVELS))

    def draw(self, canvas: Canvas, focused: bool) -> None:
        self.help = LEVEL_HELP[self.value]
        super().draw(canvas, focused)


class OptionsScreen(MenuScreen):
    """It has the background of its parent, which may be a paused race."""

    title = "Options"
    parent: MenuScreen | None

    def __init__(self, app: Host, parent: MenuScreen | None = None) -> None:
        super().__init__(app, parent)
        back = Action("Back", self.back, "Changes are saved as you make them.")
        self.menu = Menu([*self.items(), back], FRect(64, 112, 440, 32))

    def items(self) -> list[Action | Choice]:
        app = self.app
        preferences = app.preferences
        percent = "{}%".format
        return [
            AssistChoice(preferences),
            Action("Each assist", lambda: app.show(AssistsScreen(app, self)), "Switch them on and off one by one."),
            Choice("Speed in", preferences, "units", ("mph", "km/h"), "For the dial, the overlay and the coach."),
            *(
                Choice(name, preferences, field, range(0, 101, 10), about, percent, wraps=False)
                for field, (name, about) in VOLUMES.items()
            ),
            Choice("Full screen", preferences, "full_screen", (False, True), "The window can also be any size."),
            Choice("Resolution", preferences, "sharp", (False, True), SHARP_HELP, ("Smooth", "Full").__getitem__),
            Choice("Dead zone", preferences, "dead_zone", range(0, 51, 5), DEAD_ZONE_HELP, percent, wraps=False),
            Action(
                "Name and colours",
                lambda: app.load(self._identity_screen),
                "Your name, number and paint, in every mode.",
            ),
            Action("Camera", lambda: app.show(CameraScreen(app, self)), "Its zoom and shake, and calls for corners."),
            Action("Controls", lambda: app.show(ControlsScreen(app, self)), "Change any key or gamepad button."),
        ]

    def _identity_screen(self) -> IdentityScreen:
        """A new name will reach the career that was played last."""
        _, career = latest_career(self.app.preferences.career) or (None, None)
        return IdentityScreen(self.app, self, self.app.preferences, career)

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
        if type(self) is OptionsScreen:  # only this page has the dead zone
            self.draw_readings(canvas, FRect(528, 247, 440, 173 if self.app.keys.pads else 128))

    def draw_readings(self, canvas: Canvas, box: FRect) -> None:
        """What the game reads from the gamepads now, to set the dead zone by."""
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


class AssistsScreen(OptionsScreen):
    title = "Assists"

    def items(self) -> list[Action | Choice]:
        preferences = self.app.preferences
        return [Choice(name, preferences, field, (True, False), about) for field, (name, about) in ASSISTS.items()]


class CameraScreen(OptionsScreen):
    title = "Camera"

    def items(self) -> list[Action | Choice]:
        preferences = self.app.preferences
        return [
            Choice("Zoom", preferences, "zoom", get_args(Zoom), ZOOM_HELP, str.capitalize),
            Choice("Shake", preferences, "shake", (True, False), "When your car hits something, or lands from a jump."),
            Choice("Corner calls", preferences, "corner_calls", (True, False), CALLS_HELP),
        ]
