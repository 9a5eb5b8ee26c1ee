"""Playing a growing brain's generations in turn: the parent, with some children like those that it is bred from."""

from functools import partial

import numpy as np

from ai.bots.senses import senses_from
from ai.brains.growing import children_of, spread_at
from ai.brains.network import SHAPE
from ai.brains.outing import Outing, OutingStart
from ai.brains.outing_step import DECISION_S, OutingEnding
from game.screens.lab.brain.view import LiveBrains
from game.training.growth_session import GrowthSession
from physics.course import Course

PLAYED = (0, 2, 4, 6, 9, 12, 16, 22, 30, 45)
"""The generations that are played in turn. After the last of them, the latest generation is played."""
TURN_S = 9.0
"""A generation that has not crashed after this long hands over to the next, where it is."""
CRASH_HOLD_S = 1.6
SHOWN_PAIRS = 8
_SETTLED_YAW_RATE, _SETTLED_RAD = 0.25, 0.08
_ROLLING_START = OutingStart(0.0, speed_ms=18.0)
_ENDINGS = {
    OutingEnding.HIT: "hit a wall",
    OutingEnding.LEFT_THE_ROAD: "left the road",
    OutingEnding.STOPPED: "came to a stop",
}


class Generations:
    def __init__(self, session: GrowthSession, course: Course, from_start: bool) -> None:
        self._session = session
        self._course = course
        self._rng = np.random.default_rng(session.growth.settings.seed)
        self._unbroken_m = 0.0  # driven by the parents since the last crash, before this generation
        self._play(min(session.parents.copy()) if from_start else session.generation, _ROLLING_START)

    def start_again(self) -> None:
        self._unbroken_m = 0.0
        self._play(min(self._session.parents.copy()), _ROLLING_START)

    @property
    def has_crashed(self) -> bool:
        return bool(self._outing.crashed[0])

    @property
    def news(self) -> str:
        driven_m = self._unbroken_m + max(float(self._outing.driven_m[0]), 0)
        who = f"Generation {self.generation:,}"
        if self.has_crashed:
            return f"{who} {_ENDINGS[OutingEnding(self._outing.conducts[0].ending)]} after {driven_m:,.0f} m."
        if not self.generation:
            return "Generation 0 has random weights. It knows nothing of driving."
        if driven_m > self._course.track.length_m:
            return f"{who} is lapping: {driven_m / 1000:.1f} km since the last crash. Now it learns to go faster."
        return f"{who}. The orange cars are its children, each changed a little. The next parent takes after the best."

    def update(self, dt: float) -> None:
        self._crashed_s += dt * self.has_crashed
        is_over = self._crashed_s > CRASH_HOLD_S or (self._outing.time_s > TURN_S and not self.has_crashed)
        if not is_over:
            return
        following = next((each for each in PLAYED if each > self.generation), self._session.generation)
        if self.has_crashed:
            self._unbroken_m, start = 0.0, _ROLLING_START
        elif self._is_settled():
            car = self._outing.world.cars[0]
            self._unbroken_m += float(self._outing.driven_m[0])
            start = OutingStart(float(car.lap.station_m), float(car.lap.offset_m), float(car.speed_ms))
        else:
            return
        self._play(following, start)

    def _is_settled(self) -> bool:
        """A new outing sets cars down facing along the road, so it waits until the parent is going that way."""
        senses = senses_from(self.live.brains.readings[0])
        is_straight = abs(senses.yaw_rate) < _SETTLED_YAW_RATE and abs(senses.road_angle) < _SETTLED_RAD
        return is_straight or self._outing.time_s > 3 * TURN_S

    def _play(self, generation: int, start: OutingStart) -> None:
        """A generation that has not been bred yet gives way to the latest."""
        growth = self._session.growth
        self.generation = generation if generation in self._session.parents else len(growth.history)
        parent = np.array(self._session.parents.get(generation, growth.parent))
        changes = self._rng.normal(0, spread_at(self.generation + 1, growth.settings), (SHOWN_PAIRS, *SHAPE))
        weights = np.concatenate([parent[None], children_of(parent, changes)])
        self._outing = outing = Outing(self._course, weights, [start] * len(weights), self._rng)
        self._crashed_s = 0.0
        self.live = LiveBrains(self._course, outing.world, outing.brains, partial(outing.drive, DECISION_S))
