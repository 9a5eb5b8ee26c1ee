"""Endurance's clock for breeding: whose turn it is, and when their new lines take over."""

import math
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.parallel.workers import Workers
from ai.rivals.chase import GENERATIONS, Contender, Litter, breed_litter
from ai.rivals.comfort import Comfort
from game.race.race import Race
from physics.units import STEPS_PER_SECOND

TURNS = 3
"""The field is bred in this many parts, one after another."""
LEAST_TURN_S, TURN_S_PER_KM = 12, 5
"""A turn lasts long enough for one core to breed its litter with time to spare."""


class Gain(NamedTuple):
    """A rival has taken a quicker line."""

    time_s: float
    car: int
    gained_s: float
    corner: int | None  # the corner that it has just copied from the player


class Turn:
    """The breeding of one litter. Whoever shows the race may `take` it and `breed` it on another thread."""

    def __init__(self, litter: Litter, due_step: int) -> None:
        self.litter = litter
        self.due_step = due_step
        self.is_taken = False
        self.bred: list[Contender] | None = None
        self.has_ended = threading.Event()

    def breed(self, workers: Workers) -> list[Contender]:
        (bred,) = workers.map(breed_litter, [(self.litter,)])
        self.bred = bred
        return bred


class Chase:
    """Call `step` after each step of the race. Lines change only when a turn is due, so a seed fixes the race."""

    def __init__(self, race: Race, cars: Sequence[int]) -> None:
        self._race = race
        self._contenders = {car: contender for car in cars if (contender := self._contender(car))}
        self._first_lap_s = self._mean_lap_s()
        self._turn_steps = STEPS_PER_SECOND * max(LEAST_TURN_S, round(TURN_S_PER_KM * race.track.length_m / 1000))
        self._turns = 0
        self.own_lap: np.ndarray | None = None
        """The player's best lap of this race, as `LinePoint`s."""
        self.gains: list[Gain] = []
        self.turn: Turn | None = None

    @property
    def generations(self) -> int:
        """The most generations that any family has had."""
        return GENERATIONS * math.ceil(max(self._turns - 1, 0) / TURNS)

    @property
    def quicker_by(self) -> float:
        """The share by which the rivals' mean lap, driven alone, has fallen since the start."""
        return 1 - self._mean_lap_s() / self._first_lap_s if self._contenders else 0.0

    def is_ready(self, within_s: float) -> bool:
        turn = self.turn
        return not (turn and turn.is_taken and self._race.steps + 1 >= turn.due_step) or turn.has_ended.wait(within_s)

    def step(self) -> list[Gain]:
        """Returns the gains of this step."""
        if not self._contenders or (self.turn and self._race.steps < self.turn.due_step):
            return []
        gains = self._seat(self.turn.bred or self.turn.breed(Workers(0))) if self.turn else []
        self.gains += gains
        self.turn = self._next_turn()
        return gains

    def _contender(self, car: int) -> Contender | None:
        race = self._race
        _, line, _ = race.pilots.lines[car]
        if not line.complete:
            return None
        first = Comfort.of(race.track, line)
        return Contender(car, race.course_of(race.scores[car]), first, race.pilots.racers[car].genome, line)

    def _mean_lap_s(self) -> float:
        return sum(each.lap_s for each in self._contenders.values()) / max(len(self._contenders), 1)

    def _next_turn(self) -> Turn:
        race, number = self._race, self._turns
        self._turns += 1
        due_step = self._turns * self._turn_steps
        everyone = list(self._contenders.values())
        part = everyone[number % TURNS :: TURNS] or everyone
        first = number // TURNS % len(part)  # each in turn tries the player's lap
        laps = due_step / STEPS_PER_SECOND / self._first_lap_s
        seed = int(np.random.default_rng([race.plan.seed, number]).integers(2**31))
        growth = (1 + race.plan.learning_rate) ** (laps + 1)
        return Turn(Litter((*part[first:], *part[:first]), growth, seed, self.own_lap), due_step)

    def _seat(self, bred: list[Contender]) -> list[Gain]:
        race = self._race
        gains = []
        for new in bred:
            old = self._contenders[new.car]
            if new.genome == old.genome:
                continue
            self._contenders[new.car] = new._replace(course=old.course)  # `new.course` is a worker's copy
            racer = race.pilots.racers[new.car]._replace(genome=new.genome, cautious=None, reckless=None)
            race.pilots.seat(new.car, racer, [new.line] * len(racer.genomes))
            race.scores[new.car].copied_waypoints = new.copied
            corner = new.corners[-1] if new.corners != old.corners else None
            gains.append(Gain(race.time_s, new.car, old.lap_s - new.lap_s, corner))
        return gains
