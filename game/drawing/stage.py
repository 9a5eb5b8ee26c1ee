"""Where the lab shows its cars: the real ground, from a camera that follows the champion or stands still."""

import math

import numpy as np
import pygame
from pygame import FRect

from game.art.cars import CarArt
from game.art.ground import GroundArt
from game.art.view import View
from game.drawing.camera import snap_zoom
from game.drawing.framing import dim, paint_ground, road_between, view_of
from game.drawing.ghosts import GhostArt
from game.drawing.scene import BAKING_BUDGET_S
from game.training.replay import Stretch, around_corner
from physics.measure import measure
from physics.specs import CarModel
from tracks.track import Track

FOLLOW, WHOLE_LAP = -1, 0
"""The shots that are not a corner's number."""
FOLLOW_ZOOM_RANGE, LEAST_CAR_ZOOM = (7.0, 9.5), 3.6
ZOOM_BY_MPH = 1260
"""Divided by a car's top speed, so that the ground passes no faster than it can be painted."""
LEAD_M, SMOOTHING_S = -4.0, 0.5
"""The camera looks a little behind the champion, where the pack is."""
WIDEST_LAP_M = 1200.0
"""A larger circuit has too many tiles to paint at once, and cars too small to see."""


def shots(track: Track) -> list[int]:
    fits = max(np.ptp(track.line["x"]), np.ptp(track.line["y"])) < WIDEST_LAP_M
    return [FOLLOW, *range(1, len(track.corners) + 1), *([WHOLE_LAP] if fits else [])]


def shot_name(shot: int) -> str:
    return {FOLLOW: "Follow", WHOLE_LAP: "Whole lap"}.get(shot, f"Corner {shot}")


class Stage:
    """Slow to make, so it is made off the frame. `room` is what panels leave free of the window, in pixels."""

    def __init__(
        self, track: Track, model: CarModel, shot: int, size: tuple[int, int], room: FRect, scale: float, from_m: float
    ) -> None:
        self.track, self.model, self.shot, self.size, self._room = track, model, shot, size, room
        self.stretch: Stretch = around_corner(track, shot) if shot > 0 else (0.0, track.length_m)
        self.from_m = from_m % track.length_m if shot <= 0 else self.stretch[0]
        self._ground: GroundArt | pygame.Surface
        if shot == FOLLOW:
            x, y, _ = track.pose_at(from_m)
            zoom = float(np.clip(ZOOM_BY_MPH / measure(model).top_speed_mph, *FOLLOW_ZOOM_RANGE))
            self.view, self._lead = View(x, y, snap_zoom(zoom * scale), size), 0j
            self._ground = GroundArt(track, self.view.px_per_m)
            self.follow(x, y, from_m, math.inf, math.inf)
        else:
            framed = track.corners[shot - 1] if shot else self.stretch
            self.view = view_of(road_between(track, framed), size, room, 15)
            self._ground = paint_ground(track, self.view)
        self.cars = CarArt(model, max(self.view.px_per_m, LEAST_CAR_ZOOM * scale))
        self.ghosts = GhostArt(self.cars, model.spec.chassis.length_m)

    def follow(self, x: float, y: float, station_m: float, dt: float, budget_s: float = BAKING_BUDGET_S) -> None:
        if isinstance(self._ground, GroundArt):
            here, ahead = self.track.pose_at(station_m), self.track.pose_at(station_m + LEAD_M)
            self._lead += (complex(ahead.x - here.x, ahead.y - here.y) - self._lead) * -math.expm1(-dt / SMOOTHING_S)
            aside = complex(self.size[0] / 2 - self._room.centerx, self._room.centery - self.size[1] / 2)
            centre = complex(x, y) + self._lead + aside / self.view.px_per_m
            self.view = self.view._replace(x=centre.real, y=centre.imag)
            self._ground.prepare(self.view, budget_s)

    def draw_ground(self, surface: pygame.Surface) -> None:
        if isinstance(self._ground, GroundArt):
            self._ground.draw(surface, self.view)
            dim(surface)
        else:
            surface.blit(self._ground)
