"""A trial that a driver or a bot drives alone, for those who want to watch each step of it."""

import math

from ai.bots.bot import Bot, DriverOrBot
from ai.bots.controller import Bots
from ai.trials.baseline import centre_line_genome
from ai.trials.line import Line, lines_of
from ai.trials.trial import CLEAN_LAP, Stint, Trials
from assets.files import InputError
from physics.course import Course


class BotTrial(Trials):
    """The score is kept as for a genome, whose controls the bot's replace. A bot that fails ends it."""

    def __init__(self, course: Course, bot: Bot, seed: int, stint: Stint) -> None:
        unused = centre_line_genome(course, share=1)
        super().__init__(course, [unused], [seed], stint._replace(near_miss_m=math.inf))
        self._bots = Bots(self.world, {0: bot.path}, seed)

    @property
    def fault(self) -> str:
        return self._bots.faults.get(0, "")

    def set_controls(self) -> None:
        super().set_controls()
        self._bots.drive()
        if self.fault or not self.running:
            self.running = 0
            self._bots.release(0)


def lone_trial(course: Course, driver: DriverOrBot, seed: int, stint: Stint) -> Trials:
    if isinstance(driver, Bot):
        return BotTrial(course, driver, seed, stint)
    return Trials(course, [driver.genome], [seed], stint)


def require_no_fault(trial: Trials) -> None:
    if isinstance(trial, BotTrial) and trial.fault:
        raise InputError(f"the bot retired: {trial.fault}")


def line_of(course: Course, driver: DriverOrBot) -> Line:
    """Its flying lap."""
    trial = lone_trial(course, driver, 0, CLEAN_LAP)
    (line,) = lines_of(trial)
    require_no_fault(trial)
    return line
