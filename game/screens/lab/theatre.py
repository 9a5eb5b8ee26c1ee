"""Keeping a run's pack of ghosts on show. What is on show stays, and moves, until the next is ready to replace it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pygame
from pygame import FRect

from ai.genome import Genome
from ai.line import Line, record_lines
from ai.workers import Workers
from game.drawing.laps import PackReplay
from game.drawing.outline import TrackMap
from game.drawing.pack import Pack
from game.drawing.stage import Stage
from game.jobs import Job, Jobs, Progress, Queue
from game.lookup import Lookup
from game.training.run import Assignment
from game.training.session import RunState
from game.training.warming import warm_up
from game.widgets.canvas import Canvas
from game.widgets.palette import NIGHT

POPULATION_GHOSTS = 30
CHAMPION_GHOSTS = 14
TRACED_CHAMPIONS = 6
"""The thread from each waypoint leads back through this many earlier champions."""
REFRESH_S = 2.0
"""While the run goes on, the pack is recorded again this often."""
REST_AFTER_FAILURE_S = 6.0


class Cast(NamedTuple):
    """Who drives: a generation's champion, the baseline, and ghosts."""

    generation: int
    of_population: bool  # if not, the ghosts are other generations' champions


@dataclass(frozen=True, eq=False)
class _Recording:
    cast: Cast
    lines: list[Line]


class _Framing(NamedTuple):
    shot: int
    size: tuple[int, int]
    room_px: FRect
    scale: float


