"""Holding a car's controls between the decisions of a bot, a brain or a Gymnasium agent."""

from collections.abc import Sequence
from typing import Annotated

from assets.records import Array, TypedRecord, zeros
from physics.arrays import WorldArrays, step_world
from physics.car.assists import anti_lock, traction_control
from physics.compiling.jit import inline, kernel
from physics.packed_spec import PackedSpec
from physics.records import Car
from physics.state import Controls

STEPS_PER_DECISION = 6
"""A bot is asked 20 times a second, and its controls are held in between."""
LEAST_CONTROLS, MOST_CONTROLS = Controls(-1.0, 0.0, 0.0, 0.0), Controls(1.0, 1.0, 1.0, 1.0)


class Hand(TypedRecord):
    """A hand on one car's controls. It holds what the driver wants, until the driver next decides."""

    car: int
    wanted: Annotated[Array[float], len(Controls._fields)]
    assisted: bool  # the pedals go through traction control and anti-lock, as a rival's do


def new_hands(cars: Sequence[int], assisted: bool = True) -> Array[Hand]:
    hands = zeros(Hand, len(cars))
    hands["car"] = cars
    hands["assisted"] = assisted
    return hands


@inline
def work_hands(cars: Array[Car], specs: Array[PackedSpec], hands: Array[Hand]) -> None:
    """Set some cars' controls. Call it before each step of the world."""
    for hand in hands:
        car = cars[hand.car]
        throttle, brake = hand.wanted[1], hand.wanted[2]
        if hand.assisted:
            throttle = traction_control(car, specs[car.model], throttle)
            brake = anti_lock(car, specs[car.model], brake)
        car.controls.steer = hand.wanted[0]
        car.controls.throttle = throttle
        car.controls.brake = brake
        car.controls.handbrake = hand.wanted[3]


@kernel
def drive_by_hand(world: WorldArrays, hands: Array[Hand]) -> None:
    """Step a world that has no other drivers, until the next decision."""
    for _ in range(STEPS_PER_DECISION):
        work_hands(world.cars, world.specs, hands)
        step_world(world)
