"""A generation driving as a pack: the champion, the baseline and ghosts, over the champion's waypoints."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import FRect

from ai.genome import Genome
from game.drawing.ghosts import GHOST_COLOURS
from game.drawing.overlay import Overlay, Subject
from game.drawing.stage import WHOLE_LAP, Stage
from game.training.replay import Replay
from game.widgets.canvas import BOLD, Canvas
from game.widgets.palette import ACCENT, NIGHT, TEXT, WARNING, Colour

CHAMPION, BASELINE, GHOSTS = 0, 1, slice(2, None)
"""Places in the replay. The first two are also their liveries."""
GHOST_BLUE: Colour = (142, 226, 246)
GLIDE_S, SHIFT_S = 0.35, 0.16
LONGEST_GLIDE_M = 45.0
WHOLE_LAP_SPEED = 2.0


class Pack:
    """A new replay takes over where the champion is, and the cars glide to their new places."""

    def __init__(self, units: str) -> None:
        self.replay: Replay | None = None
        self.time_s = 0.0
        self.states = np.zeros((0, 5))
        self._genome: Genome | None = None
        self._slack = np.zeros((0, 3))
        self._overlay = Overlay(units, outline_every_s=1e9)

    @property
    def distance_m(self) -> float:
        return float(self.states[self.replay.pace, 4]) if self.replay else 0.0

    def show(self, replay: Replay, from_m: float | None = None) -> None:
        here_m, (start, end) = self.distance_m if from_m is None else from_m, replay.stretch
        self._cut_to(replay, replay.time_at(here_m, replay.pace) if start <= here_m < end else 0.0)

    def update(self, dt: float, genome: Genome, stage: Stage) -> None:
        if self._genome is None or self._genome.shape != genome.shape:
            self._genome = genome
        self._genome = genome + (self._genome - genome) * math.exp(-dt / SHIFT_S)
        if replay := self.replay:
            self.time_s += min(dt, 0.1) * (WHOLE_LAP_SPEED if stage.shot == WHOLE_LAP else 1)
            self._slack *= math.exp(-dt / GLIDE_S)
            self._place(replay)
            if self.time_s > replay.seconds:
                self._cut_to(replay, self.time_s - replay.seconds)
            x, y = self.states[replay.pace, :2].tolist()
            stage.follow(x, y, self.distance_m, dt)

    def draw(self, canvas: Canvas, stage: Stage, past: Sequence[Genome], keep_clear: Sequence[FRect]) -> None:
        """`past` is earlier champions, oldest first: they draw where each waypoint has come from."""
        if not self.replay or self._genome is None:
            return
        surface, view, line = canvas.surface, stage.view, self.replay.lines[CHAMPION]
        subject = Subject("", "", self._genome, line, line.points, stage.model.spec.chassis)
        self._overlay.draw_shapes(canvas, view, subject)
        centres = np.array([genome[:, :2] for genome in (*past, self._genome) if genome.shape == self._genome.shape])
        for _, drift in _on_screen(stage, centres) if len(centres) > 1 else ():
            pygame.draw.aalines(surface, TEXT, False, drift)
            pygame.draw.aacircle(surface, TEXT, drift[0], 2.2 * canvas.scale)
        tails = np.concatenate([self.replay.tails(self.time_s) + self._slack[:, :2], self.states[None, :, :2]])
        for i, tail in _on_screen(stage, tails[:, GHOSTS]):
            pygame.draw.aalines(surface, GHOST_COLOURS[i % len(GHOST_COLOURS)], False, tail)
        if stage.shot != WHOLE_LAP:
            self._overlay.draw_labels(canvas, view, subject, keep_clear)
        stage.ghosts.draw(surface, view, self.states[GHOSTS])
        for x, y, *_ in self.states[self.replay.out_at_s < self.time_s].tolist():
            draw_cross(canvas, canvas.units(view.to_screen(x, y)))
        for car, name, colour, ink, side in (
            (BASELINE, "BASELINE", WARNING, TEXT, 1),
            (CHAMPION, "CHAMPION", ACCENT, NIGHT, -1),
        ):
            x, y, angle = self.states[car, :3].tolist()
            stage.cars.draw_shadow(surface, view, x, y, angle)
            stage.cars.draw(surface, view, car, x, y, angle)
            across, down = canvas.units(view.to_screen(x, y))
            tag = FRect(across - 33, down - 8 + side * (12 + 2.6 * stage.cars.px_per_m / canvas.scale), 66, 16)
            if view.sees(x, y):
                canvas.panel(tag, colour, 255, 8)
                canvas.text(name, tag.center, 10, ink, BOLD, "center")

    def _place(self, replay: Replay) -> None:
        self.states = replay.at(self.time_s)
        self.states[:, :3] += self._slack

    def _cut_to(self, replay: Replay, time_s: float) -> None:
        self.replay, self.time_s, now = replay, time_s, replay.at(time_s)
        shared, self._slack = min(len(now), len(self.states)), np.zeros((len(now), 3))
        self._slack[:shared] = self.states[:shared, :3] - now[:shared, :3]
        self._slack[:, 2] = (self._slack[:, 2] + math.pi) % math.tau - math.pi
        self._slack[np.hypot(self._slack[:, 0], self._slack[:, 1]) > LONGEST_GLIDE_M] = 0
        self._place(replay)


def draw_cross(canvas: Canvas, at: tuple[float, float]) -> None:
    for slope in (-4, 4):
        canvas.line([(at[0] - 4, at[1] - slope), (at[0] + 4, at[1] + slope)], WARNING, 2)


def _on_screen(stage: Stage, paths: np.ndarray) -> list[tuple[int, list[list[float]]]]:
    """The number and pixels of each path of [step, path, x and y] that ends in view."""
    seen = np.flatnonzero(stage.view.sees(paths[-1, :, 0], paths[-1, :, 1], 30))
    pixels = np.stack(stage.view.to_screen(paths[:, seen, 0].T, paths[:, seen, 1].T), axis=-1)
    return list(zip(seen.tolist(), pixels.tolist(), strict=True))
