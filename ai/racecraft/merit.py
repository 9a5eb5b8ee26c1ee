"""Fitness in traffic: progress and places gained, plus dodging, minus damage. It is counted in seconds."""

import math

import numpy as np

from ai.racecraft.traffic import closest_approach
from physics.jit import Record, bind, inline, kernel
from physics.laps import wrapped
from physics.state import record
from physics.units import DT
from physics.world import World

PLACE_S, DODGE_S_PER_M, HARM_S_PER_MS = 0.7, 0.05, 3.0
THREAT_S, THREAT_M = 1.2, 2.0
"""A threat is a closest approach that soon and that near."""
ENOUGH_M = 4.0
"""Missing by more than this is no better, or swerving off the road would pay."""
_LOOK_EVERY = 6

MERIT = record(
    [
        ("progress_s", "f8"),  # how long the yardstick takes over the distance covered
        ("places", "f8"),  # cars passed on the road, less those that came by
        ("dodge_m", "f8"),
        ("harm_ms", "f8"),  # the jolts that damage comes from, whether or not it is switched on
        ("age_s", "f8"),
    ]
)
_WATCH = record([("furthest_m", "f8"), ("threat", "i8"), ("until_s", "f8"), ("predicted_m", "f8"), ("nearest_m", "f8")])


class Merits:
    """Call `step` after each step of the world. `yardstick_ms` is a speed for each sample, the same for all cars."""

    def __init__(self, world: World, yardstick_ms: np.ndarray) -> None:
        self.terms = np.zeros(world.count, MERIT)
        watches, gaps = np.zeros(world.count, _WATCH), np.zeros((world.count, world.count))
        watches["furthest_m"], watches["threat"] = world.cars["lap"]["furthest_m"][: world.count], -1
        per_m = 1 / np.maximum(yardstick_ms, 3.0)
        self.step = bind(_step, world.cars, self.terms, watches, gaps, per_m, world.track.length_m)

    @property
    def fitness(self) -> np.ndarray:
        terms = self.terms
        gains = terms["progress_s"] + PLACE_S * terms["places"] + DODGE_S_PER_M * terms["dodge_m"]
        return gains - HARM_S_PER_MS * terms["harm_ms"]

    def fade(self, kept: float) -> None:
        self.terms.view(float)[:] *= kept

    def restart(self, i: int) -> None:
        self.terms[i] = 0


@kernel
def _step(
    cars: np.ndarray, merits: np.ndarray, watches: np.ndarray, gaps: np.ndarray, per_m: np.ndarray, length_m: float
) -> None:
    for i in range(len(merits)):
        car, merit, watch = cars[i], merits[i], watches[i]
        merit.age_s += DT
        merit.harm_ms += car.impact_ms
        merit.progress_s += (car.lap.furthest_m - watch.furthest_m) * per_m[car.lap.sample]
        watch.furthest_m = car.lap.furthest_m
        if round(car.time_s / DT) % _LOOK_EVERY:
            continue
        for j in range(len(merits)):
            gap = wrapped(cars[j].lap.station_m - car.lap.station_m, length_m)
            if gap * gaps[i, j] < 0 and abs(gap) < 20:
                merit.places += 1 if gap < 0 else -1
            gaps[i, j] = gap or gaps[i, j]
            if j != i and 0 < gap < 60 and watch.threat < 0:
                _look_for_threat(car, cars[j], j, watch)
        if watch.threat >= 0:
            _follow_dodge(car, cars[watch.threat], merit, watch)


@inline
def _look_for_threat(car: Record, other: Record, j: int, watch: Record) -> None:
    time_s, miss_m = closest_approach(car, other, THREAT_S)
    if time_s > 0 and miss_m < THREAT_M:
        watch.threat, watch.until_s, watch.predicted_m, watch.nearest_m = j, car.time_s + time_s + 0.5, miss_m, ENOUGH_M


@inline
def _follow_dodge(car: Record, other: Record, merit: Record, watch: Record) -> None:
    """What counts is how much further from the point of impact it got than predicted. Being far away earns nothing."""
    watch.nearest_m = min(
        watch.nearest_m, math.hypot(other.x - car.x, other.y - car.y) if car.since_impact_s > 0.1 else 0.0
    )
    if car.time_s > watch.until_s:
        merit.dodge_m += watch.nearest_m - watch.predicted_m
        watch.threat = -1
