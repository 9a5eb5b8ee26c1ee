"""Episodes for learning to drive, many at a time. They need neither Gymnasium nor a window."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ai.bots.senses import READING_SIZE, Strategy
from ai.bots.sensors import STEPS_PER_DECISION, Sensors, car_strategy, drive_by_hand, new_hands
from ai.pits.calls import shipped_pit_genes
from ai.racecraft.guide import Guide
from ai.trials.line import Line
from assets.records import zeros
from game.env.rewards import Account, open_account, pay_rewards
from game.race.pits import bred_strategist
from game.race.plan import ENDLESS
from game.race.race import Race
from game.race.setup import RaceSetup
from physics.compiling.jit import bind
from physics.course import Conditions, Course, Weather, usual_tyres
from physics.road.dust import MOST_GRIP_LOST
from physics.state import Compound
from physics.units import STEPS_PER_SECOND
from physics.world import World

FASTEST_START_MS = 10.0
_START_WIDTH = 0.5  # the share of the road's width over which starts are spread


class Terms(NamedTuple):
    course: Course
    laps: float
    rivals: int
    difficulty: str
    assists: bool
    weather: Weather
    tyres: Compound | None
    pits: bool


class Stepped(NamedTuple):
    """The result of a step, with one entry for each episode."""

    rewards: np.ndarray
    stuck: np.ndarray
    done: np.ndarray  # it has driven all of its laps
    driven_m: np.ndarray  # along the road since the episode began, without the road that cuts skipped


class Seat(NamedTuple):
    """Where an episode's car is."""

    world: World
    car: int
    liveries: Sequence[int] = ()  # of each of the world's cars; empty if the cars cannot meet


class Episodes(ABC):
    """Episodes with one car each."""

    def __init__(self, terms: Terms, count: int) -> None:
        self.terms = terms
        self._hands = new_hands(range(count), terms.assists)
        self._accounts = zeros(Account, count)
        self._columns = [self._accounts[field] for field in ("reward", "is_stuck", "began_m", "reached_m")]

    @abstractmethod
    def seat(self, number: int) -> Seat: ...

    @abstractmethod
    def read(self) -> np.ndarray:
        """Each car's senses, as [episode, number]."""

    @abstractmethod
    def _place(self, number: int, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def _drive(self) -> None:
        """Drive until the next decision, and pay the rewards."""

    def strategy(self, number: int) -> Strategy:
        seat = self.seat(number)
        return car_strategy(seat.world.cars[seat.car])._replace(rain=float(self.terms.weather == "wet"))

    def call_pit(self, number: int, tyres: Compound | None) -> None:  # noqa: B027 (only a race has pits)
        """Stop for these tyres at the next chance, and make no other stop unasked."""

    def begin(self, number: int, rng: np.random.Generator) -> None:
        """All that follows from this is fixed by `rng` and the controls."""
        self._place(number, rng)
        seat = self.seat(number)
        open_account(self._accounts, number, seat.car, seat.world.cars[seat.car].lap.distance_m)

    def step(self, controls: np.ndarray) -> Stepped:
        self._hands["wanted"] = controls
        self._drive()
        rewards, stuck, began_m, reached_m = self._columns
        driven_m = reached_m - began_m
        done = driven_m >= self.terms.laps * self.terms.course.track.length_m
        return Stepped(rewards.copy(), stuck.copy(), done, driven_m)


class LoneEpisodes(Episodes):
    """Each car starts alone, anywhere on the lap, rolling, with a grip between a dusty road's and a clean one's."""

    def __init__(self, terms: Terms, count: int) -> None:
        super().__init__(terms, count)
        conditions = Conditions(weather=terms.weather, tyres=terms.tyres or usual_tyres(terms.weather))
        self._world = world = World(terms.course.track, terms.course.model, count, conditions=conditions)
        self._sensors = Sensors(world.track, world.cars, range(count), traffic=False)
        self._drive_alone = bind(drive_by_hand, world.arrays, self._hands)
        self._pay = bind(pay_rewards, world.cars, self._accounts)

    def seat(self, number: int) -> Seat:
        return Seat(self._world, number)

    def read(self) -> np.ndarray:
        return self._sensors.read()

    def _place(self, number: int, rng: np.random.Generator) -> None:
        track = self.terms.course.track
        distance_m = rng.uniform(0, track.length_m)
        half_width_m = track.line[track.sample_at(distance_m)].half_width_m
        offset_m = rng.uniform(-_START_WIDTH, _START_WIDTH) * half_width_m
        self._world.start(number, distance_m, offset_m, rng.uniform(0, FASTEST_START_MS))
        self._world.cars[number].grip = 1 - rng.uniform(0, MOST_GRIP_LOST)

    def _drive(self) -> None:
        self._drive_alone()
        self._pay()


class _Entry(NamedTuple):
    """An episode's car in its race."""

    race: Race
    car: int
    sensors: Sensors
    pay: Callable[[], None]


class RaceEpisodes(Episodes):
    """Each car is in a race of its own, from the green light and a grid slot that is drawn by lot."""

    def __init__(self, terms: Terms, count: int) -> None:
        super().__init__(terms, count)
        self._entries: dict[int, _Entry] = {}
        self._readings = np.zeros((count, READING_SIZE))
        self._guides: dict[Line, Guide] = {}
        """Of every rival met so far. While one is kept here, the next race does not make it again."""

    def seat(self, number: int) -> Seat:
        race, car, *_ = self._entries[number]
        return Seat(race.world, car, [score.entrant.livery for score in race.scores])

    def read(self) -> np.ndarray:
        return self._readings

    def strategy(self, number: int) -> Strategy:
        race, car, *_ = self._entries[number]
        return race.strategy_of(car)

    def call_pit(self, number: int, tyres: Compound | None) -> None:
        race, car, *_ = self._entries[number]
        pits = race.pits
        assert pits
        pits.strategists[car] = lambda _prospect: pits.called_for(car)
        pits.call(car, tyres)

    def _place(self, number: int, rng: np.random.Generator) -> None:
        terms = self.terms
        seed = int(rng.integers(2**31))
        slot = int(rng.integers(terms.rivals + 1))
        laps = math.ceil(terms.laps) if terms.pits or terms.weather == "changing" else ENDLESS
        setup = RaceSetup(
            terms.course.track, terms.course.model, laps, terms.rivals, terms.difficulty, seed, damage=False
        )
        race = Race(replace(setup, grid=slot + 1, weather=terms.weather, tyres=terms.tyres, stops=terms.pits).plan())
        for car, lines in enumerate(race.pilots.lines):
            self._guides |= {line: race.pilots.prepare(line, car) for line in lines}
        if race.pits:
            race.pits.strategists[slot] = bred_strategist(shipped_pit_genes())
        while race.time_s < 0:
            race.step(STEPS_PER_SECOND)
        self._hands["car"][number] = slot
        race.hold(self._hands[number : number + 1])
        sensors = Sensors(race.venue, race.cars, [slot], traffic=True)
        pay = bind(pay_rewards, race.cars, self._accounts[number : number + 1])
        self._entries[number] = _Entry(race, slot, sensors, pay)
        self._readings[number] = sensors.read()

    def _drive(self) -> None:
        for number, (race, _, sensors, pay) in self._entries.items():
            decided_at = race.steps + STEPS_PER_DECISION
            while race.steps < decided_at:
                race.step(decided_at - race.steps)
            pay()
            self._readings[number] = sensors.read()  # now, while this race is in the processor's cache
