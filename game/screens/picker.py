"""What the screens that pick a track and a car have in common."""

from __future__ import annotations

from functools import cache

import pygame
from pygame import FRect

from assets.files import InputError
from assets.progress import report
from game.drawing.cards import draw_car_card, draw_track_card
from game.jobs import Queue
from game.screens.screen import Host, MenuScreen, Screen
from game.storage.preferences import Preferences
from game.storage.store import store
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.menu import Choice
from game.widgets.palette import MUTED
from physics.measure import measure
from physics.specs import DEFAULT_CAR, CarModel, car_ids, load_car
from tracks.track import DEFAULT_TRACK, Track, load_track, track_ids

FIRST_ITEM = FRect(64, 112, 400, 50)
COMPACT_ITEM = FRect(64, 112, 400, 42)
TRACK_CARD = FRect(488, 112, 728, 300)
CAR_CARD = FRect(488, 424, 728, 226)

Portrait = tuple[CarModel, tuple[int, int]]
"""A car, and the size of the window that it is painted for."""


def tracks_on_offer() -> dict[str, Track]:
    """As they are on disk now. One that cannot be read is reported and left out."""
    found = {}
    names = track_ids()
    for index, name in enumerate(names):
        report("Reading the tracks", index / len(names))
        try:
            found[name] = load_track(name)
        except InputError as error:
            store().tell(str(error))
    return found


@cache
def cars_on_offer() -> dict[str, CarModel]:
    return {name: load_car(name) for name in car_ids()}


class Picker:
    """The track and car that the preferences name, and the choices that change them. Build it in the background."""

    def __init__(self, preferences: Preferences) -> None:
        self.tracks = tracks_on_offer()
        self.cars = cars_on_offer()
        self._preferences = preferences
        for model in self.cars.values():
            measure(model)  # for its card; the result is kept
        if preferences.track not in self.tracks:
            preferences.track = DEFAULT_TRACK
        if preferences.car not in self.cars:
            preferences.car = DEFAULT_CAR

    @property
    def track(self) -> Track:
        return self._track(self._preferences.track)

    @property
    def model(self) -> CarModel:
        return self.cars[self._preferences.car]

    def choices(self) -> list[Choice]:
        return [
            Choice("Track", self._preferences, "track", list(self.tracks), show=lambda name: self._track(name).name),
            Choice("Car", self._preferences, "car", list(self.cars), show=lambda name: self.cars[name].name),
        ]

    def _track(self, name: str) -> Track:
        """One that has been added since this was built is loaded now."""
        if name not in self.tracks:
            self.tracks[name] = load_track(name)
        return self.tracks[name]


class CarCard:
    """A car's picture is slow to paint the first time. That is done in the background, with its name shown."""

    def __init__(self, screen: Screen) -> None:
        self._preferences = screen.app.preferences
        self._painted: set[Portrait] = set()
        self._painting = screen.lookup(self._paint, Queue.PAINTING)

    def warm_up(self, model: CarModel, surface: pygame.Surface) -> None:
        """For the screen's own `warm_up`, so that it opens with its picture."""
        self._painted.add(self._paint((model, surface.size)))

    def draw(self, canvas: Canvas, model: CarModel) -> None:
        portrait = model, canvas.surface.size
        if portrait in self._painted or self._painting.ask(portrait):
            self._painted.add(portrait)
            draw_car_card(canvas, CAR_CARD, model, self._preferences.units)
        else:
            canvas.panel(CAR_CARD)
            canvas.text(f"{model.name}…", CAR_CARD.center, 17, MUTED, MEDIUM, "center")

    def _paint(self, portrait: Portrait) -> Portrait:
        """Drawing the card once leaves its picture in the cache."""
        model, window_size = portrait
        draw_car_card(Canvas(pygame.Surface(window_size), centred=True), CAR_CARD, model, self._preferences.units)
        return portrait


class PickerScreen(MenuScreen):
    """Shows the cards of the chosen track and car."""

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.picker = Picker(app.preferences)
        self.tracks = self.picker.tracks
        self.cars = self.picker.cars
        self.car_card = CarCard(self)

    @property
    def track(self) -> Track:
        return self.picker.track

    @property
    def model(self) -> CarModel:
        return self.picker.model

    def pickers(self) -> list[Choice]:
        return self.picker.choices()

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        draw_track_card(canvas, TRACK_CARD, self.track)
        self.car_card.draw(canvas, self.model)

    def warm_up(self, surface: pygame.Surface) -> None:
        self.car_card.warm_up(self.model, surface)
        super().warm_up(surface)
