"""A race as a picture: ground, tyre marks, dust and cars, through the camera."""

import math
from typing import Generic, TypeVar

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.ground import GroundArt
from game.art.particles import Particles
from game.art.view import View
from game.drawing.camera import Camera
from game.race.live import Footage
from game.race.race import RaceState
from tracks.surfaces import Surface

BAKING_BUDGET_S = 0.003
"""The time that each frame gives to the ground tiles round a view."""
GHOST_OPACITY = 145

# A tyre's trace grows from nothing to full strength between these sliding speeds.
SKID_FROM_MS = 2.6
SKID_FULL_MS = 8.0

# The rear wheels throw up loose ground even when they only roll.
_REAR_WHEELS = (0, 0, 1, 1)
_THROWN_FULL_MS = 90  # the speed at which that would leave a trace of full strength, but for the next limit
_MOST_THROWN = 0.25
_LEAST_THROWN = 0.1

# Sparks grow from none to the most between these speeds of impact.
SPARKS_FROM_MS = 0.6
SPARKS_FULL_MS = 6.0

_RESET_M = 4  # a wheel that moves further in one frame was put back on the road, and leaves no trace
_TRACE_MARGIN_M = 12  # traces are left this far outside the view
_CAR_MARGIN_M = 5  # a car this far outside the view may still show in it
_AIRBORNE_FROM_M = 0.08  # a car's body rises this far on its springs alone
_BRAKE_LIGHTS_FROM = 0.05  # share of full braking

F = TypeVar("F", bound=Footage)


class _ShownGround:
    """The ground of the scene that was last on show. Its tiles are most of the game's memory.

    Each scene has ground of its own, since the next is made on another thread while this one is drawn.
    """

    def __init__(self) -> None:
        self.art: GroundArt | None = None
        self._views: list[View] = []

    def note(self, art: GroundArt, views: list[View]) -> None:
        """Call on the frame's thread. A scene that has gone off show keeps only the tiles that it would resume with."""
        if self.art and self.art is not art:
            self.art.keep_only_near(self._views)
        self.art = art
        self._views = views


_shown = _ShownGround()


