"""The options, in pages."""

from collections.abc import Callable, Sequence
from typing import get_args

import pygame
from pygame import FRect

from assets.wording import counted
from game.career.saved import latest_career
from game.input.assists import CUSTOM, LEVELS, AssistLevel
from game.screens.kit.page import PageScreen
from game.screens.kit.screen import Host, MenuScreen
from game.screens.options.controls import ControlsScreen
from game.screens.options.identity import IdentityScreen
from game.storage.preferences import Preferences, Zoom
from game.widgets.buttons import Action, Choice, ExplainedChoice
from game.widgets.canvas import TITLE, Canvas
from game.widgets.control import Control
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
PERCENT = "{}%".format
READINGS = FRect(471, 173, 745, 176)


def assist_choice(preferences: Preferences) -> Choice:
    return ExplainedChoice("Assists", AssistLevel(preferences), "name", list(LEVELS)).explaining(LEVEL_HELP)


def _assist_rows(preferences: Preferences) -> list[Choice]:
    switches = (Choice(name, preferences, field, (True, False), about) for field, (name, about) in ASSISTS.items())
    return [assist_choice(preferences), *switches]


def _sound_rows(preferences: Preferences) -> list[Choice]:
    return [
        Choice(name, preferences, field, range(0, 101, 10), about, PERCENT, wraps=False)
        for field, (name, about) in VOLUMES.items()
    ]


def _display_rows(preferences: Preferences) -> list[Choice]:
    return [
        Choice("Full screen", preferences, "full_screen", (False, True), "The window can also be any size."),
        Choice("Resolution", preferences, "sharp", (False, True), SHARP_HELP, ("Smooth", "Full").__getitem__),
        Choice("Speed in", preferences, "units", ("mph", "km/h"), "For the dial, the overlay and the coach."),
    ]


def _camera_rows(preferences: Preferences) -> list[Choice]:
    return [
        Choice("Zoom", preferences, "zoom", get_args(Zoom), ZOOM_HELP, str.capitalize),
        Choice("Shake", preferences, "shake", (True, False), "When your car hits something, or lands from a jump."),
        Choice("Corner calls", preferences, "corner_calls", (True, False), CALLS_HELP),
    ]


class OptionsPage(PageScreen):
    """It has the background of its parent, which may be a paused race."""

    parent: MenuScreen | None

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


class OptionsScreen(OptionsPage):
    def __init__(self, app: Host, parent: MenuScreen | None = None) -> None:
        def page(title: str, rows: Callable[[Preferences], Sequence[Control]], about: str) -> Action:
            return Action(title, lambda: app.show(OptionsPage(app, self, title, rows(app.preferences))), about)

        pages = [
            Action("Name and colours", lambda: app.load(self._identity_screen), "Your name, number and paint."),
            page("Assists", _assist_rows, "How much the car helps you with wheelspin, braking and slides."),
            page("Camera", _camera_rows, "The zoom, the shake, and signs that warn of corners."),
            page("Display", _display_rows, "Full screen, the resolution, and mph or km/h."),
            page("Sound", _sound_rows, "The volume of engines, effects and music."),
            Action("Controls", lambda: app.show(ControlsScreen(app, self)), "Change any key or gamepad button."),
            Action("Gamepad", lambda: app.show(GamepadScreen(app, self)), "Test a gamepad, and set its dead zone."),
        ]
        super().__init__(app, parent, "Options", pages)

    def _identity_screen(self) -> IdentityScreen:
        """A new name will reach the career that was played last."""
        _, career = latest_career(self.app.preferences.career) or (None, None)
        return IdentityScreen(self.app, self, self.app.preferences, career)


class GamepadScreen(OptionsPage):
    """It shows what the game reads from the gamepads now, to set the dead zone by."""

    def __init__(self, app: Host, parent: MenuScreen) -> None:
        sizes = range(0, 51, 5)
        dead_zone = Choice("Dead zone", app.preferences, "dead_zone", sizes, DEAD_ZONE_HELP, PERCENT, wraps=False)
        super().__init__(app, parent, "Gamepad", [dead_zone])

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        keys = self.app.keys
        preferences = self.app.preferences
        left = READINGS.left + 18
        canvas.panel(READINGS)
        heading = counted(len(keys.pads), "gamepad") if keys.pads else "No gamepad"
        canvas.text(heading.upper(), (left, READINGS.top + 34), 24, face=TITLE)
        if not keys.pads:
            canvas.text("Plug one in at any time.", (left, READINGS.top + 60), 16, MUTED, anchor="topleft")
            return
        readings = {  # where each bar starts and ends, from 0 to 1
            "Steer": (0.5 - keys.pushes("left", preferences) / 2, 0.5 + keys.pushes("right", preferences) / 2),
            "Accelerate": (0.0, keys.pushes("throttle", preferences)),
            "Brake": (0.0, keys.pushes("brake", preferences)),
        }
        for row, (name, (low, high)) in enumerate(readings.items()):
            bar = FRect(left + 100, READINGS.top + 74 + 30 * row, READINGS.width - 142, 8)
            canvas.text(name, (left, bar.centery), 16, MUTED)
            canvas.panel(bar, RAISED, 255, 4)
            travel = bar.width - bar.height
            filled = FRect(bar.left + travel * low, bar.top, bar.height + travel * (high - low), bar.height)
            canvas.panel(filled, ACCENT if high > low else RULE, 255, 4)
