"""A generation driving as a pack: the champion, the baseline and ghosts, over the champion's waypoints."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import FRect

from ai.genome import Genome
from game.drawing.ghosts import GHOST_COLOURS
from game.drawing.laps import PackReplay
from game.drawing.overlay import Overlay, Subject
from game.drawing.stage import WHOLE_LAP, Stage
from game.widgets.canvas import BOLD, Canvas
from game.widgets.palette import ACCENT, NIGHT, TEXT, WARNING, Colour

# Places in the replay. The first two are also those cars' liveries.
CHAMPION = 0
BASELINE = 1
GHOSTS = slice(2, None)

# Columns of a car's state in the replay.
_POSITION = slice(0, 2)
_POSE = slice(0, 3)
_ANGLE = 2
_DISTANCE = 4

GHOST_BLUE: Colour = (142, 226, 246)
CAR_GLIDE_S = 0.35
"""The time constant with which a car moves to its place in a new replay."""
WAYPOINT_GLIDE_S = 0.16
"""The time constant with which a waypoint moves to its place in a new champion."""
LONGEST_GLIDE_M = 45.0
"""A car whose new place is further off than this jumps there."""
LONGEST_FRAME_S = 0.1
WHOLE_LAP_SPEED = 2.0
"""The replay runs this much faster while the whole lap is in view."""
_NEVER_S = 1e9


class Pack:
    """A new replay takes over where the champion is, and the cars glide to their new places."""

    def __init__(self, units: str) -> None:
        self.replay: PackReplay | None = None
        self.time_s = 0.0
        self.states = np.zeros((0, 5))
        """x, y, angle, speed and distance of each car, as it is drawn."""
        self._genome: Genome | None = None  # as it is drawn
        self._offsets = np.zeros((0, 3))  # from each car's pose in the replay to its pose as drawn
        self._overlay = Overlay(units, outline_every_s=_NEVER_S)

    @property
    def distance_m(self) -> float:
        """How far along the lap the car that sets the pace is."""
        return float(self.states[self.replay.pace, _DISTANCE]) if self.replay else 0.0

    def show(self, replay: PackReplay, from_m: float | None = None) -> None:
        """Play a replay from a distance along the lap: by default, from where the pack is."""
        if from_m is None:
            from_m = self.distance_m
        start_m, end_m = replay.stretch
        self._cut_to(replay, replay.time_at(from_m, replay.pace) if start_m <= from_m < end_m else 0.0)

    def update(self, dt: float, genome: Genome, stage: Stage) -> None:
        if self._genome is None or self._genome.shape != genome.shape:
            self._genome = genome
        self._genome = genome + (self._genome - genome) * math.exp(-dt / WAYPOINT_GLIDE_S)
        replay = self.replay
        if not replay:
            return
        speed = WHOLE_LAP_SPEED if stage.shot == WHOLE_LAP else 1
        self.time_s += min(dt, LONGEST_FRAME_S) * speed
        self._offsets *= math.exp(-dt / CAR_GLIDE_S)
        self._place_cars(replay)
        if self.time_s > replay.seconds:
            self._cut_to(replay, self.time_s - replay.seconds)
        x, y = self.states[replay.pace, _POSITION].tolist()
        stage.follow(x, y, self.distance_m, dt)

    def draw(self, canvas: Canvas, stage: Stage, past: Sequence[Genome], keep_clear: Sequence[FRect]) -> None:
        """`past` is earlier champions, oldest first: they show where each waypoint has come from."""
        if not self.replay or self._genome is None:
            return
        line = self.replay.lines[CHAMPION]
        subject = Subject("", "", self._genome, line, line.points, stage.model.spec.chassis)
        self._overlay.draw_shapes(canvas, stage.view, subject)
        _draw_waypoint_history(canvas, stage, past, self._genome)
        self._draw_tails(canvas, stage, self.replay)
        if stage.shot != WHOLE_LAP:
            self._overlay.draw_labels(canvas, stage.view, subject, keep_clear)
        stage.ghosts.draw(canvas.surface, stage.view, self.states[GHOSTS])
        crashed = self.replay.out_at_s < self.time_s
        for x, y in self.states[crashed, _POSITION].tolist():
            draw_cross(canvas, canvas.units(stage.view.to_screen(x, y)))
        self._draw_named_car(canvas, stage, BASELINE, "BASELINE", WARNING, TEXT)
        self._draw_named_car(canvas, stage, CHAMPION, "CHAMPION", ACCENT, NIGHT)

    def _draw_tails(self, canvas: Canvas, stage: Stage, replay: PackReplay) -> None:
        behind = replay.tails(self.time_s) + self._offsets[:, _POSITION]
        tails = np.concatenate([behind, self.states[None, :, _POSITION]])
        for ghost, tail in _paths_in_view(stage, tails[:, GHOSTS]).items():
            pygame.draw.aalines(canvas.surface, GHOST_COLOURS[ghost % len(GHOST_COLOURS)], False, tail)

    def _draw_named_car(self, canvas: Canvas, stage: Stage, car: int, name: str, colour: Colour, ink: Colour) -> None:
        """The champion's name goes above it and the baseline's below, so that both show when they are level."""
        view = stage.view
        x, y, angle = self.states[car, _POSE].tolist()
        stage.cars.draw_shadow(canvas.surface, view, x, y, angle)
        stage.cars.draw(canvas.surface, view, car, x, y, angle)
        if view.sees(x, y):
            across, down = canvas.units(view.to_screen(x, y))
            gap = 12 + 2.6 * stage.cars.px_per_m / canvas.scale
            tag = FRect(across - 33, down - 8 + (-gap if car == CHAMPION else gap), 66, 16)
            canvas.panel(tag, colour, 255, 8)
            canvas.text(name, tag.center, 10, ink, BOLD, "center")

    def _place_cars(self, replay: PackReplay) -> None:
        self.states = replay.at(self.time_s)
        self.states[:, _POSE] += self._offsets

    def _cut_to(self, replay: PackReplay, time_s: float) -> None:
        """Go to a moment of a replay, with offsets that leave each car where it was drawn."""
        self.replay = replay
        self.time_s = time_s
        states = replay.at(time_s)
        shared = min(len(states), len(self.states))
        offsets = np.zeros((len(states), 3))
        offsets[:shared] = self.states[:shared, _POSE] - states[:shared, _POSE]
        offsets[:, _ANGLE] = (offsets[:, _ANGLE] + math.pi) % math.tau - math.pi  # the shorter way round
        offsets[np.hypot(*offsets[:, _POSITION].T) > LONGEST_GLIDE_M] = 0
        self._offsets = offsets
        self._place_cars(replay)


def draw_cross(canvas: Canvas, at: tuple[float, float]) -> None:
    x, y = at
    for rise in (-4, 4):
        canvas.line([(x - 4, y - rise), (x + 4, y + rise)], WARNING, 2)


def _draw_waypoint_history(canvas: Canvas, stage: Stage, past: Sequence[Genome], present: Genome) -> None:
    """A line through the places that each waypoint has had, with a dot at the oldest."""
    centres = np.array([genome[:, :2] for genome in (*past, present) if genome.shape == present.shape])
    if len(centres) > 1:
        for places in _paths_in_view(stage, centres).values():
            pygame.draw.aalines(canvas.surface, TEXT, False, places)
            pygame.draw.aacircle(canvas.surface, TEXT, places[0], 2.2 * canvas.scale)


def _paths_in_view(stage: Stage, paths: np.ndarray) -> dict[int, list[list[float]]]:
    """The pixels of each path that ends in or near the view, by its index. `paths` is [step, path, x and y]."""
    x, y = paths[..., 0], paths[..., 1]
    seen = np.flatnonzero(stage.view.sees(x[-1], y[-1], 30))
    pixels = np.stack(stage.view.to_screen(x[:, seen].T, y[:, seen].T), axis=-1)
    return dict(zip(seen.tolist(), pixels.tolist(), strict=True))
