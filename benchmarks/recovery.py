"""Seeded bad starts on every track: how many rivals are back on their line in 15 s, by driving alone?"""

import math
from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from ai.library import suited_cars
from ai.racecraft.pilots import Pilots
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.race.setup import RaceSetup
from physics.car_file import Chassis
from physics.course import Course
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.barriers import BARRIER_RADIUS_M
from tracks.track import GRID_SLOTS, Track

KINDS = ("stopped", "backwards", "off the road", "nose to a wall")
STARTS_PER_TRACK = 200
LIMIT_S = 15
CHECKS_PER_SECOND = 10
# A car is back when it is this near its line, this straight and this fast.
ON_LINE_M = 1.5
ALIGNED_DEG = 25
MOVING_MS = 5.0


class Start(NamedTuple):
    station_m: float
    offset_m: float
    turn_rad: float  # from the direction of the road

    def pose(self, track: Track) -> tuple[float, float, float]:
        x, y, angle = track.pose_at(self.station_m, self.offset_m)
        return x, y, angle + self.turn_rad


def bad_start(course: Course, kind: str, rng: np.random.Generator) -> Start:
    """A start of one of `KINDS`, at which the car fits."""
    chassis = course.model.spec.chassis
    solids = shapely.union_all([shapely.Polygon(corners) for corners in course.track.obstacles])
    free = course.track.enclosure.buffer(-BARRIER_RADIUS_M).difference(solids)
    while True:
        start = _random_start(course.track, chassis, kind, rng)
        if free.contains(_footprint(chassis, *start.pose(course.track))):
            return start


def _random_start(track: Track, chassis: Chassis, kind: str, rng: np.random.Generator) -> Start:
    station_m = rng.uniform(0, track.length_m)
    side = rng.choice((-1, 1))
    road = track.line[track.sample_at(station_m)]
    edge_m = road.half_width_m
    wall_m = edge_m + (road.left_m if side > 0 else road.right_m)
    nose_on_wall_m = wall_m - chassis.length_m / 2
    offset_m, turn_rad = {
        "stopped": (rng.uniform(0, edge_m), rng.uniform(-1.5, 1.5)),
        "backwards": (rng.uniform(0, edge_m), math.pi + rng.uniform(-0.8, 0.8)),
        "off the road": (rng.uniform(min(edge_m + 1, wall_m - 3), wall_m), rng.uniform(-math.pi, math.pi)),
        "nose to a wall": (nose_on_wall_m - rng.uniform(0, 0.4), math.pi / 2 + rng.uniform(-0.6, 0.6)),
    }[kind]
    return Start(station_m, side * offset_m, side * turn_rad)


def _footprint(chassis: Chassis, x: float, y: float, angle: float) -> shapely.Polygon:
    front_m = (0.5 - chassis.front_weight) * chassis.wheelbase_m + chassis.length_m / 2
    body = shapely.box(front_m - chassis.length_m, -chassis.width_m / 2, front_m, chassis.width_m / 2)
    cos, sin = math.cos(angle), math.sin(angle)
    return shapely.affinity.affine_transform(body, [cos, -sin, sin, cos, x, y])


def recover(course: Course, starts: list[Start]) -> np.ndarray:
    """Seconds until each is on its line, moving along it; infinite beyond the limit. The cars do not meet."""
    count = len(starts)
    world = World(course.track, course.model, count, damage=True)
    for i, start in enumerate(starts):
        world.start(i, start.station_m, start.offset_m)
        world.place(i, *start.pose(course.track))
    field = RaceSetup(course.track, course.model, rivals=GRID_SLOTS, difficulty="champion", players=0).plan().racers
    pilots = Pilots(world, [field[i % GRID_SLOTS] for i in range(count)], laps=3)
    pilots.pilots["avoids"] = False
    line_offsets_m = cache(lambda line: line.along(course.track, "offset_m"))
    cars = world.cars[:count]
    times_s = np.full(count, np.inf)
    for check in range(1, LIMIT_S * CHECKS_PER_SECOND + 1):
        for _ in range(STEPS_PER_SECOND // CHECKS_PER_SECOND):
            pilots.drive()
            world.step()
        for i in np.flatnonzero(_moving_along_road(course.track, cars) & np.isinf(times_s)).tolist():
            lap = cars[i].lap
            if abs(lap.offset_m - line_offsets_m(pilots.intent(i).line)[lap.sample]) < ON_LINE_M:
                times_s[i] = check / CHECKS_PER_SECOND
    return times_s


def _moving_along_road(track: Track, cars: np.ndarray) -> np.ndarray:
    road = track.line[cars["lap"]["sample"]]
    aligned = cars["cos"] * road["along_x"] + cars["sin"] * road["along_y"] > math.cos(math.radians(ALIGNED_DEG))
    return aligned & (cars["forward_ms"] > MOVING_MS)


def measure(course: Course) -> list[tuple[str, float]]:
    """The kind and the seconds to recover, for this car's share of the track's starts."""
    car_ids = suited_cars()[course.track.id]
    numbers = range(car_ids.index(course.model.id), STARTS_PER_TRACK, len(car_ids))
    kinds = [KINDS[number % len(KINDS)] for number in numbers]
    starts = [bad_start(course, kind, np.random.default_rng(n)) for kind, n in zip(kinds, numbers, strict=True)]
    return list(zip(kinds, recover(course, starts).tolist(), strict=True))


def main() -> None:
    by_track: dict[str, list[tuple[str, float]]] = {}
    for (track_id, _), results in on_every_pair(measure).items():
        by_track.setdefault(track_id, []).extend(results)
    rows = []
    for track_id, results in by_track.items():
        failed = Counter(kind for kind, time_s in results if time_s > LIMIT_S)
        percent_back = 100 * (1 - failed.total() / len(results))
        median_s = np.median([time_s for _, time_s in results])
        rows.append((track_id, percent_back, median_s, *(failed[kind] for kind in KINDS)))
    print(table(("track", "back in 15 s, %", "median s", *(f"failed: {kind}" for kind in KINDS)), rows))


if __name__ == "__main__":
    main()
