"""A world of learners' cars that never meet. Unlike a bare `World`, it can be pickled.

A car's record is its whole state, except while the car is close enough to touch a barrier: pymunk then remembers the
contact too. So each car's record is saved now and then when it is clear, and a copy drives on from there with the
controls that were given since.
"""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from ai.bots.hands import drive_by_hand, new_hands
from ai.bots.sensors import Sensors
from assets.records import zeros
from game.env.rewards import Account, new_account, pay_rewards
from game.env.terms import Terms
from physics.arrays import WorldArrays
from physics.chipmunk import body_at, update_position
from physics.compiling.jit import bind, kernel
from physics.compiling.lanes import lane
from physics.course import Conditions, usual_tyres
from physics.world import World
from tracks.track import Track

SAVE_EVERY_STEPS = 64


class _Saved(NamedTuple):
    """Each car as it was when it was last saved."""

    steps: np.ndarray  # how many steps the world had taken by then
    records: np.ndarray  # [field, car], as in `WorldArrays.slots`
    accounts: np.ndarray


class LoneWorld:
    def __init__(self, terms: Terms, track: Track, count: int) -> None:
        conditions = Conditions(weather=terms.weather, tyres=terms.tyres or usual_tyres(terms.weather))
        self.world = world = World(track, terms.model, count, conditions=conditions)
        self.sensors = Sensors(track, world.cars, range(count), traffic=False)
        self.accounts = zeros(Account, count)
        self.accounts["car"] = range(count)
        self._terms = terms
        hands = new_hands(range(count), terms.assists)
        self._wanted = hands["wanted"]
        self._drive = bind(drive_by_hand, world.arrays, hands)
        self._pay = bind(pay_rewards, world.cars, self.accounts, track.length_m)
        self._steps = 0
        self._saved = _Saved(np.zeros(count, int), world.arrays.slots[:, :count].copy(), self.accounts.copy())
        self._recent_controls: deque[np.ndarray] = deque()  # of each step since the oldest save

    def start(self, car: int, distance_m: float, offset_m: float, speed_ms: float, grip: float) -> None:
        self.world.start(car, distance_m, offset_m, speed_ms)
        self.world.cars[car].grip = grip
        began_m, lap_m = self.world.cars[car].lap.distance_m, self.world.track.length_m
        self.accounts[car] = new_account(car, began_m, self._terms.goal_m(lap_m), began_m + lap_m)
        self._save(car)

    def park(self, car: int) -> None:
        self.world.park(car)
        self._save(car)

    def step(self, controls: np.ndarray) -> None:
        """Take one step. `controls` is kept, so the caller must not change it afterwards."""
        self._take_step(controls)
        self._recent_controls.append(controls)
        if self._steps % SAVE_EVERY_STEPS == 0:
            self._save(np.flatnonzero(~self.world.arrays.handles["has_shell"]))
            while len(self._recent_controls) > self._steps - self._saved.steps.min():
                self._recent_controls.popleft()

    def _take_step(self, controls: np.ndarray) -> None:
        self._wanted[:] = controls
        self._drive()
        self._pay()
        self._steps += 1

    def _save(self, cars: int | np.ndarray) -> None:
        self._saved.steps[cars] = self._steps
        self._saved.records[:, cars] = self.world.arrays.slots[:, cars]
        self._saved.accounts[cars] = self.accounts[cars]

    def _load(self) -> None:
        """Put back the cars that were saved at the present step."""
        for car in np.flatnonzero(self._saved.steps == self._steps).tolist():
            self.world.arrays.slots[:, car] = self._saved.records[:, car]
            self.accounts[car] = self._saved.accounts[car]
            bind(_follow_record, self.world.arrays, car)()

    def __reduce__(self) -> tuple[Any, ...]:
        state = self._saved, self._recent_controls, self._steps
        return LoneWorld, (self._terms, self.world.track, self.world.count), state

    def __setstate__(self, state: tuple[_Saved, deque[np.ndarray], int]) -> None:
        self._saved, self._recent_controls, steps = state
        self._steps = steps - len(self._recent_controls)
        self._load()
        for controls in self._recent_controls:
            self._take_step(controls)
            self._load()


@kernel
def _follow_record(world: WorldArrays, i: int) -> None:
    """Give a car's body, which has touched nothing yet, the place, the motion and the push of the car's record."""
    car = lane(world.cars, i)
    body = body_at(world.handles[i].body)
    body.x, body.y, body.angle = car.x, car.y, car.angle
    body.vx, body.vy, body.yaw_rate = car.vx, car.vy, car.yaw_rate
    update_position(world.handles[i].body, 0.0)
    if car.active:
        body.push_x, body.push_y, body.torque = car.push_x, car.push_y, car.torque