class Theatre:
    """For one assignment. `room` is the part of the screen that no panel covers. Only `update` starts jobs."""

    def __init__(self, jobs: Jobs, assignment: Assignment, room: FRect, units: str) -> None:
        self.stage: Stage | None = None
        self.pack = Pack(units)
        self._jobs = jobs
        self._track = assignment.track
        self._model = assignment.model
        self._room = room
        self._units = units
        self._wanted: _Framing | None = None
        self._painting = Lookup(self._start_painting)
        self._lining_up = Lookup(self._start_lining_up)
        # Not a lookup: a running search changes the cast faster than laps are driven, and each would be cancelled.
        self._driving: Job[Any] | None = None
        self._cast_driven: Cast | None = None
        self._rested_s = math.inf  # since laps were last driven
        self._newest: _Recording | None = None
        self._on_show: _Recording | None = None

    @property
    def ready(self) -> bool:
        """Whether the stage is the one that was last asked for."""
        if not self.stage or not self._wanted:
            return False
        return self.stage.shot == self._wanted.shot and self.stage.size == self._wanted.size

    @property
    def generation(self) -> int | None:
        """That the pack on show belongs to."""
        return self._on_show.cast.generation if self._on_show else None

    @property
    def of_population(self) -> bool:
        """If not, the ghosts on show are other generations' champions."""
        return self._on_show is not None and self._on_show.cast.of_population

    @property
    def progress(self) -> Progress | None:
        """Of what the viewer is waiting for: the view that was asked for, or the first cars."""
        if self._painting.waiting:
            return _named(self._painting.progress, "Painting the track")
        if not self._on_show and self._cast_driven and self._driving and self._driving.pending:
            return _named(self._driving.progress, "Lining up the cars")
        return None

    def paint_now(self, shot: int, canvas: Canvas) -> None:
        """The first view, for a screen that is being built in the background."""
        self._wanted = self._framing(shot, canvas)
        self.stage = self._paint(self._wanted, from_m=0.0)

    def use_units(self, units: str) -> None:
        if units != self._units:
            before = self.pack
            self._units = units
            self.pack = Pack(units)
            if before.replay:
                self.pack.show(before.replay, before.distance_m)

    def update(self, dt: float, state: RunState, cast: Cast, shot: int, canvas: Canvas) -> None:
        champion = state.champions.get(cast.generation, state.baseline)
        if champion is None:
            self._warm_up_worker()
        elif self._is_due_to_record(dt, cast):
            self._record(state, cast, champion)
        self._wanted = self._framing(shot, canvas)
        if self.ready:
            self._painting.forget()
            stage = self.stage
        else:
            stage = self._painting.ask(self._wanted) or self.stage
        if stage:
            self._put_on_show(stage)
        if self.stage and champion is not None:
            self.pack.update(dt, champion, self.stage)

    def rest(self) -> None:
        """Nobody is watching: cancel the work in hand, and keep what is on show."""
        self._painting.forget()
        self._lining_up.forget()
        if self._driving and self._driving.pending:
            self._driving.cancel()
        self._cast_driven = self._newest.cast if self._newest else None
        self._rested_s = math.inf

    def draw(self, canvas: Canvas, earlier_champions: Sequence[Genome], keep_clear: Sequence[FRect]) -> None:
        surface = canvas.surface
        if not self.stage:
            surface.fill(NIGHT)
            TrackMap(canvas, self._track, self._room.scale_by(0.6)).draw(dark=True)
            return
        resized = self.stage.size != surface.size
        painted_for = Canvas(pygame.Surface(self.stage.size), centred=True) if resized else canvas
        self.stage.draw_ground(painted_for.surface)
        self.pack.draw(painted_for, self.stage, _spread(earlier_champions, TRACED_CHAMPIONS), keep_clear)
        if resized:
            surface.blit(pygame.transform.scale(painted_for.surface, surface.size))

    def _framing(self, shot: int, canvas: Canvas) -> _Framing:
        room = self._room
        room_px = FRect(canvas.pixels(room.topleft), (room.width * canvas.scale, room.height * canvas.scale))
        return _Framing(shot, canvas.surface.size, room_px, canvas.scale)

    def _paint(self, framing: _Framing, from_m: float) -> Stage:
        return Stage(self._track, self._model, framing.shot, framing.size, framing.room_px, framing.scale, from_m)

    def _start_painting(self, framing: _Framing) -> Job[Stage]:
        from_m = self.pack.distance_m
        return self._jobs.run(lambda: self._paint(framing, from_m), queue=Queue.PAINTING)

    def _start_lining_up(self, question: tuple[_Recording, Stage]) -> Job[PackReplay]:
        recording, stage = question
        return self._jobs.run(lambda: PackReplay(recording.lines, self._track.length_m, stage.stretch))

    def _put_on_show(self, stage: Stage) -> None:
        """With the newest laps, once those have been lined up for its stretch of road."""
        recording = self._newest
        if not recording:
            self.stage = stage
        elif stage is not self.stage or recording is not self._on_show:
            replay = self._lining_up.ask((recording, stage))
            if replay:
                self.pack.show(replay, None if stage is self.stage else stage.from_m)
                self.stage = stage
                self._on_show = recording

    def _warm_up_worker(self) -> None:
        """Once, while the run finds its baseline."""
        if not self._driving:
            self._driving = self._jobs.drive(lambda workers: workers.map(warm_up, [(self._track, self._model)]))

    def _is_due_to_record(self, dt: float, cast: Cast) -> bool:
        if self._driving and self._driving.pending:
            return False
        self._rested_s += dt
        if cast == self._cast_driven:
            return False
        if self._driving and self._driving.error:
            return self._rested_s > REST_AFTER_FAILURE_S
        if cast.of_population and self.of_population:
            return self._rested_s > REFRESH_S
        return True

    def _record(self, state: RunState, cast: Cast, champion: Genome) -> None:
        if cast.of_population:
            ghosts = _spread(state.population, POPULATION_GHOSTS)
        else:
            ghosts = _spread(list(state.champions.values()), CHAMPION_GHOSTS)
        genomes = [champion, state.baseline, *ghosts]

        def drive(workers: Workers) -> _Recording:
            (lines,) = workers.map(record_lines, [(self._track, self._model, genomes)])
            return _Recording(cast, lines)

        self._cast_driven = cast
        self._rested_s = 0.0
        self._driving = self._jobs.drive(drive, self._take_recording)

    def _take_recording(self, recording: _Recording) -> None:
        self._newest = recording


def _named(progress: Progress, otherwise: str) -> Progress:
    return progress if progress.text else Progress(otherwise)


def _spread(genomes: Sequence[Genome], count: int) -> list[Genome]:
    """At most `count` of them, evenly from the first to the last."""
    if len(genomes) <= count:
        return list(genomes)
    return [genomes[round(i * (len(genomes) - 1) / (count - 1))] for i in range(count)]
