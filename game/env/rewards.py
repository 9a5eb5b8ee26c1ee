"""An episode's reward and its figures. The reward is the metres gained along the road, less the faults."""

import math

from ai.trials.trial_step import STALLED_M
from assets.records import Array, TypedRecord, zeros
from physics.compiling.jit import inline, kernel
from physics.records import Car
from physics.road.laps import CUT_PENALTY_S, CUT_PENALTY_S_PER_M

STUCK_S = 5.0
"""An episode ends when its car has not gained `STALLED_M` in this long."""
FAULT_M = 30.0
"""A hit or a cut costs as much reward as this many metres earn."""


class Account(TypedRecord):
    """One episode so far. Distances are along the road from the start line."""

    # These are the `FIGURES`.
    driven_m: float  # since the episode began, without the road that cuts skipped
    laps: int
    last_lap_s: float  # both times are infinite until there is one
    best_lap_s: float  # of the laps without a cut
    place: int
    hits: int
    cuts: int

    reward: float  # for the last step
    is_stuck: bool
    is_done: bool  # the car has driven all of its laps
    car: int
    goal_m: float  # the `driven_m` at which it is done
    began_m: float
    reached_m: float  # without the road that cuts skipped
    mark_m: float  # where the car last gained `STALLED_M`,
    marked_s: float  # and when
    penalty_s: float
    distance_m: float  # with the road that cuts skipped; these two are as the last step left them
    time_s: float
    lap_ends_m: float  # the `distance_m` at which the lap in hand ends
    lap_began_s: float
    lap_began_penalty_s: float


FIGURES = ("driven_m", "laps", "last_lap_s", "best_lap_s", "place", "hits", "cuts")
"""The first fields of an `Account`, which a learner is told in `info`."""


def new_account(car: int, distance_m: float, goal_m: float, lap_ends_m: float) -> Account:
    account = zeros(Account, 1)[0]
    account.car, account.goal_m, account.lap_ends_m = car, goal_m, lap_ends_m
    account.began_m = account.reached_m = account.mark_m = account.distance_m = distance_m
    account.last_lap_s = account.best_lap_s = math.inf
    account.place = 1
    return account


@kernel
def pay_rewards(cars: Array[Car], accounts: Array[Account], lap_m: float) -> None:
    """Call after each step of the episodes. Metres driven off the road or in a cut earn nothing."""
    for account in accounts:
        car = cars[account.car]
        lap = car.lap
        skipped_m = (lap.penalty_s - CUT_PENALTY_S * lap.cuts) / CUT_PENALTY_S_PER_M  # each of these metres is fined
        reached_m = lap.distance_m - skipped_m
        gained_m = reached_m - account.reached_m
        if (car.off_road and not lap.pitting) or lap.penalty_s > account.penalty_s:
            gained_m = min(gained_m, 0.0)
        new_faults = car.impacts - account.hits + lap.cuts - account.cuts
        account.reward = gained_m - FAULT_M * new_faults
        account.reached_m, account.penalty_s = reached_m, lap.penalty_s
        account.hits, account.cuts = car.impacts, lap.cuts
        account.driven_m = reached_m - account.began_m
        account.is_done = account.driven_m >= account.goal_m
        _time_lap(account, car, lap_m)

        if reached_m > account.mark_m + STALLED_M or lap.pitting:
            account.mark_m, account.marked_s = reached_m, car.time_s
        account.is_stuck = car.time_s - account.marked_s > STUCK_S


@inline
def _time_lap(account: Account, car: Car, lap_m: float) -> None:
    """If the last step ended a lap, time it to the moment within the step."""
    lap = car.lap
    beyond_m = lap.distance_m - account.lap_ends_m
    if beyond_m > 0:
        late_s = (car.time_s - account.time_s) * beyond_m / (lap.distance_m - account.distance_m)
        ended_s = car.time_s - late_s
        account.laps += 1
        account.last_lap_s = ended_s - account.lap_began_s
        if lap.penalty_s == account.lap_began_penalty_s:
            account.best_lap_s = min(account.best_lap_s, account.last_lap_s)
        account.lap_ends_m += lap_m
        account.lap_began_s, account.lap_began_penalty_s = ended_s, lap.penalty_s
    account.distance_m, account.time_s = lap.distance_m, car.time_s
