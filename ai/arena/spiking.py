"""A recurrent network of eight leaky integrate-and-fire neurons, in continuous time.

Nothing is stepped. Between pulses a neuron's charge relaxes exponentially, so the moment at which it will reach the
threshold is known, and the network goes from one event to the next.
"""

import math

import numpy as np

from physics.jit import Record, inline, kernel, most
from physics.state import record

NEURONS = 8
EYE, LEFT, RIGHT, GO, FIRE = range(5)
CONNECTIONS = NEURONS * (NEURONS - 1)
"""From every neuron to every one but the eye. A genome is their weights, then their delays."""

LEAK_S = 0.15
REFRACTORY_S = 0.04
"""After a spike a neuron is deaf for this long. It is also the time between the eye's spikes."""
RESTING = np.array([0.0, 1.15, 1.15, 1.15, 0.0, 1.15, 1.15, 1.15])
"""What each charge relaxes to. The threshold is 1, so all but the eye and the trigger tick over when left alone."""
LOWEST_CHARGE = -1.5
MAX_WEIGHT = 2.0
MIN_DELAY_S, MAX_DELAY_S = 0.005, 0.3
KEPT = 16
"""Spikes remembered for each neuron: more than can be under way at once."""

_EACH, _PAIRS = (NEURONS,), (NEURONS, NEURONS)
BRAIN = record(
    [
        ("weights", "f8", _PAIRS),  # [source, target]
        ("delays_s", "f8", _PAIRS),
        ("arrivals_s", "f8", _PAIRS),  # of the next pulse on each connection
        ("delivered", "i8", _PAIRS),
        ("charges", "f8", _EACH),
        ("charged_s", "f8", _EACH),  # when each charge was that, or when the neuron will hear again
        ("due_s", "f8", _EACH),  # when it will fire if nothing arrives
        ("counts", "i8", _EACH),
        ("spikes_s", "f8", (NEURONS, KEPT)),  # spike n is at n % KEPT
        ("pulls", "f8", _EACH),  # recent spikes, fading: what the car's controls feel
        ("time_s", "f8"),
        ("sees", "?"),
    ]
)


def wire(brains: np.ndarray, i: int, genes: np.ndarray) -> None:
    """Make brain `i` a newborn one with this genome."""
    brains[i : i + 1].view(np.uint8)[:] = 0
    brain = brains[i]
    brain.weights[:, 1:], brain.delays_s[:, 1:] = genes.reshape(2, NEURONS, NEURONS - 1)
    brain.arrivals_s[:], brain.spikes_s[:] = math.inf, -math.inf
    brain.due_s[:] = [LEAK_S * math.log(rest / (rest - 1)) if rest > 1 else math.inf for rest in RESTING.tolist()]


@kernel
def run(brain: Record, seconds: float, sees: bool) -> None:
    """Let time pass, with the player in view or not."""
    until_s = brain.time_s + seconds
    brain.sees, brain.due_s[EYE] = sees, most(brain.time_s, brain.charged_s[EYE]) if sees else math.inf
    while True:
        now_s, source, target = until_s, -1, -1
        for i in range(NEURONS):
            if brain.due_s[i] < now_s:
                now_s, source, target = brain.due_s[i], -1, i
            for j in range(1, NEURONS):
                if brain.arrivals_s[i, j] < now_s:
                    now_s, source, target = brain.arrivals_s[i, j], i, j
        if target < 0:
            break
        if source < 0:
            _spike(brain, target, now_s)
        else:
            _deliver(brain, source, target, now_s)
    brain.time_s = until_s


@inline
def _spike(brain: Record, i: int, now_s: float) -> None:
    for j in range(1, NEURONS):
        if brain.delivered[i, j] == brain.counts[i]:
            brain.arrivals_s[i, j] = now_s + brain.delays_s[i, j]
    brain.spikes_s[i, brain.counts[i] % KEPT] = now_s
    brain.counts[i] += 1
    brain.pulls[i] += 1
    _charge(brain, i, 0.0, now_s + REFRACTORY_S)
    if i == EYE:
        brain.due_s[i] = now_s + REFRACTORY_S


@inline
def _deliver(brain: Record, i: int, j: int, now_s: float) -> None:
    brain.delivered[i, j] += 1
    following = brain.delivered[i, j]
    sent_s = brain.spikes_s[i, following % KEPT] if following < brain.counts[i] else math.inf
    brain.arrivals_s[i, j] = sent_s + brain.delays_s[i, j]
    if now_s >= brain.charged_s[j]:
        charge = RESTING[j] + (brain.charges[j] - RESTING[j]) * math.exp((brain.charged_s[j] - now_s) / LEAK_S)
        _charge(brain, j, most(charge + brain.weights[i, j], LOWEST_CHARGE), now_s)


@inline
def _charge(brain: Record, i: int, charge: float, at_s: float) -> None:
    brain.charges[i], brain.charged_s[i] = charge, at_s
    if charge >= 1:
        brain.due_s[i] = at_s
    elif RESTING[i] > 1:
        brain.due_s[i] = at_s + LEAK_S * math.log((RESTING[i] - charge) / (RESTING[i] - 1))
    else:
        brain.due_s[i] = math.inf
