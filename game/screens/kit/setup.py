"""The base of the screens that set up a race."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.race.modes.championship import Championship
from game.race.setup import RaceSetup
from game.screens.kit.galleries import CarGalleryScreen, TrackGalleryScreen
from game.screens.kit.picker import CAR_CARD, TRACK_CARD, PickerScreen
from game.screens.kit.screen import Host, Screen
from game.widgets.buttons import GalleryChoice
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.menu import cue, is_click

HandOver = Callable[[Callable[[], RaceSetup | Championship]], None]
"""Takes a function that makes the race that has been set up.

A set-up screen that has one calls it, and starts no race.
"""

SETUP_ROW = FRect(64, 112, 400, 48)


class SetupScreen(PickerScreen):
    """A screen whose rows for the track and the car open galleries. So does a click on either card."""

    hand_over: HandOver | None = None

    def __init__(self, app: Host, parent: Screen | None = None) -> None:
        super().__init__(app, parent)
        picker = self.picker
        self.track_row = GalleryChoice("Track", app.preferences, "track", (), show=picker.track_name)
        self.track_row.opening(lambda: app.load(lambda: TrackGalleryScreen(app, self, picker)))
        self.track_row.values = picker.ids_going(picker.is_reversed)
        self.car_row = GalleryChoice("Car", app.preferences, "car", picker.car_ids, show=picker.car_name)
        self.car_row.opening(lambda: app.load(lambda: CarGalleryScreen(app, self, picker)))

    def cards(self) -> list[tuple[FRect, Control]]:
        """Each card on show, with the row that a click on the card works."""
        return [(TRACK_CARD, self.track_row), (CAR_CARD, self.car_row)]

    def handle(self, event: pygame.Event) -> None:
        if is_click(event):
            at = Canvas(self.app.surface, centred=True).units(event.pos)
            if row := next((row for box, row in self.cards() if box.collidepoint(at)), None):
                cue(row.sound)
                row.confirm()
                return
        super().handle(event)

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.track_row.value not in self.track_row.values:
            self.track_row.values = self.picker.ids_going(self.picker.is_reversed)
