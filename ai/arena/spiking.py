"""A recurrent network of eight leaky integrate-and-fire neurons, in continuous time.

Nothing is stepped. Between pulses a neuron's charge relaxes exponentially, so the moment at which it will reach the
threshold is known, and the network goes from one event to the next.
"""

import math
from typing import Annotated

import numpy as np

from assets.records import Array, TypedRecord
from physics.compiling.jit import inline, kernel, most

NEURONS = 8
EYE, LEFT, RIGHT, GO, FIRE = range(5)
CONNECTIONS = NEURONS * (NEURONS - 1)
"""From every neuron to every one but the eye. A genome is their weights, then their delays."""

LEAK_S = 0.15
"""The time constant with which a charge relaxes."""
REFRACTORY_S = 0.04
"""After a spike a neuron is deaf for this long. It is also the time between the eye's spikes."""
RESTING = np.array([0.0, 1.15, 1.15, 1.15, 0.0, 1.15, 1.15, 1.15])
"""What each charge relaxes to. The threshold is 1, so all but the eye and the trigger spike when left alone."""
LOWEST_CHARGE = -1.5
MAX_WEIGHT = 2.0
MIN_DELAY_S = 0.005
MAX_DELAY_S = 0.3
KEPT = 16
"""Spikes remembered for each neuron: more than can be under way at once."""
_NO_NEURON = -1

_PAIRS = (NEURONS, NEURONS)  # [source, target]


class SpikingBrain(TypedRecord):
    weights: Annotated[Array[float], _PAIRS]
    delays_s: Annotated[Array[float], _PAIRS]
    arrivals_s: Annotated[Array[float], _PAIRS]  # of the next pulse on each connection
    delivered: Annotated[Array[int], _PAIRS]  # how many pulses have arrived on each connection
    charges: Annotated[Array[float], NEURONS]
    charged_s: Annotated[Array[float], NEURONS]  # when each charge was set, or the end of the refractory time
    due_s: Annotated[Array[float], NEURONS]  # when each neuron will spike if nothing arrives
    counts: Annotated[Array[int], NEURONS]  # of each neuron's spikes
    spikes_s: Annotated[Array[float], (NEURONS, KEPT)]  # the time of spike n is at n % KEPT
    pulls: Annotated[Array[float], NEURONS]  # a fading count of recent spikes, which works the car's controls
    time_s: float
    sees: bool  # the player is in view


def wire(brains: np.ndarray, i: int, genes: np.ndarray) -> None:
    """Make brain `i` a newborn one with this genome."""
    brains[i : i + 1].view(np.uint8)[:] = 0
    brain: SpikingBrain = brains[i]
    weights, delays_s = genes.reshape(2, NEURONS, NEURONS - 1)
    brain.weights[:, 1:] = weights
    brain.delays_s[:, 1:] = delays_s
    brain.arrivals_s[:] = math.inf
    brain.spikes_s[:] = -math.inf
    brain.due_s[:] = [LEAK_S * math.log(rest / (rest - 1)) if rest > 1 else math.inf for rest in RESTING.tolist()]


@kernel
def run(brain: SpikingBrain, seconds: float, sees: bool) -> None:
    """Let time pass, with the player in view or not."""
    until_s = brain.time_s + seconds
    brain.sees = sees
    brain.due_s[EYE] = most(brain.time_s, brain.charged_s[EYE]) if sees else math.inf
    while True:
        now_s, source, target = _next_event(brain, until_s)
        if target == _NO_NEURON:
            break
        if source == _NO_NEURON:
            _spike(brain, target, now_s)
        else:
            _deliver(brain, source, target, now_s)
    brain.time_s = until_s


@inline
def _next_event(brain: SpikingBrain, until_s: float) -> tuple[float, int, int]:
    """The time, source and target of the first event before `until_s`. A spike has no source; no event, no target."""
    first_s = until_s
    source = target = _NO_NEURON
    for i in range(NEURONS):
        if brain.due_s[i] < first_s:
            first_s = brain.due_s[i]
            source, target = _NO_NEURON, i
        for j in range(1, NEURONS):
            if brain.arrivals_s[i, j] < first_s:
                first_s = brain.arrivals_s[i, j]
                source, target = i, j
    return first_s, source, target


@inline
def _spike(brain: SpikingBrain, neuron: int, now_s: float) -> None:
    for target in range(1, NEURONS):
        if brain.delivered[neuron, target] == brain.counts[neuron]:  # no earlier pulse is under way
            brain.arrivals_s[neuron, target] = now_s + brain.delays_s[neuron, target]
    brain.spikes_s[neuron, brain.counts[neuron] % KEPT] = now_s
    brain.counts[neuron] += 1
    brain.pulls[neuron] += 1
    _set_charge(brain, neuron, 0.0, now_s + REFRACTORY_S)
    if neuron == EYE:
        brain.due_s[neuron] = now_s + REFRACTORY_S


@inline
def _deliver(brain: SpikingBrain, source: int, target: int, now_s: float) -> None:
    """A pulse arrives, and the next on its connection is scheduled. A neuron that has just spiked ignores it."""
    brain.delivered[source, target] += 1
    next_pulse = brain.delivered[source, target]
    sent_s = brain.spikes_s[source, next_pulse % KEPT] if next_pulse < brain.counts[source] else math.inf
    brain.arrivals_s[source, target] = sent_s + brain.delays_s[source, target]
    if now_s >= brain.charged_s[target]:
        decay = math.exp((brain.charged_s[target] - now_s) / LEAK_S)
        charge = RESTING[target] + (brain.charges[target] - RESTING[target]) * decay
        _set_charge(brain, target, most(charge + brain.weights[source, target], LOWEST_CHARGE), now_s)


@inline
def _set_charge(brain: SpikingBrain, neuron: int, charge: float, at_s: float) -> None:
    """Set a neuron's charge, and work out when the neuron will reach the threshold if no pulse arrives."""
    resting = RESTING[neuron]
    brain.charges[neuron] = charge
    brain.charged_s[neuron] = at_s
    if charge >= 1:
        brain.due_s[neuron] = at_s
    elif resting > 1:
        brain.due_s[neuron] = at_s + LEAK_S * math.log((resting - charge) / (resting - 1))
    else:
        brain.due_s[neuron] = math.inf
