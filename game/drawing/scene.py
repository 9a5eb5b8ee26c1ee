"""A live race as a picture: ground, tyre marks, dust and cars, through the camera."""

import math

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.ground import GroundArt
from game.art.particles import Particles
from game.drawing.camera import Camera
from game.race.live import LiveRace
from tracks.surfaces import Surface

BAKING_BUDGET_S = 0.003
SKID_FROM_MS, SKID_FULL_MS = 2.6, 8.0
SPARKS_FROM_MS = 0.6


class Scene:
    def __init__(self, live: LiveRace, size: tuple[int, int], subject: int) -> None:
        self.live, self.subject = live, subject
        self._wheels_before = self._wheel_positions()
        self.resize(size)

    def resize(self, size: tuple[int, int]) -> None:
        race = self.live.race
        self._camera = Camera(race.track, race.pilots.fastest_ms, size)
        zoom = self._camera.px_per_m
        self._ground, self._car_art, self._particles = (
            GroundArt(race.track, zoom),
            CarArt(race.model, zoom),
            Particles(zoom),
        )
        self._look(0.0)
        self._ground.prepare(self.view, math.inf)

    def update(self, dt: float) -> None:
        self._look(dt)
        self._ground.prepare(self.view, BAKING_BUDGET_S)
        if dt:
            self._leave_traces()
            self._particles.update(dt)

    def draw_ground(self, surface: pygame.Surface) -> None:
        if surface.size != self.view.size:
            self.resize(surface.size)
        self._ground.draw(surface, self.view)

    def draw_cars(self, surface: pygame.Surface) -> None:
        race, view = self.live.race, self.view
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
        car, (x, y, _) = self.live.race.cars[self.subject], self.poses[self.subject].tolist()
        self.view = self._camera.follow(x, y, car.vx, car.vy, car.lap.station_m, dt)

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
            if self.view.sees(x1, y1, 12) and math.hypot(x1 - x0, y1 - y0) < 4:
                surface, amount = Surface(wheels["surface"][i, w]), float(strength[i, w])
                self._ground.mark(x0, y0, x1, y1, surface, amount)
                self._particles.emit(surface, x1, y1, float(cars["vx"][i]), float(cars["vy"][i]), amount)
        self._wheels_before = now
        for i in np.flatnonzero(self.live.hardest_impacts > SPARKS_FROM_MS).tolist():
            self._particles.sparks(cars["x"][i], cars["y"][i], min(self.live.hardest_impacts[i] / 6, 1.0))
