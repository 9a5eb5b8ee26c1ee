"""What the screens that pick a track and a car have in common."""

from __future__ import annotations

from functools import cache

from pygame import FRect

from assets.files import InputError
from game.drawing.cards import draw_car_card, draw_track_card
from game.screens.screen import Host, MenuScreen
from game.widgets.canvas import Canvas
from game.widgets.menu import Choice
from physics.measure import measure
from physics.specs import DEFAULT_CAR, CarModel, car_ids, load_car
from tracks.track import DEFAULT_TRACK, Track, load_track, track_ids

FIRST_ITEM, COMPACT_ITEM = FRect(64, 112, 400, 50), FRect(64, 112, 400, 42)
TRACK_CARD, CAR_CARD = FRect(488, 112, 728, 300), FRect(488, 424, 728, 226)


def tracks_on_offer(app: Host) -> dict[str, Track]:
    """As they are on disk now. One that cannot be read is reported and left out."""
    found = {}
    for name in track_ids():
        try:
            found[name] = load_track(name)
        except InputError as error:
            app.notify(str(error))
    return found


@cache
def cars_on_offer() -> dict[str, CarModel]:
    return {name: load_car(name) for name in car_ids()}


class PickerScreen(MenuScreen):
    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.tracks, self.cars, preferences = tracks_on_offer(app), cars_on_offer(), app.preferences
        for model in self.cars.values():
            measure(model)  # for its card; the result is kept
        preferences.track = preferences.track if preferences.track in self.tracks else DEFAULT_TRACK
        preferences.car = preferences.car if preferences.car in self.cars else DEFAULT_CAR

    @property
    def track(self) -> Track:
        return self._track(self.app.preferences.track)

    @property
    def model(self) -> CarModel:
        return self.cars[self.app.preferences.car]

    def _track(self, name: str) -> Track:
        return self.tracks.get(name) or load_track(name)

    def pickers(self) -> list[Choice]:
        preferences = self.app.preferences
        return [
            Choice("Track", preferences, "track", list(self.tracks), show=lambda name: self._track(name).name),
            Choice("Car", preferences, "car", list(self.cars), show=lambda name: self.cars[name].name),
        ]

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        draw_track_card(canvas, TRACK_CARD, self.track)
        draw_car_card(canvas, CAR_CARD, self.model, self.app.preferences.units)
