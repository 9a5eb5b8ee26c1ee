"""Brains at the wheel. Like a bot, each decides 20 times a second, and its pedals go through the usual assists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.bots.hands import STEPS_PER_DECISION, Hand, new_hands, work_hands
from ai.bots.senses import READING_SIZE
from ai.bots.sensors import sense
from ai.brains.clear_road import clear_road
from ai.brains.inputs import INPUTS, fill_inputs, squashed
from ai.brains.network import COLUMNS, WEIGHT, think
from ai.brains.straightening import TURNS
from assets.records import Array
from physics.arrays import WorldArrays
from physics.compiling.jit import bind, clamp, kernel
from physics.compiling.lanes import lane
from physics.world import World
from tracks.centreline import Sample
from tracks.track import Track

_COASTING = 0.5
"""The pedals' output gives no throttle and no brake at minus this. At 0 it gives this much throttle."""
_BRAKES_ABOVE_MS = 3.0  # any slower, and the brake would soon select reverse


class BrainArrays(NamedTuple):
    """The cars that brains drive, and what each last sensed and thought. All but `road` have a row for each car."""

    cars: np.ndarray  # indices in the world
    weights: np.ndarray
    readings: np.ndarray
    inputs: np.ndarray
    turns: np.ndarray  # see `ai.brains.straightening`
    neurons: np.ndarray
    hands: Array[Hand]
    road: Array[Sample]  # see `clear_road`


def new_brain_arrays(track: Track, cars: Sequence[int], weights: Sequence[np.ndarray] | np.ndarray) -> BrainArrays:
    count = len(cars)
    return BrainArrays(
        cars=np.array(cars, np.int64),
        weights=np.array(weights, WEIGHT),
        readings=np.zeros((count, READING_SIZE)),
        inputs=np.zeros((count, INPUTS), WEIGHT),
        turns=np.zeros((count, TURNS)),
        neurons=np.zeros((count, 2, COLUMNS), WEIGHT),
        hands=new_hands(cars),
        road=clear_road(track),
    )


@kernel
def decide(world: WorldArrays, brains: BrainArrays) -> None:
    """Have each brain choose the controls that its hands are to hold. It does not sense other cars."""
    sense(world.cars, brains.cars, brains.road, world.ground, world.rules[0].length_m, False, brains.readings)
    for row in range(len(brains.cars)):
        car = lane(world.cars, brains.cars[row])
        if not car.active:
            continue
        spec = world.specs[car.model]
        full_turn_rad = fill_inputs(brains.readings[row], spec, car.stopping_ms2, brains.inputs[row], brains.turns[row])
        steering, pedals = think(brains.weights[row], brains.inputs[row], brains.neurons[row])
        wanted = brains.hands[row].wanted
        wanted[0] = clamp(squashed(steering) * full_turn_rad / spec.lock_rad, -1.0, 1.0)
        wanted[1] = clamp(_COASTING + pedals, 0.0, 1.0)
        wanted[2] = clamp(-_COASTING - pedals, 0.0, 1.0) if car.forward_ms > _BRAKES_ABOVE_MS else 0.0


class Brains:
    """The controller of the cars that brains drive, in a race or a trial. `weights` are by a car's index."""

    def __init__(self, world: World, weights: dict[int, np.ndarray]) -> None:
        self.faults: dict[int, str] = {}
        """Always empty: unlike a bot, a brain cannot fail."""
        self.arrays = new_brain_arrays(world.track, list(weights), list(weights.values()))
        self._decide = bind(decide, world.arrays, self.arrays)
        self._work_hands = bind(work_hands, world.cars, world.specs, self.arrays.hands)
        self._steps = 0

    def drive(self) -> None:
        if self._steps % STEPS_PER_DECISION == 0:
            self._decide()
        self._steps += 1
        self._work_hands()
