"""Keeping a run's cars on show. What is on show stays, and moves, until the next is ready to replace it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import pygame
from pygame import FRect

from ai.parallel.workers import Workers
from ai.waypoints.genome import Genome
from game.drawing.laps import Stretch
from game.drawing.outline import TrackMap
from game.drawing.pack import Pack
from game.drawing.show import Cast, Show, record_show, spread
from game.drawing.stage import TrackStage, stretch_of
from game.jobs import Job, Jobs, Progress, Queue
from game.lookup import Lookup
from game.race.live import MOST_CATCH_UP_S
from game.storage.database import database
from game.training.run import Assignment
from game.training.session import RunState
from game.training.warming import warm_up
from game.widgets.canvas import Canvas
from game.widgets.palette import NIGHT

TRACED_CHAMPIONS = 6
"""The thread from each waypoint leads back through this many earlier champions."""
REFRESH_S = 2.0
"""While the lab shows the latest generation, the pack is recorded again this often."""
REST_AFTER_FAILURE_S = 6.0


class Cue(NamedTuple):
    """What to play."""

    generation: int
    shot: int
    speed: float
    following: int | None  # the generation to get ready, if they are played one by one and each from its start
    is_latest: bool  # whether this is the run's latest generation, which a newer one will soon replace


class _Act(NamedTuple):
    generation: int
    stretch: Stretch


class _ShotFraming(NamedTuple):
    shot: int
    size: tuple[int, int]
    room_px: FRect
    scale: float


class Theatre:
    """Shows one assignment. `room` is the part of the screen that no panel covers. Only `update` starts jobs."""

    def __init__(self, jobs: Jobs, assignment: Assignment, room: FRect, units: str) -> None:
        self.stage: TrackStage | None = None
        self.pack = Pack(units)
        self._jobs = jobs
        self._course = assignment.course
        self._room = room
        self._units = units
        settings = assignment.settings
        self._families = settings.population if settings.method == "classic" or settings.from_random else 1
        self._wanted: _ShotFraming | None = None
        self._painting = Lookup(self._start_painting)
        # Not a lookup: a running search changes the cast faster than laps are driven, and each would be cancelled.
        self._driving: Job[Any] | None = None
        self._is_lining_up = False
        self._rested_s = math.inf  # since laps were last driven
        self._shows: dict[_Act, Show] = {}  # the newest last

    @property
    def ready(self) -> bool:
        """Whether the stage is the one that was last asked for."""
        if not self.stage or not self._wanted:
            return False
        return self.stage.shot == self._wanted.shot and self.stage.size == self._wanted.size

    @property
    def generation(self) -> int | None:
        """The generation of the pack that is on show."""
        return self.pack.show.generation if self.pack.show else None

    @property
    def progress(self) -> Progress | None:
        """The progress of what the viewer is waiting for: the view that was asked for, or the first cars."""
        if self._painting.waiting:
            return _named(self._painting.progress, "Painting the track")
        if self._is_lining_up and self._driving and self._driving.pending and not (self.pack.show and self.ready):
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
            if before.show:
                self.pack.take_over(before.show, before.distance_m)

    def update(self, dt: float, state: RunState, cue: Cue, canvas: Canvas) -> None:
        if state.history:
            self._record_if_due(dt, state, cue)
        else:
            self._warm_up_worker()
        self._wanted = self._framing(cue.shot, canvas)
        if self.ready:
            self._painting.forget()
            stage = self.stage
        else:
            stage = self._painting.ask(self._wanted) or self.stage
        if stage:
            self._put_on_show(stage, cue)
        if self.stage and self.pack.show:
            champion = state.champions.get(cue.generation, self.pack.show.champion)
            self.pack.update(min(dt, MOST_CATCH_UP_S), cue.speed, champion, self.stage)

    def play_again(self) -> None:
        if self.pack.show:
            self.pack.take_over(self.pack.show, -math.inf)

    def rest(self) -> None:
        """Nobody is watching: cancel the work in hand, and keep what is on show."""
        self._painting.forget()
        if self._driving and self._driving.pending:
            self._driving.cancel()
        self._rested_s = math.inf

    def draw(self, canvas: Canvas, earlier_champions: Sequence[Genome], keep_clear: Sequence[FRect]) -> None:
        surface = canvas.surface
        if not self.stage:
            surface.fill(NIGHT)
            TrackMap(canvas, self._course.track, self._room.scale_by(0.6)).draw(dark=True)
            return
        resized = self.stage.size != surface.size
        painted_for = Canvas(pygame.Surface(self.stage.size), centred=True) if resized else canvas
        self.stage.draw_ground(painted_for.surface)
        self.pack.draw(painted_for, self.stage, spread(earlier_champions, TRACED_CHAMPIONS), keep_clear)
        if resized:
            surface.blit(pygame.transform.scale(painted_for.surface, surface.size))

    def _framing(self, shot: int, canvas: Canvas) -> _ShotFraming:
        room = self._room
        room_px = canvas.pixel_box(room)
        return _ShotFraming(shot, canvas.surface.size, room_px, canvas.scale)

    def _paint(self, framing: _ShotFraming, from_m: float) -> TrackStage:
        return TrackStage(
            self._course,
            framing.shot,
            framing.size,
            framing.room_px,
            framing.scale,
            from_m,
            self._families,
        )

    def _start_painting(self, framing: _ShotFraming) -> Job[TrackStage]:
        from_m = self.pack.distance_m
        return self._jobs.run(lambda: self._paint(framing, from_m), queue=Queue.PAINTING)

    def _put_on_show(self, stage: TrackStage, cue: Cue) -> None:
        """A new stage waits for laps of its stretch of road."""
        fitting = [show for act, show in self._shows.items() if act.stretch == stage.stretch]
        show = self._shows.get(_Act(cue.generation, stage.stretch))
        if not show and fitting and cue.is_latest:
            show = fitting[-1]
        if not self.pack.show and not show:
            self.stage = stage
        elif show and (show is not self.pack.show or stage is not self.stage):
            if cue.following and show.generation != self.generation:
                self.pack.start(show)
            else:
                self.pack.take_over(show, None if stage is self.stage else stage.from_m)
            self.stage = stage

    def _warm_up_worker(self) -> None:
        """Start the worker process, once, while the run finds its baseline."""
        if not self._driving:
            self._driving = self._jobs.drive(lambda workers: workers.map(warm_up, [(self._course,)]))

    def _record_if_due(self, dt: float, state: RunState, cue: Cue) -> None:
        if self._driving and self._driving.pending:
            return
        self._rested_s += dt
        stretch = stretch_of(self._course.track, cue.shot)
        bred = [number for number in (cue.generation, cue.following) if number and number <= len(state.history)]
        wanted = [_Act(number, stretch) for number in bred]
        missing = [act for act in wanted if act not in self._shows]
        rest_s = REFRESH_S if cue.is_latest and self.ready and self.pack.show else 0.0
        if self._driving and self._driving.error:
            rest_s = REST_AFTER_FAILURE_S
        if missing and self._rested_s >= rest_s:
            self._record(state, missing[0], wanted)

    def _record(self, state: RunState, act: _Act, wanted: list[_Act]) -> None:
        def drive(workers: Workers) -> Show:
            assert state.run_id and state.baseline is not None
            census = database().census(state.run_id, act.generation)
            cast = Cast(act.generation, census, state.champions, state.baseline)
            return workers.map(record_show, [(self._course, cast, act.stretch)])[0]

        def take(show: Show) -> None:
            self._shows = {each: kept for each, kept in self._shows.items() if each in wanted} | {act: show}

        self._rested_s = 0.0
        self._is_lining_up = True
        self._driving = self._jobs.drive(drive, take)


def _named(progress: Progress, otherwise: str) -> Progress:
    return progress if progress.text else Progress(otherwise)
