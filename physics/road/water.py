"""The water on the road. `tracks.puddles` says how a map of it is laid out."""

import math

import numpy as np

from physics.car.compounds import feel_tyres
from physics.compiling.jit import clamp, inline
from physics.records import Car
from physics.road.sky import Sky
from tracks.puddles import COLUMNS
from tracks.track import Track

TICK_S = 0.5
"""A race's water changes this often."""
MEMORY_S = 120.0
"""The time constant with which water creeps back over a line that cars have swept. Rain brings it back sooner."""

_REFILLING_S = 15.0  # in heavy rain
_SWEPT_BY_A_CAR = 0.12  # share of the water in its path
_MOST_ROWS_A_TICK = 24  # a car that moves further was reset
_TYRES_APART_M = np.array([-0.8, 0.0, 0.8])


@inline
def water_at(depths: np.ndarray, lap_share: float, across: float) -> float:
    """The depth at a share of the lap. `across` runs from -1 at the road's right edge to 1 at its left."""
    rows = len(depths)
    along = (lap_share + 1) * rows  # a station can be a little below zero
    row = int(along)
    side = clamp((across + 1) * ((COLUMNS - 1) / 2), 0.0, COLUMNS - 1.001)
    column = int(side)
    near, far = depths[row % rows], depths[(row + 1) % rows]
    near_depth = near[column] + (near[column + 1] - near[column]) * (side - column)
    far_depth = far[column] + (far[column + 1] - far[column]) * (side - column)
    return near_depth + (far_depth - near_depth) * (along - row)


@inline
def feel_water(car: Car, depths: np.ndarray, lap_m: float, half_width_m: float) -> None:
    """Have a car's tyres feel the water where it is. Off the road, that is as deep as at the road's edge."""
    car.water = water_at(depths, car.lap.station_m / lap_m, car.lap.offset_m / half_width_m)
    feel_tyres(car)


class Water:
    """The water of one race. It follows from the sky and from where the cars have been, so a replay can repeat it."""

    def __init__(self, track: Track, sky: Sky, depths: np.ndarray) -> None:
        """`depths` is the map that it keeps up to date."""
        self.depths = depths
        self._track = track
        self._sky = sky
        self._rows_per_m = len(depths) / track.length_m
        self._half_widths_m = track.line["half_width_m"][np.arange(len(depths)) * len(track.line) // len(depths)]
        self._left = np.ones_like(depths)  # the share of each place's water that cars have left there
        self.restart(0.0)

    def restart(self, time_s: float) -> None:
        """Refill the road, as if no car had driven before this time."""
        self._left[:] = 1
        self._last_places: tuple[np.ndarray, np.ndarray] | None = None
        self._fill(time_s)

    def tick(self, time_s: float, distances_m: np.ndarray, offsets_m: np.ndarray) -> None:
        """Call every `TICK_S`, with where each car is."""
        places = distances_m * self._rows_per_m, offsets_m.astype(float)
        if self._last_places and self._sky.wetness(time_s):
            refilled = -math.expm1(-TICK_S * (1 / MEMORY_S + self._sky.rain(time_s) / _REFILLING_S))
            self._left += refilled * (1 - self._left)
            self._sweep(*self._last_places, *places)
        self._last_places = places
        self._fill(time_s)

    def _fill(self, time_s: float) -> None:
        np.multiply(self._track.puddles, self._left * float(self._sky.wetness(time_s)), out=self.depths)

    def _sweep(self, from_rows: np.ndarray, from_m: np.ndarray, to_rows: np.ndarray, to_m: np.ndarray) -> None:
        """Each car is taken to have gone evenly from one row and offset to the other."""
        passed = np.ceil(from_rows)[:, None] + np.arange(_MOST_ROWS_A_TICK)
        cars, steps = np.nonzero(passed < to_rows[:, None])
        passed = passed[cars, steps]
        share = (passed - from_rows[cars]) / (to_rows - from_rows)[cars]
        offsets_m = from_m[cars] + share * (to_m - from_m)[cars]
        rows = passed.astype(int)[:, None] % len(self.depths)
        across = (offsets_m[:, None] + _TYRES_APART_M) / self._half_widths_m[rows]
        columns = np.rint((across + 1) * (COLUMNS - 1) / 2).astype(int)
        on_road = (columns >= 0) & (columns < COLUMNS)
        self._left[np.broadcast_to(rows, columns.shape)[on_road], columns[on_road]] *= 1 - _SWEPT_BY_A_CAR
