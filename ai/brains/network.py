"""A brain's network: one layer of neurons in mirrored pairs, and direct links from the inputs to the two outputs.

The two neurons of a pair share their weights, but one sees the road in a mirror. Their difference steers, and their sum
works the pedals. So whatever a brain learns in a left-hand corner, it also knows in a right-hand one.

The weights are a table. It has a row for each input, with a column for each pair and a last one for the direct link,
which goes to the pedals from a level input and to the steering from a sided one. Two more rows lead from the pairs to
the pedals and to the steering.
"""

import numpy as np

from ai.brains.inputs import INPUTS, LEVEL_INPUTS
from physics.compiling.jit import inline

PAIRS = 15
DIRECT = PAIRS
TO_PEDALS, TO_STEERING = INPUTS, INPUTS + 1
SHAPE = ROWS, COLUMNS = INPUTS + 2, PAIRS + 1
WEIGHT = np.float32


@inline
def think(weights: np.ndarray, inputs: np.ndarray, neurons: np.ndarray) -> tuple[float, float]:
    """Returns the steering and the pedals. `neurons` is [side, column], and is left with how hard each fires."""
    _weigh(weights, inputs, 0, LEVEL_INPUTS, neurons[0])
    _weigh(weights, inputs, LEVEL_INPUTS, INPUTS, neurons[1])
    pedals, steering = float(neurons[0, DIRECT]), float(neurons[1, DIRECT])
    for pair in range(PAIRS):
        level, sided = neurons[0, pair], neurons[1, pair]
        neurons[0, pair] = plain = max(level + sided, 0.0)
        neurons[1, pair] = mirrored = max(level - sided, 0.0)
        pedals += weights[TO_PEDALS, pair] * (plain + mirrored)
        steering += weights[TO_STEERING, pair] * (plain - mirrored)
    return steering, pedals


@inline
def _weigh(weights: np.ndarray, inputs: np.ndarray, first: int, end: int, sums: np.ndarray) -> None:
    for column in range(COLUMNS):
        sums[column] = 0
    for row in range(first, end):
        value = inputs[np.uint64(row)]
        for column in range(COLUMNS):
            sums[column] += weights[np.uint64(row), column] * value
