"""What the screens that pick a track and a car have in common."""

from __future__ import annotations

from functools import cache

from pygame import FRect

from game.screens.screen import MenuScreen
from game.widgets.canvas import Canvas
from game.widgets.cards import draw_car_card, draw_track_card
from game.widgets.menu import Choice
from physics.specs import CarModel, car_ids, load_car
from tracks.track import Track, load_track, track_ids

FIRST_ITEM = FRect(64, 112, 400, 50)

_track, _car = cache(load_track), cache(load_car)


class PickerScreen(MenuScreen):
    @property
    def track(self) -> Track:
        return _track(self.app.preferences.track)

    @property
    def model(self) -> CarModel:
        return _car(self.app.preferences.car)

    def pickers(self) -> list[Choice]:
        wishes = self.app.preferences
        return [
            Choice("Track", wishes, "track", track_ids(), show=lambda name: _track(name).name),
            Choice("Car", wishes, "car", car_ids(), show=lambda name: _car(name).name),
        ]

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        draw_track_card(canvas, FRect(488, 112, 728, 300), self.track)
        draw_car_card(canvas, FRect(488, 424, 728, 226), self.model, self.app.preferences.units)
