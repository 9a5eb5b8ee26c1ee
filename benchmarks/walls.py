"""Does riding a wall pay? A search for the quickest flat-out lap that touches one, on every pair that suits.

A rider never lifts and never brakes. It steers, through the player's own filters, at a point some way up a line of
its own, which may lie behind the barrier. The cross-entropy method breeds that line, and its choice of assists.
"""

import argparse
import math
import sys
from typing import NamedTuple

import numpy as np

from ai.library import shipped_stable
from assets.records import Array
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.input.filters import filter_controls
from physics.compiling.jit import bind, clamp, kernel
from physics.compiling.lanes import LANES
from physics.course import Course
from physics.packed_spec import PackedSpec
from physics.records import Car
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.centreline import Sample

RIDERS = 96
ROUNDS = 24
PARENTS = 12
KNOT_EVERY_M = 45
RUN_UP_M = 250.0
ENTRY_MS = 20.0
GIVE_UP_AT = 1.3
"""A lap ends after this many times the champion's."""
BEHIND_THE_WALL_M = 3.0

# A rider's genes, which are drawn about 0: these, and then the line's offset at each knot.
_AHEAD, _GAIN, _OUTWARDS, _TRACTION, _COUNTER_STEER, _SLIDES, _FIRST_KNOT = range(7)
_USUAL_AHEAD_M, _USUAL_GAIN = 28.0, 5.0
_FULL_BEND = 1 / 80  # curvature at which the pull to the outside is whole
_LEAST_SPREAD = 0.08


class Ride(NamedTuple):
    lap_s: float  # infinite if no rider got round
    touching_s: float  # of that lap


@kernel
def _steer_riders(
    cars: Array[Car], specs: Array[PackedSpec], line: Array[Sample], genes: np.ndarray, touches: np.ndarray
) -> None:
    knots = genes.shape[1] - _FIRST_KNOT
    for i in range(len(genes)):
        car = cars[i]
        own = genes[i]
        index = (car.lap.sample + int(_USUAL_AHEAD_M * math.exp(own[_AHEAD] / 2))) % len(line)
        sample = line[index]
        place = index * knots / len(line)
        before, after = own[_FIRST_KNOT + int(place)], own[_FIRST_KNOT + (int(place) + 1) % knots]
        outwards = -clamp(sample.curvature / _FULL_BEND, -1.0, 1.0)
        side = clamp(before + (after - before) * (place % 1) + own[_OUTWARDS] * outwards, -2.0, 2.0) / 2
        offset_m = side * (sample.half_width_m + (sample.left_m if side > 0 else sample.right_m) + BEHIND_THE_WALL_M)
        dx = sample.x - sample.along_y * offset_m - car.x
        dy = sample.y + sample.along_x * offset_m - car.y
        bearing = math.atan2(dy * car.cos - dx * car.sin, dx * car.cos + dy * car.sin)
        steer = clamp(_USUAL_GAIN * math.exp(own[_GAIN] / 2) * bearing, -1.0, 1.0)
        assists = own[_TRACTION] > 0, True, own[_COUNTER_STEER] > 0, own[_SLIDES] > 0
        steer, throttle, _, _ = filter_controls(cars, i, specs, (steer, 1.0, 0.0, 0.0), assists)
        car.controls.steer, car.controls.throttle = steer, throttle
        if car.lap.distance_m > 0 and car.lap.completed == 0 and car.impact_ms > 0:
            touches[i] += 1


def _ride(course: Course, genes: np.ndarray, limit_s: float) -> tuple[np.ndarray, np.ndarray]:
    """Each rider's flying lap, and its seconds against a wall. An unfinished lap scores over `limit_s`."""
    world = World(course.track, course.model, len(genes))
    cars = world.cars[: len(genes)]
    laps = cars["lap"]
    for i in range(len(genes)):
        world.start(i, -RUN_UP_M, speed_ms=ENTRY_MS)
    touches = np.zeros(len(genes))
    steer = bind(_steer_riders, world.cars, world.specs, course.track.line, genes, touches)
    began_s = np.zeros(len(genes))
    while cars["active"].any():
        for _ in range(STEPS_PER_SECOND // 10):
            steer()
            world.step()
        crossed = (began_s == 0) & (laps["distance_m"] > 0)
        began_s[crossed] = (cars["time_s"] - laps["distance_m"] / np.maximum(cars["speed_ms"], 1))[crossed]
        over = (laps["completed"] > 0) | (cars["time_s"] - began_s > limit_s) | (cars["forward_ms"] < 1)
        for i in np.flatnonzero(over & cars["active"]).tolist():
            world.park(i)
    got_round = (laps["completed"] > 0) & laps["last_valid"]
    unfinished_s = limit_s * (2.1 - np.minimum(laps["furthest_m"] / course.track.length_m, 1))
    return np.where(got_round, laps["last_s"] - began_s, unfinished_s), touches / STEPS_PER_SECOND


def best_ride(course: Course, champion_s: float, rounds: int = ROUNDS, seed: int = 0) -> Ride:
    """The quickest lap found that touches a wall."""
    assert RIDERS <= LANES
    rng = np.random.default_rng(seed)
    mean = np.zeros(_FIRST_KNOT + round(course.track.length_m / KNOT_EVERY_M))
    spread = np.full_like(mean, 0.4)
    spread[:_FIRST_KNOT] = 1
    limit_s = GIVE_UP_AT * champion_s
    best = Ride(math.inf, 0.0)
    for _ in range(rounds):
        genes = rng.normal(mean, spread, (RIDERS, len(mean)))
        laps_s, touching_s = _ride(course, genes, limit_s)
        rides = (Ride(*each) for each in zip(laps_s.tolist(), touching_s.tolist(), strict=True))
        best = min([best, *(ride for ride in rides if ride.touching_s and ride.lap_s <= limit_s)])
        parents = genes[np.lexsort((laps_s, touching_s == 0))[:PARENTS]]  # those that touch come first
        mean, spread = parents.mean(axis=0), np.maximum(parents.std(axis=0), _LEAST_SPREAD)
    return best


def _champion_and_ride(course: Course, rounds: int) -> tuple[float, Ride]:
    stable = shipped_stable(course.track.id, course.model.id)
    champion_s = stable.ladder("balanced")[0].mean_s if stable else None
    assert champion_s, f"no champion is shipped for {course.track.id} and {course.model.id}"
    return champion_s, best_ride(course, champion_s, rounds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="of the search (default: %(default)s)")
    results = on_every_pair(_champion_and_ride, parser.parse_args().rounds)
    rows = [
        (*pair, champion_s, *ride, 100 * (ride.lap_s / champion_s - 1)) for pair, (champion_s, ride) in results.items()
    ]
    print(table(("track", "car", "champion s", "rider s", "touching s", "slower %"), rows))
    beaten = sum(ride.lap_s < champion_s for champion_s, ride in results.values())
    print(f"A wall rider beats the balanced champion on {beaten} of {len(results)} pairs")
    return 1 if beaten else 0


if __name__ == "__main__":
    sys.exit(main())
