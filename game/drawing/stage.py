"""Where the lab shows its cars: the real ground, from a camera that follows the champion or stands still."""

import math

import numpy as np
import pygame
from pygame import FRect

from game.art.cars import CarArt
from game.art.ground import GroundArt
from game.art.lighting import Lighting
from game.art.view import View
from game.drawing.camera import share_of_the_way, snap_zoom
from game.drawing.framing import dim, fade_scenery, outline_road, paint_ground, road_between, view_of
from game.drawing.ghosts import GhostArt
from game.drawing.laps import Stretch, around_corner
from physics.course import Course
from physics.measure import measure
from tracks.track import Track

# A shot is a corner's number, or one of these.
FOLLOW = -1
WHOLE_LAP = 0

FOLLOW_ZOOM_RANGE = (7.0, 9.5)
"""Pixels per metre at 720p."""
ZOOM_TIMES_MPH = 1260
"""Divided by a car's top speed it gives the zoom, so that the ground passes no faster than it can be painted."""
LEAST_CAR_ZOOM = 4.2
"""The least zoom at which cars are drawn. In a view that is zoomed out further, they are larger than life."""
LEAD_M = -4.0
"""The camera looks a little behind the champion, where the pack is."""
SMOOTHING_S = 0.5
WIDEST_LAP_M = 1200.0
"""A larger circuit has too many tiles to paint at once, and cars too small to see."""
_MARGIN_M = 15  # room round the centre line, in a still shot
_SCENERY_FADE = (10, 24, 58, 200)  # dark blue, so that a grey road stands out from grey scenery too
CATCH_UP_S = 0.08
"""The most that a frame spends on missing ground, when new laps move the champion along a long track."""


def shots(track: Track) -> list[int]:
    """The shots that the lab offers on a track."""
    fits = max(np.ptp(track.line["x"]), np.ptp(track.line["y"])) < WIDEST_LAP_M
    return [*([WHOLE_LAP] if fits else []), FOLLOW, *range(1, len(track.corners) + 1)]


def widest_shot(track: Track) -> int:
    return WHOLE_LAP if WHOLE_LAP in shots(track) else FOLLOW


def stretch_of(track: Track, shot: int) -> Stretch:
    """The stretch of road that the pack drives in a shot."""
    return (0.0, track.length_m) if shot in (FOLLOW, WHOLE_LAP) else around_corner(track, shot)


def shot_name(shot: int) -> str:
    return {FOLLOW: "Follow", WHOLE_LAP: "Whole lap"}.get(shot, f"Corner {shot}")


class TrackStage:
    """Slow to make, so it is made off the frame. `room` is what panels leave free of the window, in pixels."""

    def __init__(
        self,
        course: Course,
        shot: int,
        size: tuple[int, int],
        room: FRect,
        scale: float,
        from_m: float,
        families: int,
    ) -> None:
        self.track = course.track
        self.model = course.model
        self.shot = shot
        self.size = size
        self.room = room
        self._rain = Lighting(course.track) if course.conditions.weather == "wet" else None
        self._lead = 0j  # from the champion to the middle of the room, in metres east and north

        self.stretch = stretch_of(course.track, shot)
        if shot in (FOLLOW, WHOLE_LAP):
            framed = self.stretch
            self.from_m = from_m % course.track.length_m
        else:
            framed = course.track.corners[shot - 1]
            self.from_m = self.stretch[0]

        self._ground: GroundArt | pygame.Surface  # tiles for a moving view, or one picture for a still one
        if shot == FOLLOW:
            x, y, _ = course.track.pose_at(from_m)
            zoom = float(np.clip(ZOOM_TIMES_MPH / measure(course.model).top_speed_mph, *FOLLOW_ZOOM_RANGE))
            self.view = View(x, y, snap_zoom(zoom * scale), size)
            self._ground = GroundArt(course.track, self.view.px_per_m)
            self._move_view(x, y, from_m, dt=math.inf)
            self._ground.prepare(self.view)
        else:
            self.view = view_of(road_between(course.track, framed), size, room, _MARGIN_M)
            self._ground = paint_ground(course.track, self.view, course.conditions.weather)
            fade_scenery(self._ground, course.track, self.view, _SCENERY_FADE)
            if shot == WHOLE_LAP:
                outline_road(self._ground, course.track, self.view, max(round(scale), 1))
        self.cars = CarArt(course.model, self.view.px_per_m, least_px_per_m=LEAST_CAR_ZOOM * scale)
        self.ghosts = GhostArt(self.cars, course.model.spec.chassis.length_m, families)

    def follow(self, x: float, y: float, station_m: float, dt: float) -> None:
        """Move the view after the champion, unless the shot is a still one."""
        if isinstance(self._ground, GroundArt):
            self._move_view(x, y, station_m, dt)
            self._ground.paint_ahead([self.view], dt)

    def _move_view(self, x: float, y: float, station_m: float, dt: float) -> None:
        here = self.track.pose_at(station_m)
        looked_at = self.track.pose_at(station_m + LEAD_M)
        wanted_lead = complex(looked_at.x - here.x, looked_at.y - here.y)
        self._lead += (wanted_lead - self._lead) * share_of_the_way(dt, SMOOTHING_S)
        room_to_middle_px = complex(self.size[0] / 2 - self.room.centerx, self.room.centery - self.size[1] / 2)
        middle = complex(x, y) + self._lead + room_to_middle_px / self.view.px_per_m
        self.view = self.view._replace(x=middle.real, y=middle.imag)

    def draw_ground(self, surface: pygame.Surface) -> None:
        if isinstance(self._ground, GroundArt):
            self._ground.draw_within(surface, self.view, CATCH_UP_S)
            if self._rain:
                self._rain.apply(surface, self.view, self.track.puddles, 1.0)
            else:
                dim(surface)
        else:
            surface.blit(self._ground)
