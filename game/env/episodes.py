"""Episodes for learning to drive, many at a time. They need neither Gymnasium nor a window."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.bots.sensors import STEPS_PER_DECISION, Hands, Sensors
from ai.trials.trial_step import STALLED_M
from game.race.plan import ENDLESS
from game.race.race import Race
from game.race.setup import RaceSetup
from physics.course import Course
from physics.road.dust import MOST_GRIP_LOST
from physics.road.laps import CUT_PENALTY_S, CUT_PENALTY_S_PER_M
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


class Episodes(ABC):
    """Episodes that share one world, with one car each."""

    world: World
    cars: slice  # which of the world's cars are the episodes' own
    sensors: Sensors
    _hands: Hands
    liveries: Sequence[int] = ()  # of each of the world's cars; empty if the cars cannot meet

    def __init__(self, terms: Terms, count: int) -> None:
        self.terms = terms
        self._began_m = np.zeros(count)
        self._last_m = np.zeros(count)
        self._last_faults = np.zeros(count)
        self._last_penalties_s = np.zeros(count)
        self._mark_m = np.zeros(count)
        self._marked_s = np.zeros(count)

    @abstractmethod
    def _place(self, number: int, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def _step_world(self) -> None: ...

    def begin(self, number: int, rng: np.random.Generator) -> None:
        """All that follows from this is fixed by `rng` and the controls."""
        self._place(number, rng)
        car = self.world.cars[self.cars][number]
        self._began_m[number] = self._last_m[number] = self._mark_m[number] = car.lap.distance_m
        self._last_faults[number] = self._last_penalties_s[number] = self._marked_s[number] = 0

    def step(self, controls: np.ndarray) -> Stepped:
        """The reward is the metres gained along the road, less the faults. None count off the road or in a cut."""
        self._hands.wanted[:] = controls
        for _ in range(STEPS_PER_DECISION):
            self._step_world()
        progress_m, penalties_s, off_road, hits, cuts, times_s = self._watched
        skipped_m = (penalties_s - CUT_PENALTY_S * cuts) / CUT_PENALTY_S_PER_M  # every metre that a cut skips is fined
        distances_m = progress_m - skipped_m
        faults = hits + cuts
        gained_m = distances_m - self._last_m
        unpaid = off_road | (penalties_s > self._last_penalties_s)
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

    def _take(self, world: World, cars: slice) -> None:
        self.world = world
        self.cars = cars
        indices = range(world.count)[cars]
        self.sensors = Sensors(world.track, world.cars, indices, traffic=bool(self.terms.rivals))
        self._hands = Hands(world, indices)
        self._hands.assisted[:] = self.terms.assists
        own = world.cars[cars]
        lap = own["lap"]
        self._watched = lap["distance_m"], lap["penalty_s"], own["off_road"], own["impacts"], lap["cuts"], own["time_s"]


class LoneEpisodes(Episodes):
    """Each car starts alone, anywhere on the lap, rolling, with a grip between a dusty road's and a clean one's."""

    def __init__(self, terms: Terms, count: int) -> None:
        super().__init__(terms, count)
        self._take(World(terms.course.track, terms.course.model, count), slice(0, count))

    def _place(self, number: int, rng: np.random.Generator) -> None:
        track = self.terms.course.track
        distance_m = rng.uniform(0, track.length_m)
        half_width_m = track.line[track.sample_at(distance_m)].half_width_m
        offset_m = rng.uniform(-_START_WIDTH, _START_WIDTH) * half_width_m
        self.world.start(number, distance_m, offset_m, rng.uniform(0, FASTEST_START_MS))
        self.world.cars[number].grip = 1 - rng.uniform(0, MOST_GRIP_LOST)

    def _step_world(self) -> None:
        self._hands.drive()
        self.world.step()


class RaceEpisode(Episodes):
    """One car in a race of its own, from the green light and a grid slot that is drawn by lot."""

    def _place(self, number: int, rng: np.random.Generator) -> None:
        course, rivals = self.terms.course, self.terms.rivals
        seed = int(rng.integers(2**31))
        slot = int(rng.integers(rivals + 1))
        setup = RaceSetup(
            course.track, course.model, ENDLESS, rivals, self.terms.difficulty, seed, damage=False, grid=slot + 1
        )
        self._race = Race(setup.plan())
        self.liveries = [score.entrant.livery for score in self._race.scores]
        while self._race.time_s < 0:
            self._race.step()
        self._take(self._race.world, slice(slot, slot + 1))
        self._race.join(self._hands)

    def _step_world(self) -> None:
        self._race.step()
