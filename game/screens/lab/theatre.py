"""Keeping a pack of ghosts on show: it asks for laps and for ground only while somebody is looking."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pygame import FRect

from ai.baseline import centre_line_genome
from ai.genome import Genome
from ai.line import Line, record_lines
from ai.trial import Trials
from ai.workers import Workers
from game.drawing.pack import Pack
from game.drawing.stage import FOLLOW, Stage
from game.jobs import Jobs, Queue, explain
from game.training.replay import Replay
from game.training.run import Assignment
from game.training.session import RunState
from game.widgets.canvas import Canvas
from physics.specs import CarModel
from tracks.track import Track

GHOSTS, ANCESTORS = 30, 14
FRESH_S = 2.0
"""While the run goes on, the pack is recorded again this often."""
SETTLE_S = 0.3
"""A view is painted once it has been wanted this long, so that stepping through them is quick."""


def _warm_up(track: Track, model: CarModel) -> None:
    Trials(track, model, [centre_line_genome(track, model, 0.5)], [0]).step()


def spread(items: Sequence[Genome], count: int) -> list[Genome]:
    """Evenly, from the first to the last."""
    if len(items) <= count:
        return list(items)
    return [items[round(i * (len(items) - 1) / (count - 1))] for i in range(count)]


class Theatre:
    """For one run. `room` is the part of the screen that it has to itself."""

    def __init__(self, jobs: Jobs, job: Assignment, room: FRect, units: str) -> None:
        self.stage: Stage | None = None
        self.pack = Pack(units)
        self.generation: int | None = None
        """That the pack on show belongs to."""
        self.of_population = False
        """If not, the ghosts are other generations' champions."""
        self._jobs, self._room, self._painting = jobs, room, False
        self._wanted, self._steady_s = (FOLLOW, (0, 0)), 0.0
        self._recording, self._rested_s = False, math.inf
        # The recorder loads while the run times its baseline.
        jobs.drive(lambda workers: workers.map(_warm_up, [(job.track, job.model)]))

    @property
    def ready(self) -> bool:
        """Whether the stage is the one that was last asked for."""
        return self.stage is not None and (self.stage.shot, self.stage.size) == self._wanted

    def update(self, dt: float, progress: RunState, generation: int, live: bool, shot: int, canvas: Canvas) -> None:
        wanted = shot, canvas.surface.size
        self._steady_s, self._wanted = self._steady_s + dt if wanted == self._wanted else 0.0, wanted
        if not self._painting and not self.ready and (not self.stage or self._steady_s > SETTLE_S):
            self._paint(progress, shot, canvas)
        stage = self.stage
        champion = progress.champions.get(generation, progress.baseline)
        if not stage or champion is None:
            return
        self._rested_s += dt
        population = live and bool(progress.population)
        changed = (generation, population) != (self.generation, self.of_population)
        if changed and not self._recording and self._rested_s > (FRESH_S if population and self.of_population else 0):
            self._record(progress, champion, generation, population, stage)
        self.pack.update(dt, champion, stage)

    def _paint(self, progress: RunState, shot: int, canvas: Canvas) -> None:
        self._painting, job, size, from_m = True, progress.assignment, canvas.surface.size, self.pack.distance_m
        room = FRect(canvas.pixels(self._room.topleft), (self._room.w * canvas.scale, self._room.h * canvas.scale))
        self._jobs.run(
            lambda: Stage(job.track, job.model, shot, size, room, canvas.scale, from_m),
            self._staged,
            queue=Queue.PAINTING,
        )

    def _staged(self, stage: Stage) -> None:
        self.stage, self._painting = stage, False
        if self.pack.replay:
            self._show(self.pack.replay.lines, stage.from_m)

    def _record(self, progress: RunState, champion: Genome, generation: int, population: bool, stage: Stage) -> None:
        ghosts = (
            spread(progress.population, GHOSTS) if population else spread([*progress.champions.values()], ANCESTORS)
        )
        job = (stage.track, stage.model, [champion, progress.baseline, *ghosts])

        def record(workers: Workers) -> Replay:
            return Replay(workers.map(record_lines, [job])[0], stage.track.length_m, stage.stretch)

        def recorded(replay: Replay) -> None:
            self.generation, self.of_population = generation, population
            self._recording, self._rested_s = False, 0.0
            self.pack.show(replay) if self.stage is stage else self._show(replay.lines)

        def failed(error: Exception) -> None:
            self._jobs.notify(explain(error))
            self._recording, self._rested_s = False, -2 * FRESH_S

        self._recording = True
        self._jobs.drive(record, recorded, failed)

    def _show(self, lines: Sequence[Line], from_m: float | None = None) -> None:
        if self.stage:
            self.pack.show(Replay(lines, self.stage.track.length_m, self.stage.stretch), from_m)
