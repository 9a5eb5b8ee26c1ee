"""The mutation of `classic`, which our copy of the article does not give.

A car at the limit rarely gains from a change to one waypoint, since its neighbours then no longer fit. So a change
swells and fades over a run of waypoints. No change knows the track, the car or a lap time: it sees only the genome.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ai.waypoints.genome import CENTRE, SIZE, SPEED, Genome, tidy

CHANGES, FOUNDER_CHANGES = 2, 5
"""How many changes a mutation makes on average: in a child, and in a variation on the designer's waypoints."""
WHOLE_LAP_CHANCE, FOUNDER_WHOLE_LAP_CHANCE = 0.12, 0.5
WHOLE_LAP_STRENGTH = 0.4
"""A change to every waypoint is this much gentler than a change to the middle of a run."""
REACHES = (1, 2, 4, 8)
"""How many waypoints a run may reach on either side of its middle."""

# The standard deviations of the changes, at the middle of a run. Sizes and speeds change by a factor.
SIDEWAYS_M, LENGTHWAYS_M, STRAIGHTENING_M, RESIZE, SPEED_CHANGE = 1.2, 3.0, 1.3, 0.25, 0.06
MEAN_SPEED_CHANGE = 0.02
"""A change of speed is more often up than down, since only a quicker child can overtake its parents."""
STRAIGHTENED_SPEED_CHANGE = (0.035, 0.03)
"""The mean and the standard deviation of the change of speed that goes with `STRAIGHTENING_M`."""
_LEAST_BEND_M = 0.2  # a run that bends less than this is straight already

# A nudge.
NUDGED_WAYPOINTS, NUDGE_M, NUDGE_SPEED_CHANGE = 4, 1.5, 0.09

Change = Callable[[np.ndarray, np.ndarray, np.random.Generator], None]
"""It alters waypoints in place, each by its own weight."""


def mutate(genome: Genome, rng: np.random.Generator, strength: float = 1.0, is_founder: bool = False) -> Genome:
    """Make a few random changes, each to a run of neighbouring waypoints or to the whole lap."""
    waypoints = genome.waypoints.copy()
    count = len(waypoints)
    changes = FOUNDER_CHANGES if is_founder else CHANGES
    whole_lap_chance = FOUNDER_WHOLE_LAP_CHANCE if is_founder else WHOLE_LAP_CHANCE
    for _ in range(1 + rng.poisson(changes - 1)):
        weights = np.full(count, WHOLE_LAP_STRENGTH) if rng.random() < whole_lap_chance else random_run(count, rng)
        change = _KINDS[rng.integers(len(_KINDS))]
        change(waypoints, strength * weights, rng)
    return replace(genome, waypoints=tidy(waypoints))


def random_run(count: int, rng: np.random.Generator) -> np.ndarray:
    """A weight for each waypoint of a ring. It is 1 at a random place, and falls smoothly to 0 on either side."""
    middle = rng.uniform(0, count)
    reach = REACHES[rng.integers(len(REACHES))]
    away = np.abs((np.arange(count) - middle + count / 2) % count - count / 2)
    return np.where(away < reach, np.cos(np.pi / 2 * away / reach) ** 2, 0.0)


def _move_sideways(waypoints: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> None:
    waypoints[:, CENTRE] += _leftward(waypoints) * weights[:, None] * rng.normal(0, SIDEWAYS_M)


def _move_lengthways(waypoints: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> None:
    waypoints[:, CENTRE] += _onward(waypoints) * weights[:, None] * rng.normal(0, LENGTHWAYS_M)


def _resize(waypoints: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> None:
    waypoints[:, SIZE] *= np.exp(weights[:, None] * rng.normal(0, RESIZE))


def _change_speeds(waypoints: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> None:
    waypoints[:, SPEED] *= np.exp(weights * rng.normal(MEAN_SPEED_CHANGE, SPEED_CHANGE))


def _even_out_speeds(waypoints: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> None:
    waypoints[:, SPEED] += weights * rng.random() * _towards_neighbours(waypoints[:, SPEED])


def _straighten(waypoints: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> None:
    """Move each centre towards the line between its neighbours. The speeds change too, as a straighter line allows."""
    left = _leftward(waypoints)
    bends_m = (_towards_neighbours(waypoints[:, CENTRE]) * left).sum(axis=1)
    deepest_m = np.abs(bends_m).max(where=weights > 0, initial=_LEAST_BEND_M)
    amounts = weights * abs(rng.normal())
    waypoints[:, CENTRE] += left * (amounts * STRAIGHTENING_M * bends_m / deepest_m)[:, None]
    waypoints[:, SPEED] *= np.exp(amounts * rng.normal(*STRAIGHTENED_SPEED_CHANGE))


_KINDS: tuple[Change, ...] = (_move_sideways, _move_lengthways, _resize, _change_speeds, _even_out_speeds, _straighten)


def _neighbours(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The value before each, and the value after it, round the ring."""
    ring = np.concatenate([values[-1:], values, values[:1]])
    return ring[:-2], ring[2:]


def _towards_neighbours(values: np.ndarray) -> np.ndarray:
    before, after = _neighbours(values)
    return (before + after) / 2 - values


def _onward(waypoints: np.ndarray) -> np.ndarray:
    """The direction of travel at each waypoint, as a unit vector."""
    before, after = _neighbours(waypoints[:, CENTRE])
    angles = np.arctan2(*(after - before).T[::-1])
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _leftward(waypoints: np.ndarray) -> np.ndarray:
    return _onward(waypoints)[:, ::-1] * (-1, 1)


def nudge(genome: Genome, rng: np.random.Generator) -> Genome:
    """A small mutation, for a child that is to drive much like its parent: a few waypoints change, each by itself."""
    waypoints = genome.waypoints.copy()
    changes = 1 + rng.poisson(NUDGED_WAYPOINTS - 1)
    for i in rng.integers(len(genome), size=changes):
        match rng.integers(3):
            case 0:
                waypoints[i, CENTRE] += rng.normal(0, NUDGE_M, 2)
            case 1:
                waypoints[i, SIZE] *= np.exp(rng.normal(0, RESIZE, 2))
            case _:
                waypoints[i, SPEED] *= np.exp(rng.normal(0, NUDGE_SPEED_CHANGE))
    return replace(genome, waypoints=tidy(waypoints))
