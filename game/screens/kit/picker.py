"""What the screens that pick a track and a car have in common."""

from __future__ import annotations

from functools import lru_cache

import pygame
from pygame import FRect

from ai.library import suited_cars
from assets.files import InputError
from assets.progress import report
from game.art.cars import portrait
from game.drawing.cards import draw_car_card, draw_track_card
from game.drawing.readouts import car_label
from game.jobs import Queue
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.storage.preferences import Preferences
from game.storage.store import store
from game.widgets.buttons import Choice
from game.widgets.canvas import Canvas, Point
from physics.course import Course
from physics.measure import measure
from physics.specs import DEFAULT_CAR, CarModel, load_car, own_car_files, shipped_car_ids
from tracks.track import DEFAULT_TRACK, Track, load_track, track_ids

COMPACT_ITEM = FRect(64, 112, 400, 42)
SMALL_ITEM = FRect(64, 112, 400, 36)
TRACK_CARD = FRect(488, 112, 728, 300)
CAR_CARD = FRect(488, 424, 728, 226)

Sitting = tuple[CarModel, int, int]
"""A car, its livery, and the length of its portrait in pixels."""


def tracks_on_offer() -> dict[str, Track]:
    """The tracks as they are on disk now, in the menus' order. An unreadable one is reported and left out."""
    found = {}
    shipped = list(suited_cars())
    names = sorted(track_ids(), key=lambda name: shipped.index(name) if name in shipped else len(shipped))
    for index, name in enumerate(names):
        report("Reading the tracks", index / len(names))
        try:
            found[name] = load_track(name)
        except InputError as error:
            store().tell(str(error))
    return found


def cars_on_offer() -> dict[str, CarModel]:
    """The cars as they are on disk now, each measured. One that cannot be read or driven is reported and left out."""
    found = {}
    for name in [*shipped_car_ids(), *own_car_files()]:
        try:
            model = load_car(name)
            measure(model)  # for its card; the result is kept
            found[name] = model
        except InputError as error:
            store().tell_once(str(error), own_car_files().get(name))
    return found


class Picker:
    """The track and car that the preferences name, and the choices that change them. Build it in the background."""

    def __init__(self, preferences: Preferences) -> None:
        self.tracks = tracks_on_offer()
        self.cars = cars_on_offer()
        self._preferences = preferences
        self._car_ids = list(self.cars)
        if preferences.track not in self.tracks:
            preferences.track = DEFAULT_TRACK
        if preferences.car not in self.cars:
            preferences.car = DEFAULT_CAR

    @property
    def track(self) -> Track:
        return self._track(self._preferences.track)

    @property
    def model(self) -> CarModel:
        return self._car(self._preferences.car)

    @property
    def course(self) -> Course:
        return Course(self.track, self.model)

    def add_car(self, model: CarModel) -> None:
        """Offer a car that was added after this was built, in the choices that are already on show too."""
        if model.id not in self.cars:
            self._car_ids.append(model.id)
        self.cars[model.id] = model

    def choices(self) -> list[Choice]:
        return [
            Choice("Track", self._preferences, "track", list(self.tracks), show=lambda name: self._track(name).name),
            Choice("Car", self._preferences, "car", self._car_ids, show=self._car_name),
        ]

    def _car_name(self, name: str) -> str:
        return car_label(self._car(name), self.cars.values())

    def _car(self, name: str) -> CarModel:
        if name not in self.cars:
            self.add_car(load_car(name))
        return self.cars[name]

    def _track(self, name: str) -> Track:
        """A track that was added after this was built is loaded now."""
        if name not in self.tracks:
            self.tracks[name] = load_track(name)
        return self.tracks[name]


class Portraits:
    """One place on a screen for a car's picture. That is slow to paint, so it appears when a job has done so."""

    def __init__(self, screen: Screen) -> None:
        self._painting = screen.lookup(_paint, Queue.PAINTING)
        self._painted: dict[Sitting, pygame.Surface] = {}

    def paint_now(self, canvas: Canvas, model: CarModel, livery: int, units_per_m: float) -> None:
        """For a screen's `warm_up`, so that it opens with its picture."""
        sitting = _sitting(canvas, model, livery, units_per_m)
        self._painted[sitting] = _paint(sitting)

    def draw(self, canvas: Canvas, model: CarModel, livery: int, middle: Point, units_per_m: float) -> None:
        sitting = _sitting(canvas, model, livery, units_per_m)
        if picture := self._painted.get(sitting) or self._painting.ask(sitting):
            self._painted[sitting] = picture
            canvas.image(picture, middle)


@lru_cache(maxsize=12)
def _paint(sitting: Sitting) -> pygame.Surface:
    return portrait(*sitting)


def _sitting(canvas: Canvas, model: CarModel, livery: int, units_per_m: float) -> Sitting:
    return model, livery, round(units_per_m * model.spec.chassis.length_m * canvas.scale)


class CarCard:
    """A car's figures beside its picture."""

    UNITS_PER_M = 68

    def __init__(self, screen: Screen) -> None:
        self._preferences = screen.app.preferences
        self._portraits = Portraits(screen)

    def warm_up(self, model: CarModel, surface: pygame.Surface) -> None:
        livery = self._preferences.identity.livery
        self._portraits.paint_now(Canvas(surface, centred=True), model, livery, self.UNITS_PER_M)

    def draw(self, canvas: Canvas, model: CarModel) -> None:
        middle = draw_car_card(canvas, CAR_CARD, model, self._preferences.units)
        self._portraits.draw(canvas, model, self._preferences.identity.livery, middle, self.UNITS_PER_M)


class PickerScreen(MenuScreen):
    """Shows the cards of the chosen track and car."""

    def __init__(self, app: Host, parent: Screen | None = None) -> None:
        super().__init__(app, parent)
        self.picker = Picker(app.preferences)
        self.car_card = CarCard(self)

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        draw_track_card(canvas, TRACK_CARD, self.picker.track)
        self.car_card.draw(canvas, self.picker.model)

    def warm_up(self, surface: pygame.Surface) -> None:
        self.car_card.warm_up(self.picker.model, surface)
        super().warm_up(surface)
