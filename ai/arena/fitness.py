"""How an enemy's life is judged."""

import math

import numpy as np

from physics.compiling.jit import inline

# Scavengers.
CAN_REWARD = 10.0
BIRTH_COST = 5.0
# Hunters.
HIT_REWARD = 10.0
DODGE_REWARD_PER_M = 0.25
DAMAGE_COST = 10.0  # for enough damage to wreck the hunter


def scavenger_fitness(fighters: np.ndarray) -> np.ndarray:
    """(cans × reward − cost of birth) ÷ age. An age under a second counts as one second."""
    return (fighters["cans"] * CAN_REWARD - BIRTH_COST) / np.maximum(fighters["age_s"], 1.0)


def hunter_fitness(fighters: np.ndarray) -> np.ndarray:
    """Hits scored, plus dodging, minus damage."""
    return fighters["hits"] * HIT_REWARD + fighters["dodge_m"] * DODGE_REWARD_PER_M - fighters["damage"] * DAMAGE_COST


@inline
def dodged_m(before_x: float, before_y: float, x: float, y: float, burst_x: float, burst_y: float) -> float:
    """How much further a car is from where a shot burst than it was when the shot was fired. Standing still earns 0."""
    return math.hypot(x - burst_x, y - burst_y) - math.hypot(before_x - burst_x, before_y - burst_y)
