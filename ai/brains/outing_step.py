"""The compiled part of an outing: brains drive until their time is up, or they crash."""

from enum import IntEnum

from ai.bots.hands import STEPS_PER_DECISION, drive_by_hand
from ai.brains.driving import BrainArrays, decide
from assets.records import Array, TypedRecord
from physics.arrays import WorldArrays
from physics.bodies import park
from physics.compiling.jit import background_kernel, inline
from physics.compiling.lanes import lane
from physics.records import Car
from physics.road.dust import lay_dust
from physics.units import DT

DECISION_S = STEPS_PER_DECISION * DT
_WALL_ROOM_M = 1.5  # a car with less room than this is taking a risk,
_EDGE_ROOM_M = 1.0  # and so is a car whose last wheel on the road is nearer than this to leaving it
_OFF_THE_ROAD_M = 1.0
_STOPPED_MS, _GETAWAY_S = 2.0, 2.0


class OutingEnding(IntEnum):
    NONE = 0
    HIT = 1
    LEFT_THE_ROAD = 2
    STOPPED = 3


class Conduct(TypedRecord):
    """How one car's outing has gone."""

    ending: int
    risk: float  # the metres by which it was too near to a wall or to the edge, times the seconds


@background_kernel
def drive_outing(
    world: WorldArrays, brains: BrainArrays, dust: Array[float], conducts: Array[Conduct], decisions: int
) -> None:
    """Every car of the world has a brain. A car that crashes is parked."""
    for _ in range(decisions):
        decide(world, brains)
        for i in range(len(conducts)):
            lay_dust(lane(world.cars, i), dust, 0.0)
        drive_by_hand(world, brains.hands)
        driving = 0
        for i in range(len(conducts)):
            car, conduct = lane(world.cars, i), conducts[i]
            if not car.active:
                continue
            near_m = max(_WALL_ROOM_M - car.clearance_m, 0.0) + max(_EDGE_ROOM_M + car.past_kerb_m, 0.0)
            conduct.risk += near_m * DECISION_S
            conduct.ending = _ending(car)
            if conduct.ending:
                park(world, i)
            else:
                driving += 1
        if not driving:
            break


@inline
def _ending(car: Car) -> int:
    if car.impacts:
        return OutingEnding.HIT.value
    if car.lap.cuts or car.past_kerb_m > _OFF_THE_ROAD_M:
        return OutingEnding.LEFT_THE_ROAD.value
    if car.time_s > _GETAWAY_S and car.forward_ms < _STOPPED_MS:
        return OutingEnding.STOPPED.value
    return OutingEnding.NONE.value
