"""The controller of a world's bots."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ai.bots.hands import LEAST_CONTROLS, MOST_CONTROLS, STEPS_PER_DECISION, new_hands, work_hands
from ai.bots.process import BotProcess, Decision
from ai.bots.senses import Strategy
from ai.bots.sensors import Sensors, car_strategy
from assets.files import InputError
from assets.progress import report
from physics.compiling.jit import bind
from physics.state import Compound
from physics.world import World

_LOOK_EVERY_S = 0.1

StrategyOf = Callable[[int], Strategy]


class Bots:
    """`files` has each bot's file by its car's index. The constructor runs the files, and waits until they have loaded.

    The world waits for each answer, so a seed fixes a race however busy the machine is.
    """

    def __init__(
        self, world: World, files: Mapping[int, Path], seed: int, strategy_of: StrategyOf | None = None
    ) -> None:
        self.strategists: dict[int, Callable[[object], Compound | None]] = {}
        """By a car's index, for each bot that makes its own pit calls: a function that gives its latest call."""
        self._strategy_of = strategy_of or (lambda car: car_strategy(world.cars[car]))
        self.faults: dict[int, str] = {}
        """By a car's index, why its bot has stopped."""
        self._cars = list(files)
        self._sensors = Sensors(world.track, world.cars, self._cars, traffic=bool(world.rules[0].traffic))
        hands = new_hands(self._cars)
        self._wanted = hands["wanted"]
        self._work_hands = bind(work_hands, world.cars, world.specs, hands)
        self._processes = {row: BotProcess(path, seed + car) for row, (car, path) in enumerate(files.items())}
        self._unanswered = list(self._processes)
        self._has_asked = False
        self._steps = 0
        while not self._collect(hands["assisted"].__setitem__, _LOOK_EVERY_S):
            report("Loading the bots", 1 - len(self._unanswered) / len(files))

    def are_ready(self, within_s: float) -> bool:
        """Whether `drive` will return at once."""
        if self._steps % STEPS_PER_DECISION == 0 and not self._has_asked:
            self._has_asked = True
            readings = self._sensors.read()
            for row, process in self._processes.items():
                process.ask(readings[row], self._strategy_of(self._cars[row]))
            self._unanswered = list(self._processes)
        return self._collect(self._take_decision, within_s)

    def drive(self) -> None:
        while not self.are_ready(_LOOK_EVERY_S):
            pass
        if self._has_asked:
            self._has_asked = False
            self._wanted.clip(LEAST_CONTROLS, MOST_CONTROLS, out=self._wanted)
        self._steps += 1
        self._work_hands()

    def release(self, car: int) -> None:
        """End a car's bot, whose race is over."""
        row = self._cars.index(car)
        self._wanted[row] = 0
        if row in self._unanswered:
            self._unanswered.remove(row)
        if process := self._processes.pop(row, None):
            process.close()

    def _take_decision(self, row: int, decision: Decision) -> None:
        self._wanted[row] = decision.controls
        if decision.makes_calls:
            self.strategists[self._cars[row]] = lambda _prospect: decision.tyres

    def _collect(self, take: Callable[[int, Any], object], within_s: float) -> bool:
        """Hand `take` the row and the answer of each bot that answers in time. Returns whether all have come."""
        until = time.monotonic() + within_s
        while self._unanswered:
            row = self._unanswered[-1]
            if not self._processes[row].has_answered(max(until - time.monotonic(), 0)):
                return False
            self._unanswered.pop()
            try:
                take(row, self._processes[row].answer())
            except InputError as error:
                self.faults[self._cars[row]] = str(error)
                self.release(self._cars[row])
        return True
