"""What a run can start from, or go on from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ai.library import Driver, course_fingerprint
from game.drawing.readouts import title_of
from game.race.laps.records import best_lap
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Screen
from game.screens.lab.experiment import OWN_STARTS
from game.storage.database import SavedRun, database
from game.storage.drivers import known_drivers, ranked
from physics.course import Course

SCRATCH = "From scratch"
BEST_DRIVER = "Best driver"
BEST_LAP = "Your best lap"
ORIGINS = (SCRATCH, BEST_DRIVER, BEST_LAP)
LONGEST_NAME = 24


@dataclass(frozen=True)
class _SavedWork:
    """What a track and car already have."""

    latest_run: SavedRun | None = None
    drivers: Sequence[Driver] = ()
    best_lap: np.ndarray | None = None


class Starts:
    """The choice of a first parent for Breed a winner, which the lab's first screen and its Advanced page share."""

    def __init__(self, screen: Screen, picker: Picker) -> None:
        self.origin = SCRATCH
        self._options = screen.app.lab.options
        self._picker = picker
        self.reading = screen.lookup(_read_saved)

    @property
    def _saved(self) -> _SavedWork:
        """Empty until it has been read."""
        return self.reading.ask(self._picker.course) or _SavedWork()

    @property
    def latest_run(self) -> SavedRun | None:
        return self._saved.latest_run

    @property
    def parent(self) -> Driver | np.ndarray | None:
        """The driver or lap to start from. None for a start from scratch, or if there is no such driver or lap."""
        saved = self._saved
        if self.origin == BEST_DRIVER and saved.drivers:
            return ranked(list(saved.drivers), course_fingerprint(self._picker.course), self._options.style)[0]
        return saved.best_lap if self.origin == BEST_LAP else None

    @property
    def is_possible(self) -> bool:
        return self.origin == SCRATCH or self.parent is not None

    def name_of(self, origin: str) -> str:
        return OWN_STARTS[self._options.method] if origin == SCRATCH else origin

    def describe(self) -> str:
        parent = self.parent
        if self.origin == SCRATCH:
            if self._options.method == "classic":
                return "It starts from the baseline, a plain lap down the middle of the road."
            return "It starts from a computed racing line."
        if isinstance(parent, Driver):
            return f"It starts from {title_of(parent)[:LONGEST_NAME]}, the best for this style so far."
        if parent is not None:
            return "It starts from the line and speeds of your own best lap."
        if self.reading.waiting:
            return ""
        if self.origin == BEST_DRIVER:
            return "It cannot start from the best driver, as this track and car have none yet."
        return "It cannot start from your best lap, as you have none with this track and car yet."


def _read_saved(course: Course) -> _SavedWork:
    runs = database().runs(course.track.id, course.model.id)
    return _SavedWork(runs[0] if runs else None, known_drivers(course), best_lap(course))
