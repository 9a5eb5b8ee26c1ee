"""An episode's reward: the metres gained along the road, less the faults. None count off the road or in a cut."""

from ai.trials.trial_step import STALLED_M
from assets.records import Array, TypedRecord
from physics.compiling.jit import kernel
from physics.records import Car
from physics.road.laps import CUT_PENALTY_S, CUT_PENALTY_S_PER_M

STUCK_S = 5.0
"""An episode ends when its car has not gained `STALLED_M` in this long."""
FAULT_M = 30.0
"""A hit or a cut costs as much reward as this many metres earn."""


class Account(TypedRecord):
    """One episode so far. Distances are along the road from the start line, without the road that cuts skipped."""

    car: int
    began_m: float
    reached_m: float
    mark_m: float  # where the car last gained `STALLED_M`,
    marked_s: float  # and when
    penalty_s: float
    faults: int
    reward: float  # for the last step
    is_stuck: bool


def open_account(accounts: Array[Account], number: int, car: int, distance_m: float) -> None:
    accounts[number : number + 1] = (car, distance_m, distance_m, distance_m, 0, 0, 0, 0, False)


@kernel
def pay_rewards(cars: Array[Car], accounts: Array[Account]) -> None:
    """After each step of the episodes."""
    for account in accounts:
        car = cars[account.car]
        lap = car.lap
        skipped_m = (lap.penalty_s - CUT_PENALTY_S * lap.cuts) / CUT_PENALTY_S_PER_M  # each of these metres is fined
        reached_m = lap.distance_m - skipped_m
        gained_m = reached_m - account.reached_m
        if (car.off_road and not lap.pitting) or lap.penalty_s > account.penalty_s:
            gained_m = min(gained_m, 0.0)
        faults = car.impacts + lap.cuts
        account.reward = gained_m - FAULT_M * (faults - account.faults)
        account.reached_m, account.penalty_s, account.faults = reached_m, lap.penalty_s, faults

        if reached_m > account.mark_m + STALLED_M or lap.pitting:
            account.mark_m, account.marked_s = reached_m, car.time_s
        account.is_stuck = car.time_s - account.marked_s > STUCK_S
