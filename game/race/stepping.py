"""The compiled part of a race: steps in which pilots drive and cars move, until there is something to score."""

from collections.abc import Callable

import numpy as np

from ai.bots.hands import Hand, work_hands
from ai.pits.lane_driver import PitArrays
from ai.racecraft.driving import drive_pilots
from ai.racecraft.state import PilotArrays
from ai.trials.mistakes import Mistakes, mishap_of, note_mistake
from assets.records import Array, TypedRecord
from physics.arrays import WorldArrays, step_world
from physics.compiling.jit import bind, inline, kernel
from physics.compiling.lanes import lane
from physics.compiling.linking import call_kernel
from physics.records import Car
from physics.road.dust import lay_dust
from physics.road.scraping import touches_solid
from physics.units import DT


class Marshal(TypedRecord):
    """What a race's kernel keeps for one car."""

    mistakes: Mistakes
    mishap: int  # the `Mishap` that its last mistake began with
    held_until_s: float  # the car's controls are let go until this time
    laps: int  # these two are as the car had them when the kernel last stopped for them
    penalty_s: float


def stepper(
    world: WorldArrays,
    pilots: PilotArrays,
    pits: PitArrays,
    marshals: Array[Marshal],
    dust: np.ndarray,
    hands: Array[Hand],
) -> Callable[[int, int], tuple[int, bool]]:
    """`_take_steps` for one race. `dust` is the thicknesses, and is empty on a swept road."""
    return bind(_take_steps, world, pilots, pits, marshals, dust, hands, later=(0, 0))


@kernel
def _take_steps(
    world: WorldArrays,
    pilots: PilotArrays,
    pits: PitArrays,
    marshals: Array[Marshal],
    dust: Array[float],
    hands: Array[Hand],
    step: int,
    last_step: int,
) -> tuple[int, bool]:
    """Go on from one step of the race to another. Returns the step reached, and whether a lap or a cut ended it."""
    has_news = False
    while step < last_step and not has_news:
        step += 1
        work_hands(world.cars, world.specs, hands)
        drive_pilots(world, pilots)  # these come last, so that they can take a player's or a bot's car over
        if len(pits.visits):
            call_kernel(pits.drive, (world, pilots.pilots, pits))
        for i in range(len(marshals)):
            car = lane(world.cars, i)
            if step * DT < marshals[i].held_until_s:
                car.controls.steer = car.controls.throttle = car.controls.brake = car.controls.handbrake = 0.0
                pilots.pilots[i].stuck_s = 0.0
            if len(dust):
                lay_dust(car, dust, 0.0)
        step_world(world)
        for i in range(len(marshals)):
            car = lane(world.cars, i)
            hit_solid = car.impact_ms > 0 and touches_solid(car, world.specs[car.model], world.ground)
            mistakes_before = marshals[i].mistakes.count
            if not car.lap.pitting:
                note_mistake(marshals[i].mistakes, car, hit_solid)
            if marshals[i].mistakes.count > mistakes_before:
                pilots.pilots[i].erred_m = car.lap.distance_m
                marshals[i].mishap = mishap_of(car, hit_solid)
            has_news |= _take_news(marshals[i], car)
    return step, has_news


@inline
def _take_news(marshal: Marshal, car: Car) -> bool:
    has_news = car.lap.completed != marshal.laps or car.lap.penalty_s != marshal.penalty_s
    marshal.laps, marshal.penalty_s = car.lap.completed, car.lap.penalty_s
    return has_news
