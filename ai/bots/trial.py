"""A trial that any kind of driver drives alone, for callers that watch each step of it."""

from functools import lru_cache

import numpy as np

from ai.bots.bot import AnyDriver, Bot
from ai.bots.controller import Bots
from ai.brains.brain import Brain, Weights
from ai.brains.driving import Brains
from ai.library import Driver
from ai.trials.line import Line, lines_of
from ai.trials.trial import ONE_LAP, GenomeTrials, Stint, Trials
from assets.files import InputError
from physics.course import Course
from tracks.track import GRID_SLOTS


def lone_trial(course: Course, driver: AnyDriver, seed: int, stint: Stint) -> Trials:
    if isinstance(driver, Driver):
        return GenomeTrials(course, [driver.genome], [seed], stint)
    trial = Trials(course, [seed], stint)
    if isinstance(driver, Bot):
        trial.controller = Bots(trial.world, {0: driver.path}, seed)
    else:
        trial.controller = Brains(trial.world, {0: np.array(driver.weights)})
    return trial


@lru_cache(maxsize=GRID_SLOTS)
def brain_line(course: Course, weights: Weights) -> Line:
    """A brain's `line_of`. It is cached, because qualifying and then the race both ask for it."""
    return line_of(course, Brain(weights=weights))


def require_no_fault(trial: Trials) -> None:
    if trial.controller and trial.controller.faults:
        raise InputError(f"the bot retired: {trial.controller.faults[0]}")


def line_of(course: Course, driver: AnyDriver) -> Line:
    """The driver's flying lap on a swept road."""
    trial = lone_trial(course.swept, driver, 0, ONE_LAP)
    (line,) = lines_of(trial)
    require_no_fault(trial)
    return line
