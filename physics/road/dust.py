"""Dust on the road. It lies in patches that take some grip, and they are somewhere else on every lap.

A seed fixes it. It goes by the distance into a race or trial, so every car meets the same dust at the same place.
"""

import math

import numpy as np

from assets.records import Array
from physics.compiling.jit import inline, most
from physics.records import Car

MOST_GRIP_LOST = 0.1
"""The share of grip that the thickest dust takes."""
PATCH_M = 30.0
"""The dust's thickness is drawn at points this far apart, and changes evenly between them."""
PATCHES = 4096
"""How many such points there are before the dust repeats. A power of two, so that a mask wraps an index."""
_RARITY = 5  # a thickness is an even draw to this power, so most of the road is nearly clean
_PLACES = np.arange(PATCHES + 1, dtype=float)


def draw_dust(rng: np.random.Generator) -> np.ndarray:
    """Thicknesses from 0 to 1."""
    return rng.random(PATCHES) ** _RARITY


@inline
def lay_dust(car: Car, thicknesses: Array[float], least_thickness: float) -> None:
    """Set a car's `dust_grip` for the place that it has reached. Races and trials call this before every step."""
    place = car.lap.distance_m * (1 / PATCH_M)
    before = math.floor(place)
    first, second = thicknesses[before & (PATCHES - 1)], thicknesses[(before + 1) & (PATCHES - 1)]
    thickness = most(first + (second - first) * (place - before), least_thickness)
    car.dust_grip = 1 - MOST_GRIP_LOST * thickness


class Dust:
    """The dust of one race."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.thicknesses = draw_dust(np.random.default_rng(seed))

    def thickness(self, distances_m: np.ndarray) -> np.ndarray:
        return np.interp(distances_m / PATCH_M % PATCHES, _PLACES, np.append(self.thicknesses, self.thicknesses[0]))
