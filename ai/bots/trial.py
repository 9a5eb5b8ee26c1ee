"""A trial that a driver or a bot drives alone, for callers that watch each step of it."""

from ai.bots.bot import Bot, DriverOrBot
from ai.bots.controller import Bots
from ai.trials.line import Line, lines_of
from ai.trials.trial import ONE_LAP, GenomeTrials, Stint, Trials
from assets.files import InputError
from physics.course import Course


def lone_trial(course: Course, driver: DriverOrBot, seed: int, stint: Stint) -> Trials:
    if not isinstance(driver, Bot):
        return GenomeTrials(course, [driver.genome], [seed], stint)
    trial = Trials(course, [seed], stint)
    trial.controller = Bots(trial.world, {0: driver.path}, seed)
    return trial


def require_no_fault(trial: Trials) -> None:
    if trial.controller and trial.controller.faults:
        raise InputError(f"the bot retired: {trial.controller.faults[0]}")


def line_of(course: Course, driver: DriverOrBot) -> Line:
    """The driver's flying lap on a swept road."""
    trial = lone_trial(course.swept, driver, 0, ONE_LAP)
    (line,) = lines_of(trial)
    require_no_fault(trial)
    return line