class Scene(Generic[F]):
    """Follows the car `subject`. Each of the `others` has a pane of `size` too, and they share all of their art.

    It is slow to make, as it paints all of its first picture.
    """

    def __init__(self, live: F, size: tuple[int, int], subject: int, *others: int) -> None:
        self.live = live
        self.subjects = [subject, *others]
        self._wheels_before = self._wheel_positions()
        self._baking_pane = 0
        self._make_cameras(size)
        self._make_art(inherited=_shown.art)
        for view in self.views:
            self._ground.prepare(view, math.inf)

    @property
    def subject(self) -> int:
        return self.subjects[0]

    @subject.setter
    def subject(self, index: int) -> None:
        self.subjects[0] = index

    @property
    def view(self) -> View:
        return self.views[0]

    def make_camera(self, size: tuple[int, int]) -> Camera:
        return Camera(self.live.race.track, self.live.race.fastest_ms, size, len(self.subjects))

    def resize(self, size: tuple[int, int]) -> None:
        """At a new zoom, the old ground is shown scaled until the frames that follow have painted it again."""
        self._make_cameras(size)
        if self._zoom != self._ground.px_per_m:
            self._make_art(inherited=self._ground)

    def update(self, dt: float, rate: float = 1.0) -> None:
        """`rate` is how fast the race's time passes, in a replay."""
        self._move_cameras(dt)
        _shown.note(self._ground, self.views)
        # One pane keeps the baker until it has all that it needs: a change of view drops half-baked tiles.
        budget_s = BAKING_BUDGET_S * max(len(self.views), rate)
        if self._ground.prepare(self.views[self._baking_pane], budget_s):
            self._baking_pane = (self._baking_pane + 1) % len(self.views)
        if dt * rate:
            self._leave_traces()
            self._throw_sparks()
            self._particles.update(dt * rate)

    def draw_ground(self, surface: pygame.Surface, pane: int = 0) -> None:
        if surface.size != self.view.size:
            self.resize(surface.size)
        self._ground.draw(surface, self.views[pane])

    def draw_ghost(self, surface: pygame.Surface, livery: int, x: float, y: float, angle: float) -> None:
        """A car like the one that is followed, which can be seen through."""
        if not self.view.sees(x, y, _CAR_MARGIN_M):
            return
        side = math.ceil((self.live.race.models[self.subject].spec.chassis.length_m + 3) * self._zoom)
        image = pygame.Surface((side, side), pygame.SRCALPHA)
        close_up = View(x, y, self._zoom, image.size)
        self._car_art[self.subject].draw(image, close_up, livery, x, y, angle)
        image.fill((GHOST_OPACITY,) * 4, special_flags=pygame.BLEND_RGBA_MULT)
        corner = pygame.Vector2(self.view.origin) - close_up.origin
        surface.blit(image, corner, special_flags=pygame.BLEND_PREMULTIPLIED)

    def draw_cars(self, surface: pygame.Surface, pane: int = 0) -> None:
        """Shadows, then dust, then the cars with the highest on top, then what they pass under."""
        race = self.live.race
        cars = race.cars
        view = self.views[pane]
        poses = self.poses.tolist()
        heights_m = np.maximum(cars["z"] - cars["wheels"]["ground_m"].mean(axis=1) - _AIRBORNE_FROM_M, 0).tolist()
        braking = (cars["braking"] > _BRAKE_LIGHTS_FROM).tolist()
        seen = [i for i, (x, y, _) in enumerate(poses) if view.sees(x, y, _CAR_MARGIN_M)]
        seen.sort(key=lambda i: heights_m[i])
        for i in seen:
            x, y, angle = poses[i]
            self._car_art[i].draw_shadow(surface, view, x, y, angle, heights_m[i])
        self._particles.draw(surface, view)
        for i in seen:
            self._car_art[i].draw(
                surface,
                view,
                race.scores[i].entrant.livery,
                *poses[i],
                steer_rad=float(cars["steer_rad"][i]),
                braking=braking[i],
                damage=float(cars["damage"][i]),
                height_m=heights_m[i],
            )
        self._ground.draw_overhead(surface, view)

    def _make_cameras(self, size: tuple[int, int]) -> None:
        self._cameras = [self.make_camera(size) for _ in self.subjects]
        self._zoom = self._cameras[0].px_per_m
        self._move_cameras(0.0)

    def _make_art(self, inherited: GroundArt | None) -> None:
        self._ground = GroundArt(self.live.race.track, self._zoom)
        if inherited:
            self._ground.inherit(inherited)
            if inherited.px_per_m != self._zoom:  # stand-ins are of use only where the cameras look
                self._ground.keep_only_near(self.views)
        self._car_art = _art_of_each_car(self.live.race, self._zoom)
        self._particles = Particles(self._zoom)

    def _move_cameras(self, dt: float) -> None:
        self.poses = self.live.poses()
        self.views: list[View] = []
        for camera, subject in zip(self._cameras, self.subjects, strict=True):
            car = self.live.race.cars[subject]
            x, y, _ = self.poses[subject].tolist()
            self.views.append(camera.follow(x, y, car.vx, car.vy, car.lap.station_m, dt))

    def _wheel_positions(self) -> np.ndarray:
        """[car, wheel, x and y]"""
        wheels = self.live.race.cars["wheels"]
        return np.stack([wheels["x"], wheels["y"]], axis=-1)

    def _leave_traces(self) -> None:
        """Tyre marks and dust, from where each wheel was on the last frame to where it is."""
        cars = self.live.race.cars
        surfaces = cars["wheels"]["surface"]
        positions = self._wheel_positions()
        strengths = _trace_strengths(cars)
        for car, wheel in np.argwhere(strengths > 0).tolist():
            x0, y0 = self._wheels_before[car, wheel].tolist()
            x1, y1 = positions[car, wheel].tolist()
            near_view = any(view.sees(x1, y1, _TRACE_MARGIN_M) for view in self.views)
            if near_view and math.hypot(x1 - x0, y1 - y0) < _RESET_M:
                surface = Surface(surfaces[car, wheel])
                strength = float(strengths[car, wheel])
                self._ground.mark(x0, y0, x1, y1, surface, strength)
                self._particles.emit(surface, x1, y1, float(cars["vx"][car]), float(cars["vy"][car]), strength)
        self._wheels_before = positions

    def _throw_sparks(self) -> None:
        cars = self.live.race.cars
        impacts_ms = self.live.hardest_impacts
        for car in np.flatnonzero(impacts_ms > SPARKS_FROM_MS).tolist():
            self._particles.sparks(cars["x"][car], cars["y"][car], min(impacts_ms[car] / SPARKS_FULL_MS, 1.0))


def _art_of_each_car(race: RaceState, px_per_m: float) -> list[CarArt]:
    """Cars of one model share theirs."""
    art = {
        model: CarArt(model, px_per_m, {score.entrant.livery for score in race.class_standings(model)})
        for model in race.classes
    }
    return [art[model] for model in race.models]


def _trace_strengths(cars: np.ndarray) -> np.ndarray:
    """How strong a mark and how much dust each wheel leaves, from 0 to 1, as [car, wheel]."""
    wheels = cars["wheels"]
    sliding = np.clip((wheels["skid_ms"] - SKID_FROM_MS) / (SKID_FULL_MS - SKID_FROM_MS), 0, 1)
    rolling = np.minimum(cars["speed_ms"] / _THROWN_FULL_MS, _MOST_THROWN)
    thrown = wheels["ground"]["looseness"] * rolling[:, None] * _REAR_WHEELS
    thrown[thrown <= _LEAST_THROWN] = 0
    return np.where(wheels["load_n"] > 0, np.maximum(sliding, thrown), 0)
