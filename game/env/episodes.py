"""Episodes for learning to drive, many at a time. They need neither Gymnasium nor a window."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.bots.senses import READING_SIZE
from ai.bots.sensors import STEPS_PER_DECISION, Hand, Sensors, new_hands, work_hands
from ai.trials.trial_step import STALLED_M
from assets.records import Array
from game.race.plan import ENDLESS
from game.race.race import Race
from game.race.setup import RaceSetup
from physics.arrays import WorldArrays, step_world
from physics.compiling.jit import bind, kernel
from physics.course import Course
from physics.road.dust import MOST_GRIP_LOST
from physics.road.laps import CUT_PENALTY_S, CUT_PENALTY_S_PER_M
from physics.units import STEPS_PER_SECOND
from physics.world import World

STUCK_S = 5.0
"""An episode ends when its car has not gained `STALLED_M` in this long."""
FAULT_M = 30.0
"""A hit or a cut costs as much reward as this many metres earn."""
FASTEST_START_MS = 10.0
_START_WIDTH = 0.5  # the share of the road's width over which starts are spread


class Terms(NamedTuple):
    course: Course
    laps: float
    rivals: int
    difficulty: str
    assists: bool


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
        self._began_m = np.zeros(count)
        self._last_m = np.zeros(count)
        self._last_faults = np.zeros(count)
        self._last_penalties_s = np.zeros(count)
        self._mark_m = np.zeros(count)
        self._marked_s = np.zeros(count)

    @abstractmethod
    def seat(self, number: int) -> Seat: ...

    @abstractmethod
    def read(self) -> np.ndarray:
        """Each car's senses, as [episode, number]."""

    @abstractmethod
    def _place(self, number: int, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def _drive(self) -> Sequence[np.ndarray]:
        """Drive until the next decision. Returns the fields that `_watched` lists, for every episode."""

    def begin(self, number: int, rng: np.random.Generator) -> None:
        """All that follows from this is fixed by `rng` and the controls."""
        self._place(number, rng)
        seat = self.seat(number)
        car = seat.world.cars[seat.car]
        self._began_m[number] = self._last_m[number] = self._mark_m[number] = car.lap.distance_m
        self._last_faults[number] = self._last_penalties_s[number] = self._marked_s[number] = 0

    def step(self, controls: np.ndarray) -> Stepped:
        """The reward is the metres gained along the road, less the faults. None count off the road or in a cut."""
        self._hands["wanted"] = controls
        progress_m, penalties_s, off_road, hits, cuts, times_s = self._drive()
        skipped_m = (penalties_s - CUT_PENALTY_S * cuts) / CUT_PENALTY_S_PER_M  # every metre that a cut skips is fined
        distances_m = progress_m - skipped_m
        faults = hits + cuts
        gained_m = distances_m - self._last_m
        unpaid = (off_road != 0) | (penalties_s > self._last_penalties_s)
        rewards = np.where(unpaid, np.minimum(gained_m, 0), gained_m) - FAULT_M * (faults - self._last_faults)
        self._last_m[:] = distances_m
        self._last_penalties_s[:] = penalties_s
        self._last_faults[:] = faults
        has_gained = distances_m > self._mark_m + STALLED_M
        np.copyto(self._mark_m, distances_m, where=has_gained)
        np.copyto(self._marked_s, times_s, where=has_gained)
        driven_m = distances_m - self._began_m
        done = driven_m >= self.terms.laps * self.terms.course.track.length_m
        return Stepped(rewards, times_s - self._marked_s > STUCK_S, done, driven_m)


def _watched(cars: np.ndarray) -> tuple[np.ndarray, ...]:
    """Views of the fields that rewards are worked out from."""
    lap = cars["lap"]
    return lap["distance_m"], lap["penalty_s"], cars["off_road"], cars["impacts"], lap["cuts"], cars["time_s"]


class LoneEpisodes(Episodes):
    """Each car starts alone, anywhere on the lap, rolling, with a grip between a dusty road's and a clean one's."""

    def __init__(self, terms: Terms, count: int) -> None:
        super().__init__(terms, count)
        self._world = world = World(terms.course.track, terms.course.model, count)
        self._sensors = Sensors(world.track, world.cars, range(count), traffic=False)
        self._drive_alone = bind(_drive_alone, world.arrays, self._hands)
        self._watched = _watched(world.cars)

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

    def _drive(self) -> Sequence[np.ndarray]:
        self._drive_alone()
        return self._watched


@kernel
def _drive_alone(world: WorldArrays, hands: Array[Hand]) -> None:
    for _ in range(STEPS_PER_DECISION):
        work_hands(world.cars, world.specs, hands)
        step_world(world)


class _Entry(NamedTuple):
    """An episode's car in its race."""

    race: Race
    car: int
    sensors: Sensors
    watched: tuple[np.ndarray, ...]


class RaceEpisodes(Episodes):
    """Each car is in a race of its own, from the green light and a grid slot that is drawn by lot."""

    def __init__(self, terms: Terms, count: int) -> None:
        super().__init__(terms, count)
        self._entries: dict[int, _Entry] = {}
        self._readings = np.zeros((count, READING_SIZE))

    def seat(self, number: int) -> Seat:
        race, car, *_ = self._entries[number]
        return Seat(race.world, car, [score.entrant.livery for score in race.scores])

    def read(self) -> np.ndarray:
        for number, entry in self._entries.items():
            self._readings[number] = entry.sensors.read()
        return self._readings

    def _place(self, number: int, rng: np.random.Generator) -> None:
        course, rivals = self.terms.course, self.terms.rivals
        seed = int(rng.integers(2**31))
        slot = int(rng.integers(rivals + 1))
        setup = RaceSetup(
            course.track, course.model, ENDLESS, rivals, self.terms.difficulty, seed, damage=False, grid=slot + 1
        )
        race = Race(setup.plan())
        while race.time_s < 0:
            race.step(STEPS_PER_SECOND)
        self._hands["car"][number] = slot
        race.hold(self._hands[number : number + 1])
        sensors = Sensors(race.track, race.cars, [slot], traffic=True)
        self._entries[number] = _Entry(race, slot, sensors, _watched(race.cars))

    def _drive(self) -> Sequence[np.ndarray]:
        rows = []
        for number in range(len(self._entries)):
            race, car, _, watched = self._entries[number]
            decided_at = race.steps + STEPS_PER_DECISION
            while race.steps < decided_at:
                race.step(decided_at - race.steps)
            rows.append([field.item(car) for field in watched])
        return list(np.array(rows).T)
