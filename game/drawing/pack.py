"""A generation driving as a pack: the champion, the baseline and ghosts, over the champion's waypoints."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import FRect

from ai.waypoints.genome import Genome
from assets.wording import counted
from game.drawing.ghosts import BASELINE_LIVERY, CHAMPION_LIVERY, family_colour, family_livery
from game.drawing.laps import PackReplay
from game.drawing.overlay import NO_OUTLINES_S, Overlay, Subject
from game.drawing.show import BASELINE, CHAMPION, GHOSTS, Show
from game.drawing.stage import WHOLE_LAP, TrackStage
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED, NIGHT, TEXT, WARNING

# Columns of a car's state in the replay.
_POSITION = slice(0, 2)
_POSE = slice(0, 3)
_NORTH = 1
_ANGLE = 2
_DISTANCE = 4

CAR_GLIDE_S = 0.35
"""The time constant with which a car moves to its place in a new replay."""
WAYPOINT_GLIDE_S = 0.16
"""The time constant with which a waypoint moves to its place in a new champion."""
LONGEST_GLIDE_M = 45.0
"""A car whose new place is further off than this jumps there."""
MOST_TAILS = 32
_TAGS = {CHAMPION: ("CHAMPION", ACCENT, NIGHT), BASELINE: ("BASELINE", WARNING, TEXT)}


class Pack:
    """A new show can take over where the champion is, and the cars then glide to their new places."""

    def __init__(self, units: str) -> None:
        self.show: Show | None = None
        self.time_s = 0.0
        self.states = np.zeros((0, 5))
        """x, y, angle, speed and distance of each car, as it is drawn."""
        # The champion's waypoints as they are drawn, part of the way through a glide.
        self._genome: Genome | None = None
        self._offsets = np.zeros((0, 3))  # from each car's pose in the replay to its pose as drawn
        self._overlay = Overlay(units, outline_every_s=NO_OUTLINES_S)

    @property
    def distance_m(self) -> float:
        """How far along the lap the car that sets the pace is."""
        return float(self.states[self.show.replay.pace, _DISTANCE]) if self.show else 0.0

    @property
    def is_over(self) -> bool:
        return self.show is not None and self.time_s >= self.show.replay.seconds

    def start(self, show: Show) -> None:
        self.states = self.states[:0]
        self._cut_to(show, 0.0)

    def take_over(self, show: Show, from_m: float | None = None) -> None:
        """Play from a distance along the lap: by default, from where the pack is."""
        if from_m is None:
            from_m = self.distance_m
        replay = show.replay
        start_m, end_m = replay.stretch
        self._cut_to(show, replay.time_at(from_m, replay.pace) if start_m <= from_m < end_m else 0.0)

    def update(self, dt: float, speed: float, genome: Genome, stage: TrackStage) -> None:
        if self._genome is None or len(self._genome) != len(genome):
            self._genome = genome
        behind = self._genome.waypoints - genome.waypoints
        self._genome = Genome.plain(genome.waypoints + behind * math.exp(-dt / WAYPOINT_GLIDE_S))
        if not self.show:
            return
        replay = self.show.replay
        self.time_s = min(self.time_s + dt * speed, replay.seconds)
        self._offsets *= math.exp(-dt / CAR_GLIDE_S)
        self._place_cars(replay)
        x, y = self.states[replay.pace, _POSITION].tolist()
        stage.follow(x, y, self.distance_m, dt)

    def rank_near(self, stage: TrackStage, pixel: tuple[float, float], reach_px: float) -> int | None:
        """The rank in its population of the car that is drawn near a pixel, if there is one."""
        if not (self.show and self.show.ranks):
            return None
        across, down = stage.view.to_screen(*self.states[GHOSTS, _POSITION].T)
        apart_px = np.where(self.show.started(self.time_s), np.hypot(across - pixel[0], down - pixel[1]), np.inf)
        return self.show.ranks[int(apart_px.argmin())] if apart_px.min() < reach_px else None

    def draw(self, canvas: Canvas, stage: TrackStage, past: Sequence[Genome], keep_clear: Sequence[FRect]) -> None:
        """`past` is earlier champions, oldest first: they show where each waypoint has come from."""
        show = self.show
        if not show or self._genome is None:
            return
        if not show.has_families:  # waypoints would hide the families' colours, which matter more
            line = show.replay.first_line
            subject = Subject("", "", self._genome, line, line.points, stage.model.spec.chassis)
            self._overlay.draw_shapes(canvas, stage.view, subject)
            _draw_waypoint_history(canvas, stage, past, self._genome)
            if stage.shot != WHOLE_LAP:
                self._overlay.draw_labels(canvas, stage.view, subject, keep_clear)
        running = show.running(self.time_s)
        started = show.started(self.time_s)
        self._draw_tails(canvas, stage, show, np.flatnonzero(running & started)[:MOST_TAILS])
        poses = self.states[GHOSTS][started]
        stage.ghosts.draw(canvas.surface, stage.view, poses, show.families[started], ~running[started])
        self._draw_named_car(canvas, stage, BASELINE, BASELINE_LIVERY)
        self._draw_named_car(
            canvas, stage, CHAMPION, family_livery(show.families[0]) if show.has_families else CHAMPION_LIVERY
        )

    def _draw_tails(self, canvas: Canvas, stage: TrackStage, show: Show, ghosts: np.ndarray) -> None:
        behind = show.replay.tails(self.time_s) + self._offsets[:, _POSITION]
        tails = np.concatenate([behind, self.states[None, :, _POSITION]])[:, GHOSTS][:, ghosts]
        for number, tail in _paths_in_view(stage, tails).items():
            pygame.draw.aalines(canvas.surface, family_colour(show.families[ghosts[number]]), False, tail)

    def _draw_named_car(self, canvas: Canvas, stage: TrackStage, car: int, livery: int) -> None:
        """The upper one's name goes above it and the other's below, so that both show when they are close."""
        name, colour, ink = _TAGS[car]
        view = stage.view
        x, y, angle = self.states[car, _POSE].tolist()
        stage.cars.draw_shadow(canvas.surface, view, x, y, angle)
        stage.cars.draw(canvas.surface, view, livery, x, y, angle)
        if view.sees(x, y):
            across, down = canvas.units(view.to_screen(x, y))
            gap = 12 + 2.6 * stage.cars.px_per_m / canvas.scale
            is_upper = (car == CHAMPION) == (self.states[CHAMPION, _NORTH] > self.states[BASELINE, _NORTH] - 1)
            tag = FRect(across - 33, down - 8 + (-gap if is_upper else gap), 66, 16)
            tag.clamp_ip(FRect(canvas.units(stage.room.topleft), [side / canvas.scale for side in stage.room.size]))
            canvas.panel(tag, colour, 255, 8)
            canvas.text(name, tag.center, 10, ink, BOLD, "center")

    def _place_cars(self, replay: PackReplay) -> None:
        self.states = replay.at(self.time_s).astype(float)
        self.states[:, _POSE] += self._offsets

    def _cut_to(self, show: Show, time_s: float) -> None:
        """Go to a moment of a replay, with offsets that leave each car where it was drawn."""
        self.show = show
        replay = show.replay
        self.time_s = time_s
        states = replay.at(time_s)
        shared = min(len(states), len(self.states))
        offsets = np.zeros((len(states), 3))
        offsets[:shared] = self.states[:shared, _POSE] - states[:shared, _POSE]
        offsets[:, _ANGLE] = (offsets[:, _ANGLE] + math.pi) % math.tau - math.pi  # the shorter way round
        offsets[np.hypot(*offsets[:, _POSITION].T) > LONGEST_GLIDE_M] = 0
        self._offsets = offsets
        self._place_cars(replay)


def draw_running(canvas: Canvas, box: FRect, show: Show, time_s: float) -> None:
    """How many of a population's cars are still going, and a cell for each in its family's colour."""
    running = show.running(time_s)
    canvas.panel(box, alpha=238)
    canvas.text(str(running.sum()), (box.left + 66, box.centery), 30, face=TITLE, anchor="midright")
    canvas.text("STILL RUNNING", (box.left + 76, box.centery - 7), 11, MUTED, BOLD)
    shown = "" if len(running) == show.population else " on show"
    canvas.text(f"of {len(running)}{shown}, on lap 1", (box.left + 76, box.centery + 8), 13, fit=118)
    strip = FRect(box.left + 204, box.top + 23, box.width - 218, box.height - 30)
    caption_y = box.top + 12
    canvas.text("Colours stand for families. A short bar is a car that crashed.", (strip.left, caption_y), 12, MUTED)
    families = counted(len(set(show.families.tolist())), "family", "families")
    canvas.text(families, (strip.right, caption_y), 12, face=BOLD, anchor="midright")
    edges = np.linspace(canvas.pixels(strip.topleft)[0], canvas.pixels(strip.topright)[0], len(running) + 1)
    edges = edges.round().astype(int).tolist()
    bottom = canvas.pixels(strip.bottomleft)[1]
    for place, ghost in enumerate(np.lexsort((~running, show.families)).tolist()):
        height = strip.height * canvas.scale * (1 if running[ghost] else 0.2)
        cell = edges[place], round(bottom - height), edges[place + 1] - edges[place], round(height)
        canvas.surface.fill(family_colour(show.families[ghost]), cell)


def _draw_waypoint_history(canvas: Canvas, stage: TrackStage, past: Sequence[Genome], present: Genome) -> None:
    """A line through the places that each waypoint has had, with a dot at the oldest."""
    centres = np.array([genome.waypoints[:, :2] for genome in (*past, present) if len(genome) == len(present)])
    if len(centres) > 1:
        for places in _paths_in_view(stage, centres).values():
            pygame.draw.aalines(canvas.surface, TEXT, False, places)
            pygame.draw.aacircle(canvas.surface, TEXT, places[0], 2.2 * canvas.scale)


def _paths_in_view(stage: TrackStage, paths: np.ndarray) -> dict[int, list[list[float]]]:
    """The pixels of each path that ends in or near the view, by its index. `paths` is [step, path, x and y]."""
    x, y = paths[..., 0], paths[..., 1]
    seen = np.flatnonzero(stage.view.sees(x[-1], y[-1], 30))
    pixels = np.stack(stage.view.to_screen(x[:, seen].T, y[:, seen].T), axis=-1)
    return dict(zip(seen.tolist(), pixels.tolist(), strict=True))
