"""Scavengers: a feed-forward network that turns eight mean distances into the move that the car should make."""

import math
from typing import Annotated

import numpy as np

from ai.arena.motor import drive
from ai.arena.senses import QUADRANTS, SENSE_M, Noticed, notice
from ai.arena.state import Can, Fighter, Gunshot
from assets.records import Array
from physics.compiling.jit import inline, kernel, least
from physics.records import Car

INPUTS = 2 * QUADRANTS
HIDDEN = 4
OUTPUTS = 2
_GENES_PER_HIDDEN = INPUTS + 1 + OUTPUTS
GENES = HIDDEN * _GENES_PER_HIDDEN + OUTPUTS
"""For each hidden neuron its weights in, its bias and its weights out, so that a crossover keeps most of them whole.
Then the outputs' biases."""
MAX_WEIGHT = 6.0
TOP_SPEED_MS = 11.0
TURN_PER_RAD = 1.6  # share of full lock for each radian between the car's heading and the wanted move
_FIRST_CAN_INPUT = 0
_FIRST_THREAT_INPUT = QUADRANTS


class Mind(Noticed):
    genes: Annotated[Array[float], GENES]
    inputs: Annotated[Array[float], INPUTS]  # 1 for a mean distance of 0, down to 0 at `SENSE_M` or with nothing there
    hidden: Annotated[Array[float], HIDDEN]
    ahead: float  # the move that the network wants, where a length of 1 is top speed
    left: float


def wire(minds: np.ndarray, i: int, genes: np.ndarray) -> None:
    minds["genes"][i] = genes


@inline
def _sense(mind: Mind, car: Car, player: Car, cans: Array[Can], shots: Array[Gunshot]) -> None:
    """Set the network's inputs. The threats are the player and the player's shots."""
    for k in range(INPUTS):
        mind.noticed[k] = 0
        mind.distances_m[k] = 0.0
    for k in range(len(cans)):
        notice(mind, _FIRST_CAN_INPUT, car, cans[k].x, cans[k].y)
    notice(mind, _FIRST_THREAT_INPUT, car, player.x, player.y)
    for k in range(len(shots)):
        if shots[k].left_s > 0:
            notice(mind, _FIRST_THREAT_INPUT, car, shots[k].x, shots[k].y)
    for k in range(INPUTS):
        mind.inputs[k] = 1 - mind.distances_m[k] / SENSE_M if mind.noticed[k] else 0.0


@inline
def _think(mind: Mind) -> None:
    """Set the network's outputs from its inputs."""
    ahead, left = mind.genes[GENES - 2], mind.genes[GENES - 1]
    for neuron in range(HIDDEN):
        weights = neuron * _GENES_PER_HIDDEN
        bias = weights + INPUTS
        total = mind.genes[bias]
        for k in range(INPUTS):
            total += mind.genes[weights + k] * mind.inputs[k]
        activation = total / (1 + abs(total))
        mind.hidden[neuron] = activation
        ahead += mind.genes[bias + 1] * activation
        left += mind.genes[bias + 2] * activation
    mind.ahead, mind.left = ahead, left


@kernel
def drive_scavengers(
    cars: Array[Car], fighters: Array[Fighter], minds: Array[Mind], cans: Array[Can], shots: Array[Gunshot]
) -> None:
    """Run each living scavenger's network, and set its controls."""
    player = cars[len(minds)]
    for i in range(len(minds)):
        if fighters[i].wrecked_s > 0:
            continue
        mind = minds[i]
        _sense(mind, cars[i], player, cans, shots)
        _think(mind)
        pace = least(math.sqrt(mind.ahead * mind.ahead + mind.left * mind.left), 1.0)
        drive(cars[i], fighters[i], TURN_PER_RAD * math.atan2(mind.left, mind.ahead), TOP_SPEED_MS * pace)
