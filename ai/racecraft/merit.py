"""Fitness in traffic: progress and places gained, plus dodging, minus damage. It is counted in seconds."""

import math

import numpy as np

from ai.racecraft.traffic import closest_approach
from assets.records import Array, TypedRecord, zeros
from physics.compiling.jit import bind, inline, kernel
from physics.records import Car
from physics.road.laps import wrapped
from physics.units import DT
from physics.world import World

# What each term is worth.
PLACE_S = 0.7
DODGE_S_PER_M = 0.05
HARM_S_PER_MS = 3.0

THREAT_S = 1.2  # a threat is a closest approach this soon,
THREAT_M = 2.0  # and this near,
_THREAT_RANGE_M = 60.0  # of a car up to this far ahead
_AFTER_THREAT_S = 0.5  # a dodge is followed until this long after the predicted moment
_JUST_HIT_S = 0.1  # an impact this recent makes it a miss by 0 m
ENOUGH_M = 4.0
"""Missing by more than this is no better, or swerving off the road would pay."""
_PASS_RANGE_M = 20.0
"""A gap that changes sign is a pass only if it is this short: it also does so half a lap away."""
_SLOWEST_YARDSTICK_MS = 3.0
_LOOK_EVERY = 6  # steps between looks for passes and threats
_NO_THREAT = -1


class Merit(TypedRecord):
    progress_s: float  # how long the yardstick takes over the distance covered
    places: float  # cars passed on the road, less those that came by
    dodge_m: float  # how much wider than predicted the car missed its threats
    harm_ms: float  # the jolts that damage comes from, whether or not it is switched on
    age_s: float


class _Watch(TypedRecord):
    """What is remembered of a car between steps."""

    furthest_m: float  # progress that has been counted
    threat: int  # the index of the car that is being dodged
    until_s: float  # when that dodge is scored
    predicted_m: float  # how near the two were going to pass
    nearest_m: float  # how near they have come


class Merits:
    """Call `step` after each step of the world. `yardstick_ms` is a speed for each sample, the same for all cars."""

    def __init__(self, world: World, yardstick_ms: np.ndarray) -> None:
        self.terms = zeros(Merit, world.count)
        watches = zeros(_Watch, world.count)
        watches["furthest_m"] = world.cars["lap"]["furthest_m"][: world.count]
        watches["threat"] = _NO_THREAT
        last_gaps_m = np.zeros((world.count, world.count))
        seconds_per_m = 1 / np.maximum(yardstick_ms, _SLOWEST_YARDSTICK_MS)
        self.step = bind(_score, world.cars, self.terms, watches, last_gaps_m, seconds_per_m, world.track.length_m)

    @property
    def fitness(self) -> np.ndarray:
        terms = self.terms
        gains = terms["progress_s"] + PLACE_S * terms["places"] + DODGE_S_PER_M * terms["dodge_m"]
        return gains - HARM_S_PER_MS * terms["harm_ms"]

    def fade(self, kept: float) -> None:
        """Keep only this share of every term, age included."""
        self.terms.view(float)[:] *= kept

    def restart(self, i: int) -> None:
        self.terms[i] = 0


@kernel
def _score(
    cars: Array[Car],
    merits: Array[Merit],
    watches: Array[_Watch],
    last_gaps_m: Array[Array[float]],
    seconds_per_m: Array[float],
    lap_m: float,
) -> None:
    for i in range(len(merits)):
        car = cars[i]
        merit = merits[i]
        watch = watches[i]
        merit.age_s += DT
        merit.harm_ms += car.impact_ms
        merit.progress_s += (car.lap.furthest_m - watch.furthest_m) * seconds_per_m[car.lap.sample]
        watch.furthest_m = car.lap.furthest_m
        if round(car.time_s / DT) % _LOOK_EVERY != 0:
            continue
        for j in range(len(merits)):
            gap_m = wrapped(cars[j].lap.station_m - car.lap.station_m, lap_m)
            if gap_m * last_gaps_m[i, j] < 0 and abs(gap_m) < _PASS_RANGE_M:
                merit.places += 1 if gap_m < 0 else -1
            if gap_m != 0:
                last_gaps_m[i, j] = gap_m
            if 0 < gap_m < _THREAT_RANGE_M and watch.threat == _NO_THREAT:
                _look_for_threat(car, cars[j], j, watch)
        if watch.threat != _NO_THREAT:
            _follow_dodge(car, cars[watch.threat], merit, watch)


@inline
def _look_for_threat(car: Car, other: Car, other_number: int, watch: _Watch) -> None:
    time_s, miss_m = closest_approach(car, other, THREAT_S)
    if time_s > 0 and miss_m < THREAT_M:
        watch.threat = other_number
        watch.until_s = car.time_s + time_s + _AFTER_THREAT_S
        watch.predicted_m = miss_m
        watch.nearest_m = ENOUGH_M


@inline
def _follow_dodge(car: Car, other: Car, merit: Merit, watch: _Watch) -> None:
    """A dodge scores by how much wider than predicted the two cars passed. Being far away earns nothing."""
    apart_m = math.hypot(other.x - car.x, other.y - car.y) if car.since_impact_s > _JUST_HIT_S else 0.0
    watch.nearest_m = min(watch.nearest_m, apart_m)
    if car.time_s > watch.until_s:
        merit.dodge_m += watch.nearest_m - watch.predicted_m
        watch.threat = _NO_THREAT
