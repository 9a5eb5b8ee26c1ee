"""Pictures that are too slow to paint in a frame."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

import pygame
from pygame import FRect

from game.art.cars import portrait
from game.jobs import Queue
from game.screens.kit.screen import MenuScreen
from game.screens.kit.track_picture import paint_tracks
from game.widgets.canvas import Canvas, Point
from physics.specs import CarModel
from tracks.track import Track

K = TypeVar("K")
T = TypeVar("T")


class Pictures(Generic[K, T]):
    """The pictures for one place on a screen. The first is painted while the screen loads, and later ones by a job."""

    def __init__(self, screen: MenuScreen, paint: Callable[[K], T]) -> None:
        self._screen = screen
        self._paint = paint
        self._painting = screen.lookup(paint, Queue.PAINTING)
        self._painted: dict[K, T | None] = {}

    def get(self, subject: K) -> T | None:
        """The subject's picture, or None until it is painted."""
        if not self._painted.get(subject):
            self._painted[subject] = (self._paint if self._screen.is_warming_up else self._painting.ask)(subject)
        return self._painted[subject]


class Portraits(Pictures[tuple[CarModel, int, int], pygame.Surface]):
    def __init__(self, screen: MenuScreen) -> None:
        super().__init__(screen, _paint_portrait)

    def draw(self, canvas: Canvas, model: CarModel, livery: int, middle: Point, units_per_m: float) -> None:
        length_px = round(units_per_m * model.spec.chassis.length_m * canvas.scale)
        if picture := self.get((model, livery, length_px)):
            canvas.image(picture, middle)


class TrackPictures(Pictures[tuple[tuple[Track, ...], Point, float], pygame.Surface]):
    def __init__(self, screen: MenuScreen) -> None:
        super().__init__(screen, _paint_tracks)

    def draw(self, canvas: Canvas, tracks: Sequence[Track], box: FRect) -> None:
        """Several tracks share the box."""
        if picture := self.get((tuple(tracks), box.size, canvas.scale)):
            canvas.image(picture, box.center)


@lru_cache(maxsize=24)
def _paint_tracks(subject: tuple[tuple[Track, ...], Point, float]) -> pygame.Surface:
    return paint_tracks(*subject)


@lru_cache(maxsize=12)
def _paint_portrait(subject: tuple[CarModel, int, int]) -> pygame.Surface:
    return portrait(*subject)
