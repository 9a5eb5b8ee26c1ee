"""Brains driving in front of the player. The first car shows its senses and its network."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect

from ai.bots.senses import senses_from
from ai.brains.driving import BrainArrays
from ai.brains.outing_step import DECISION_S
from game.drawing.network import draw_network
from game.drawing.sensors import draw_senses
from game.drawing.stage import FOLLOW, TrackStage
from game.jobs import Queue
from game.race.live import MOST_CATCH_UP_S
from game.screens.kit.screen import MenuScreen
from game.screens.kit.waiting import in_words
from game.widgets.canvas import MEDIUM, TITLE, Canvas
from game.widgets.palette import MUTED, NIGHT, PANEL, TEXT, Colour
from physics.course import Course
from physics.world import World

ROOM = FRect(16, 84, 812, 440)
NETWORK = FRect(836, 16, 428, 540)
NEWS = FRect(16, 563, 1248, 44)
BUTTON = FRect(16, 614, 306.75, 44)
_STEERING_GAUGE_RAD = 0.2


class LiveBrains:
    """Cars that are driven against the clock. `decide_and_drive` takes them on by one decision."""

    def __init__(
        self, course: Course, world: World, brains: BrainArrays, decide_and_drive: Callable[[], object]
    ) -> None:
        self.course = course
        self.world = world
        self.brains = brains
        self._decide_and_drive = decide_and_drive
        self._earlier = self._latest_poses()
        self._unsimulated_s = 0.0
        decide_and_drive()

    @property
    def poses(self) -> np.ndarray:
        """[car, (x, y, angle)], between the last two decisions."""
        return self._earlier + (self._latest_poses() - self._earlier) * self._unsimulated_s / DECISION_S

    def advance(self, dt: float) -> None:
        self._unsimulated_s += min(dt, MOST_CATCH_UP_S)
        while self._unsimulated_s >= DECISION_S:
            self._unsimulated_s -= DECISION_S
            self._earlier = self._latest_poses()
            self._decide_and_drive()

    def _latest_poses(self) -> np.ndarray:
        return np.column_stack([self.world.cars[name] for name in ("x", "y", "angle")])


class _CourseFraming(NamedTuple):
    course: Course
    size: tuple[int, int]


class BrainView:
    def __init__(self, screen: MenuScreen) -> None:
        self._screen = screen
        self._painting = screen.lookup(_paint, Queue.PAINTING)
        self._framing: _CourseFraming | None = None
        self._stage: TrackStage | None = None

    def is_ready_for(self, course: Course) -> bool:
        """Whether the track has been painted. Asking starts that."""
        wanted = _CourseFraming(course, self._screen.app.surface.size)
        if wanted != self._framing:
            self._stage = _paint(wanted) if self._screen.is_warming_up else self._painting.ask(wanted)
            self._framing = wanted if self._stage else None
        return self._stage is not None

    def update(self, dt: float, live: LiveBrains) -> None:
        if self.is_ready_for(live.course) and self._stage:
            live.advance(dt)
            x, y, _ = live.poses[0].tolist()
            self._stage.follow(x, y, float(live.world.cars[0].lap.station_m), dt)

    def draw(self, canvas: Canvas, live: LiveBrains | None, livery: int) -> None:
        surface = canvas.surface
        if not (live and self.is_ready_for(live.course) and (stage := self._stage)):
            surface.fill(NIGHT)
            waiting = in_words(self._painting.progress, "Getting the track ready")
            canvas.text(waiting, (640, 330), 18, MUTED, MEDIUM, "center")
            return
        poses = live.poses
        x, y, angle = poses[0].tolist()
        is_out = ~live.world.cars["active"]
        stage.draw_ground(surface)
        stage.ghosts.draw(surface, stage.view, poses[1:], np.zeros(len(poses) - 1, int), is_out[1:])
        if not is_out[0]:
            draw_senses(canvas, stage.view, senses_from(live.brains.readings[0]), (x, y, angle))
        stage.cars.draw_shadow(surface, stage.view, x, y, angle)
        stage.cars.draw(surface, stage.view, livery, x, y, angle, damage=float(is_out[0]))
        draw_network(canvas, NETWORK, live.brains, 0, _STEERING_GAUGE_RAD / live.world.specs[0].lock_rad)


def _paint(framing: _CourseFraming) -> TrackStage:
    canvas = Canvas(pygame.Surface(framing.size), centred=True)
    room_px = canvas.pixel_box(ROOM)
    return TrackStage(framing.course, FOLLOW, framing.size, room_px, canvas.scale, from_m=0.0, families=1)


def draw_heading(canvas: Canvas, title: str, about: str) -> None:
    width = min(max(canvas.measure(title.upper(), 24, TITLE), canvas.measure(about, 14)), 560)
    canvas.panel(FRect(16, 16, width + 32, 62))
    canvas.text(title.upper(), (32, 38), 24, face=TITLE, fit=560)
    canvas.text(about, (32, 62), 14, MUTED, fit=560)


def draw_news(canvas: Canvas, text: str, plate: Colour = PANEL, ink: Colour = TEXT) -> None:
    canvas.panel(NEWS, plate, 245, 8)
    canvas.text(text, (NEWS.left + 18, NEWS.centery), 17, ink, MEDIUM, fit=NEWS.width - 36)
