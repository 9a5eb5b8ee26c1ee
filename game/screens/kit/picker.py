"""What the screens that pick a track and a car have in common."""

from pathlib import Path

from pygame import FRect

from ai.library import suited_cars
from assets.files import InputError
from assets.progress import report
from game.drawing.cards import draw_car_card, draw_track_facts
from game.drawing.readouts import car_label
from game.screens.kit.pictures import Portraits, TrackPictures
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.storage.preferences import Preferences
from game.storage.store import store
from game.widgets.buttons import Choice
from game.widgets.canvas import Canvas
from physics.course import Course
from physics.measure import measure
from physics.specs import DEFAULT_CAR, CarModel, load_car, own_car_files, shipped_car_ids
from tracks.track import DEFAULT_TRACK, REVERSED, Track, load_track, read_track, reversed_track, track_files

COMPACT_ITEM = FRect(64, 112, 400, 42)
TRACK_CARD = FRect(488, 112, 728, 300)
CAR_CARD = FRect(488, 424, 728, 226)
_CAR_UNITS_PER_M = 68

_last_offered: dict[str, tuple[bytes, Track, Track]] = {}
"""By id, each file's content with its track and the reverse, so that only changed files are built again."""


def tracks_on_offer() -> dict[str, Track]:
    """The tracks as they are on disk now, in the menus' order, and then each of them reversed.

    One that cannot be read is reported and left out.
    """
    found = {}
    shipped = list(suited_cars())
    files = track_files()
    names = sorted(files, key=lambda name: shipped.index(name) if name in shipped else len(shipped))
    for index, name in enumerate(names):
        report("Reading the tracks", index / len(names))
        try:
            found[name] = _content_and_tracks(name, files[name])
        except (InputError, OSError) as error:
            store().tell_once(str(error), files[name])
    _last_offered.clear()
    _last_offered.update(found)
    backward = {track.id: track for _, _, track in found.values() if track.id not in found}
    return {name: track for name, (_, track, _) in found.items()} | backward


def _content_and_tracks(name: str, path: Path) -> tuple[bytes, Track, Track]:
    content = path.read_bytes()
    last = _last_offered.get(name)
    if last and last[0] == content:
        return last
    track = read_track(name, path)
    return content, track, reversed_track(track)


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
        self.preferences = preferences
        self.car_ids = list(self.cars)
        if preferences.track not in self.tracks:
            preferences.track = DEFAULT_TRACK
        if preferences.car not in self.cars:
            preferences.car = DEFAULT_CAR

    @property
    def track(self) -> Track:
        return self._track(self.preferences.track)

    @property
    def model(self) -> CarModel:
        return self._car(self.preferences.car)

    @property
    def course(self) -> Course:
        return Course(self.track, self.model)

    @property
    def forward_ids(self) -> list[str]:
        return [name for name in self.tracks if not self._is_reversed(name)]

    @property
    def is_reversed(self) -> bool:
        return self._is_reversed(self.preferences.track)

    def ids_going(self, backwards: bool) -> list[str]:
        """Every track once, in one direction."""
        return [name + REVERSED if backwards and name + REVERSED in self.tracks else name for name in self.forward_ids]

    def _is_reversed(self, name: str) -> bool:
        return name.endswith(REVERSED) and name.removesuffix(REVERSED) in self.tracks

    def add_car(self, model: CarModel) -> None:
        """Offer a car that was added after this was built, in the choices that are already on show too."""
        if model.id not in self.cars:
            self.car_ids.append(model.id)
        self.cars[model.id] = model

    def choices(self) -> list[Choice]:
        return [
            Choice("Track", self.preferences, "track", list(self.tracks), show=self.track_name),
            Choice("Car", self.preferences, "car", self.car_ids, show=self.car_name),
        ]

    def track_name(self, name: str) -> str:
        return self._track(name).name

    def car_name(self, name: str) -> str:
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


class CourseScreen(MenuScreen):
    """A screen that can draw the cards of a track and a car."""

    def __init__(self, app: Host, parent: Screen | None = None) -> None:
        super().__init__(app, parent)
        self._car_portraits = Portraits(self)
        self._track_pictures = TrackPictures(self)

    def draw_track_card(self, canvas: Canvas, track: Track) -> None:
        self._track_pictures.draw(canvas, [track], draw_track_facts(canvas, TRACK_CARD, track))

    def draw_car(self, canvas: Canvas, model: CarModel) -> None:
        preferences = self.app.preferences
        middle = draw_car_card(canvas, CAR_CARD, model, preferences.units)
        self._car_portraits.draw(canvas, model, preferences.identity.livery, middle, _CAR_UNITS_PER_M)


class PickerScreen(CourseScreen):
    """Shows the cards of the chosen track and car."""

    def __init__(self, app: Host, parent: Screen | None = None) -> None:
        super().__init__(app, parent)
        self.picker = Picker(app.preferences)

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        self.draw_track(canvas)
        self.draw_car(canvas, self.picker.model)

    def draw_track(self, canvas: Canvas) -> None:
        self.draw_track_card(canvas, self.picker.track)
