"""Two drivers on one corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pygame
from pygame import FRect

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.trials.line import Line, record_lines
from game.drawing.comparison import CornerComparison
from game.drawing.dusty_laps import TrialPaths, drive_trials
from game.drawing.laps import telling_corner
from game.drawing.readouts import title_of
from game.jobs import Job, Progress, Queue, explain
from game.lookup import Lookup
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.waiting import in_words
from game.screens.lab.driving import DrivingLookup
from game.storage.drivers import baseline_driver
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.control import Hints
from game.widgets.menu import Menu
from game.widgets.palette import NIGHT
from physics.course import Course

HOLD_S = 0.8
"""The cars stand at the corner's exit for this long, before they take it again."""
LONGEST_NAME = 30
_NOT_CHOSEN = 0
"""The corner's number until the first laps show where the drivers differ most."""


@dataclass(frozen=True, eq=False)
class _Laps:
    drivers: list[Driver]
    lines: list[Line]
    trials: list[TrialPaths]
    telling_corner: int


class _Picture(NamedTuple):
    laps: _Laps
    corner: int
    size: tuple[int, int]


class CompareScreen(MenuScreen):
    """Opens on the one or two drivers of `first`, at the corner where they differ most."""

    full = True

    def __init__(
        self,
        app: Host,
        parent: Screen,
        course: Course,
        first: Sequence[Driver],
        others: Sequence[Driver],
    ) -> None:
        super().__init__(app, parent)
        self._course = course
        self._drivers: list[Driver | None] = [*first, None, *(driver for driver in others if driver not in first)]
        """The drivers on offer. None stands for the baseline, which may not have been found yet."""
        self.a, self.b = 0, 1  # indices of the two on show
        self.corner = _NOT_CHOSEN
        self.comparison: CornerComparison | None = None
        self._time_s = 0.0
        self._waiting_for: Progress | None = Progress()
        self._driving = self.watch(DrivingLookup(app.jobs, self._drive, self._give_up))
        self._painting = self.watch(Lookup(self._paint))
        indices = range(len(self._drivers))
        corners = range(1, len(course.track.corners) + 1)
        controls = [
            Choice("Corner", self, "corner", corners, show=_corner_name).at(FRect(16, 14, 236, 40)),
            Choice("Driver A", self, "a", indices, show=self._driver_name).at(FRect(259, 14, 432, 40)),
            Choice("Driver B", self, "b", indices, show=self._driver_name).at(FRect(698, 14, 432, 40)),
            Action("Back", self.back).at(FRect(1137, 14, 127, 40), centred=True),
        ]
        self.menu = Menu(controls, in_order=True)

    def current_hints(self) -> Hints:
        return (("Up / Down", "Corner, A or B"), ("Left / Right", "Change"), ("Esc", "Back"))

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.comparison:
            self._time_s = (self._time_s + dt) % (self.comparison.replay.seconds + HOLD_S)
        laps = self._driving.ask((self.a, self.b))
        if not laps:
            self._painting.rest()
            self._waiting_for = self._driving.progress
            return
        if self.corner == _NOT_CHOSEN:
            self.corner = laps.telling_corner
        comparison = self._painting.ask(_Picture(laps, self.corner, self.app.surface.size))
        self._waiting_for = None if comparison else self._painting.progress
        if comparison and comparison is not self.comparison:
            self.comparison = comparison
            self._time_s = 0.0

    def draw_content(self, canvas: Canvas) -> None:
        surface = canvas.surface
        if not self.comparison:
            surface.fill(NIGHT)
        elif self.comparison.picture.size == surface.size:
            surface.blit(self.comparison.picture)
            self.comparison.draw_cars(canvas, self._time_s)
        else:
            surface.blit(pygame.transform.scale(self.comparison.picture, surface.size))
        if self._waiting_for is not None:
            canvas.panel(FRect(490, 218, 300, 62), alpha=255)
            canvas.text(in_words(self._waiting_for, "Getting ready"), (640, 240), 16, face=MEDIUM, anchor="center")
            canvas.bar(FRect(510, 260, 260, 6), self._waiting_for.share)

    def _driver_name(self, index: int) -> str:
        driver = self._drivers[index]
        return title_of(driver)[:LONGEST_NAME] if driver else "baseline"

    def _drive(self, indices: tuple[int, int], workers: Workers) -> _Laps:
        drivers = [self._drivers[index] or workers.map(baseline_driver, [(self._course,)])[0] for index in indices]
        (lines,) = workers.map(record_lines, [(self._course, [driver.genome for driver in drivers])])
        trials = workers.map(drive_trials, [(self._course, driver) for driver in drivers])
        return _Laps(drivers, lines, trials, telling_corner(self._course.track, lines))

    def _paint(self, picture: _Picture) -> Job[CornerComparison]:
        laps, corner, size = picture
        units = self.app.preferences.units

        def paint() -> CornerComparison:
            return CornerComparison(self._course, laps.drivers, laps.lines, laps.trials, corner, size, units)

        return self.app.jobs.run(paint, failed=self._give_up, queue=Queue.PAINTING)

    def _give_up(self, error: Exception) -> None:
        self.app.notify(explain(error))
        self.back()


def _corner_name(corner: int) -> str:
    return "…" if corner == _NOT_CHOSEN else str(corner)
