"""A race as a picture: ground, tyre marks, dust and cars, through the camera."""

import math
from functools import lru_cache
from typing import Generic, TypeVar

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.ground import GroundArt
from game.art.particles import Particles
from game.art.view import View
from game.drawing.camera import Camera
from game.race.live import Footage
from tracks.surfaces import Surface
from tracks.track import Track

BAKING_BUDGET_S = 0.003
SKID_FROM_MS, SKID_FULL_MS = 2.6, 8.0
SPARKS_FROM_MS = 0.6
GHOST_OPACITY = 145

F = TypeVar("F", bound=Footage)


@lru_cache(maxsize=1)
def _ground_art(track: Track, px_per_m: float) -> GroundArt:
    """Only one scene is up at a time, so they share one cache of tiles, which is most of the game's memory."""
    return GroundArt(track, px_per_m)


class Scene(Generic[F]):
    """Follows the car `subject`. With a `second`, there are two panes of `size`, which share all of their art."""

    def __init__(self, live: F, size: tuple[int, int], subject: int, second: int | None = None) -> None:
        self.live, self.subjects = live, [subject] if second is None else [subject, second]
        self._wheels_before = self._wheel_positions()
        self._zoom, self._baking = 0.0, 0
        self.resize(size)

    @property
    def subject(self) -> int:
        return self.subjects[0]

    @subject.setter
    def subject(self, index: int) -> None:
        self.subjects[0] = index

    @property
    def view(self) -> View:
        return self.views[0]

    @property
    def _ground(self) -> GroundArt:
        return _ground_art(self.live.race.track, self._zoom)

    def make_camera(self, size: tuple[int, int]) -> Camera:
        return Camera(self.live.race.track, self.live.race.fastest_ms, size, len(self.subjects) > 1)

    def resize(self, size: tuple[int, int]) -> None:
        self._cameras = [self.make_camera(size) for _ in self.subjects]
        if (zoom := self._cameras[0].px_per_m) != self._zoom:
            self._zoom = zoom
            self._ground.clear_marks()
            self._car_art, self._particles = CarArt(self.live.race.model, zoom), Particles(zoom)
        self._look(0.0)
        for view in self.views:
            self._ground.prepare(view, math.inf)

    def update(self, dt: float, rate: float = 1.0) -> None:
        """`rate` is how fast the race's time passes, in a replay."""
        self._look(dt)
        # One pane keeps the baker until it has all that it needs: a change of view drops half-baked tiles.
        if self._ground.prepare(self.views[self._baking], BAKING_BUDGET_S * max(len(self.views), rate)):
            self._baking = (self._baking + 1) % len(self.views)
        if dt * rate:
            self._leave_traces()
            self._particles.update(dt * rate)

    def draw_ground(self, surface: pygame.Surface, pane: int = 0) -> None:
        if surface.size != self.view.size:
            self.resize(surface.size)
        self._ground.draw(surface, self.views[pane])

    def draw_ghost(self, surface: pygame.Surface, livery: int, x: float, y: float, angle: float) -> None:
        """A car that can be seen through."""
        view, side = self.view, math.ceil((self.live.race.model.spec.chassis.length_m + 3) * self._zoom)
        if view.sees(x, y, 5):
            image, close = pygame.Surface((side, side), pygame.SRCALPHA), View(x, y, self._zoom, (side, side))
            self._car_art.draw(image, close, livery, x, y, angle)
            image.fill((GHOST_OPACITY,) * 4, special_flags=pygame.BLEND_RGBA_MULT)
            corner = view.origin[0] - close.origin[0], view.origin[1] - close.origin[1]
            surface.blit(image, corner, special_flags=pygame.BLEND_PREMULTIPLIED)

    def draw_cars(self, surface: pygame.Surface, pane: int = 0) -> None:
        race, view = self.live.race, self.views[pane]
        cars, poses = race.cars, self.poses.tolist()
        heights = np.maximum(cars["z"] - cars["wheels"]["ground_m"].mean(axis=1) - 0.08, 0).tolist()
        braking = (cars["braking"] > 0.05).tolist()
        seen = sorted((i for i, (x, y, _) in enumerate(poses) if view.sees(x, y, 5)), key=heights.__getitem__)
        for i in seen:
            x, y, angle = poses[i]
            self._car_art.draw_shadow(surface, view, x, y, angle, heights[i])
        self._particles.draw(surface, view)
        for i in seen:
            self._car_art.draw(
                surface,
                view,
                race.scores[i].entrant.livery,
                *poses[i],
                steer_rad=float(cars["steer_rad"][i]),
                braking=braking[i],
                damage=float(cars["damage"][i]),
                height_m=heights[i],
            )
        self._ground.draw_overhead(surface, view)

    def _look(self, dt: float) -> None:
        self.poses = self.live.poses()
        self.views: list[View] = []
        for camera, subject in zip(self._cameras, self.subjects, strict=True):
            car, (x, y, _) = self.live.race.cars[subject], self.poses[subject].tolist()
            self.views.append(camera.follow(x, y, car.vx, car.vy, car.lap.station_m, dt))

    def _wheel_positions(self) -> np.ndarray:
        wheels = self.live.race.cars["wheels"]
        return np.stack([wheels["x"], wheels["y"]], axis=-1)

    def _leave_traces(self) -> None:
        cars, now = self.live.race.cars, self._wheel_positions()
        wheels = cars["wheels"]
        strength = np.clip((wheels["skid_ms"] - SKID_FROM_MS) / (SKID_FULL_MS - SKID_FROM_MS), 0, 1)
        # Loose ground is thrown up by the rear wheels even when they only roll.
        thrown = wheels["ground"]["looseness"] * np.minimum(cars["speed_ms"] / 90, 0.25)[:, None] * (0, 0, 1, 1)
        strength = np.maximum(strength, thrown * (thrown > 0.1)) * (wheels["load_n"] > 0)
        for i, w in np.argwhere(strength > 0).tolist():
            (x0, y0), (x1, y1) = self._wheels_before[i, w].tolist(), now[i, w].tolist()
            if any(view.sees(x1, y1, 12) for view in self.views) and math.hypot(x1 - x0, y1 - y0) < 4:
                surface, amount = Surface(wheels["surface"][i, w]), float(strength[i, w])
                self._ground.mark(x0, y0, x1, y1, surface, amount)
                self._particles.emit(surface, x1, y1, float(cars["vx"][i]), float(cars["vy"][i]), amount)
        self._wheels_before = now
        for i in np.flatnonzero(self.live.hardest_impacts > SPARKS_FROM_MS).tolist():
            self._particles.sparks(cars["x"][i], cars["y"][i], min(self.live.hardest_impacts[i] / 6, 1.0))
