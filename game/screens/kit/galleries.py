"""Picking a track or a car from a grid of pictures."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from pygame import FRect

from game.drawing.cards import cars_that_suit
from game.drawing.readouts import speed_in
from game.screens.kit.picker import Picker
from game.screens.kit.pictures import Portraits, TrackPictures
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.gallery import PER_PAGE, Caption, Gallery
from game.widgets.menu import Menu
from physics.measure import measure
from physics.units import MPH

T = TypeVar("T")
TILES = FRect(64, 112, 1152, 436)
ABOUT = FRect(64, 558, 1152, 44)
FIRST_BUTTON = FRect(64, 610, 377, 44)
BACK_BUTTON = FIRST_BUTTON.move_to(right=TILES.right)
ABOUT_DIRECTION = "A reversed track has its own records. Its rivals are bred when you first race there."
CAR_UNITS_PER_M = 54


class GalleryScreen(MenuScreen, Generic[T]):
    """A gallery that opens on the item `current`. Choosing an item goes back."""

    def __init__(
        self, app: Host, parent: Screen, picker: Picker, items: Sequence[T], current: T, *extras: Control
    ) -> None:
        super().__init__(app, parent)
        self.picker = picker
        self.gallery = Gallery(TILES, items, self.caption, self.draw_picture, self._choose)
        self.gallery.index = items.index(current) if current in items else 0
        back = Action("Back", self.back).at(BACK_BUTTON, centred=True)
        self.menu = Menu([self.gallery, *extras, back], in_order=True)

    @abstractmethod
    def caption(self, item: T) -> Caption: ...

    @abstractmethod
    def describe(self, item: T) -> str: ...

    @abstractmethod
    def draw_picture(self, canvas: Canvas, item: T, place: int, box: FRect) -> None: ...

    @abstractmethod
    def pick(self, item: T) -> None: ...

    def _choose(self, item: T) -> None:
        self.pick(item)
        self.back()

    def draw_content(self, canvas: Canvas) -> None:
        canvas.note(ABOUT, self.menu.focused.help or self.describe(self.gallery.selected))


class TrackGalleryScreen(GalleryScreen[str]):
    title = "Choose a track"

    def __init__(self, app: Host, parent: Screen, picker: Picker) -> None:
        self._is_reversed = picker.is_reversed
        names = ("Forward", "Reversed").__getitem__
        direction = Choice("Direction", self, "is_reversed", (False, True), ABOUT_DIRECTION, names).at(FIRST_BUTTON)
        super().__init__(app, parent, picker, picker.ids_going(self._is_reversed), picker.preferences.track, direction)
        self._pictures = [TrackPictures(self) for _ in range(PER_PAGE)]

    @property
    def is_reversed(self) -> bool:
        return self._is_reversed

    @is_reversed.setter
    def is_reversed(self, backwards: bool) -> None:
        """The track that is picked already turns round too, so Back keeps the new direction."""
        preferences = self.picker.preferences
        turned = dict(zip(self.gallery.items, self.picker.ids_going(backwards), strict=False))
        preferences.track = turned.get(preferences.track, preferences.track)
        self.gallery.items = list(turned.values())
        self._is_reversed = backwards

    def caption(self, item: str) -> Caption:
        track = self.picker.tracks[item]
        return Caption(track.name, f"{track.length_m / 1000:.1f} km")

    def describe(self, item: str) -> str:
        track = self.picker.tracks[item]
        cars = cars_that_suit(track)
        suited = f" It suits {cars.lower()}." if cars else ""
        return (track.layout.about or track.name) + suited

    def draw_picture(self, canvas: Canvas, item: str, place: int, box: FRect) -> None:
        self._pictures[place].draw(canvas, [self.picker.tracks[item]], box)

    def pick(self, item: str) -> None:
        self.picker.preferences.track = item


class CarGalleryScreen(GalleryScreen[str]):
    title = "Choose a car"

    def __init__(self, app: Host, parent: Screen, picker: Picker) -> None:
        super().__init__(app, parent, picker, picker.car_ids, picker.preferences.car)
        self._portraits = [Portraits(self) for _ in range(PER_PAGE)]

    def caption(self, item: str) -> Caption:
        car = measure(self.picker.cars[item])
        units = self.app.preferences.units
        figures = f"{speed_in(car.top_speed_mph * MPH, units):.0f} {units} · Grip {car.skidpad_g:.2f} g"
        return Caption(self.picker.car_name(item), figures)

    def describe(self, item: str) -> str:
        return self.picker.cars[item].spec.about

    def draw_picture(self, canvas: Canvas, item: str, place: int, box: FRect) -> None:
        model = self.picker.cars[item]
        chassis = model.spec.chassis
        units_per_m = min(CAR_UNITS_PER_M, 0.9 * box.width / chassis.length_m, 0.8 * box.height / chassis.width_m)
        self._portraits[place].draw(canvas, model, self.app.preferences.identity.livery, box.center, units_per_m)

    def pick(self, item: str) -> None:
        self.picker.preferences.car = item
