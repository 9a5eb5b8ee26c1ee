"""Seeded bad starts on every track: how many rivals are back on their line in 15 s, by driving alone?"""

import math
from collections import Counter

import numpy as np
import shapely

from ai.racecraft import Pilots
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.race.field import pick_field
from physics.specs import CarModel, car_ids
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.barriers import BARRIER_RADIUS_M
from tracks.track import Track

KINDS = ("stopped", "backwards", "off the road", "nose to a wall")
STARTS_PER_TRACK = 200
LIMIT_S = 15
ON_LINE_M, ALIGNED_DEG, MOVING_MS = 1.5, 25, 5.0


def bad_start(track: Track, model: CarModel, kind: str, rng: np.random.Generator) -> tuple[float, float, float]:
    """Station, offset, and angle to the road, of a place where the car fits."""
    chassis, solids = model.spec.chassis, [shapely.Polygon(corners) for corners in track.obstacles]
    ground = track.enclosure.buffer(-BARRIER_RADIUS_M).difference(shapely.union_all(solids))
    while True:
        station, side = rng.uniform(0, track.length_m), rng.choice((-1, 1))
        at = track.line[track.sample_at(station)]
        edge, wall = at.half_width_m, at.half_width_m + (at.left_m if side > 0 else at.right_m)
        offset, turn = {
            "stopped": (rng.uniform(0, edge), rng.uniform(-1.5, 1.5)),
            "backwards": (rng.uniform(0, edge), math.pi + rng.uniform(-0.8, 0.8)),
            "off the road": (rng.uniform(min(edge + 1, wall - 3), wall), rng.uniform(-math.pi, math.pi)),
            "nose to a wall": (wall - chassis.length_m / 2 - rng.uniform(0, 0.4), math.pi / 2 + rng.uniform(-0.6, 0.6)),
        }[kind]
        x, y, angle = track.pose_at(station, side * offset)
        front = (0.5 - chassis.front_weight) * chassis.wheelbase_m + chassis.length_m / 2
        body = shapely.box(front - chassis.length_m, -chassis.width_m / 2, front, chassis.width_m / 2)
        cos, sin = math.cos(angle + side * turn), math.sin(angle + side * turn)
        if ground.contains(shapely.affinity.affine_transform(body, [cos, -sin, sin, cos, x, y])):
            return station, side * offset, side * turn


def recover(track: Track, model: CarModel, starts: list[tuple[float, float, float]]) -> np.ndarray:
    """Seconds until each is on its line, moving along it; infinite beyond the limit. The cars do not meet."""
    world, field = World(track, model, len(starts), damage=True), pick_field(track, model, 12, "champion")
    for i, (station, offset, turn) in enumerate(starts):
        world.start(i, station, offset)
        x, y, angle = track.pose_at(station, offset)
        world.place(i, x, y, angle + turn)
    pilots, cars = Pilots(world, [field[i % 12].racer for i in range(len(starts))], 3), world.cars[: len(starts)]
    pilots.pilots["avoids"] = False
    times, offsets = np.full(len(starts), np.inf), {}
    for tick in range(1, LIMIT_S * 10 + 1):
        for _ in range(STEPS_PER_SECOND // 10):
            pilots.drive()
            world.step()
        road = track.line[cars["lap"]["sample"]]
        aligned = cars["cos"] * road["along_x"] + cars["sin"] * road["along_y"] > math.cos(math.radians(ALIGNED_DEG))
        for i in np.flatnonzero(aligned & (cars["forward_ms"] > MOVING_MS) & np.isinf(times)).tolist():
            line, lap = pilots.intent(i).line, cars[i].lap
            if line not in offsets:
                offsets[line] = line.along(track, "offset_m")
            if abs(lap.offset_m - offsets[line][lap.sample]) < ON_LINE_M:
                times[i] = tick / 10
    return times


def measure(track: Track, model: CarModel) -> list[tuple[str, float]]:
    """This car's third of the track's starts."""
    numbers = range(car_ids().index(model.id), STARTS_PER_TRACK, len(car_ids()))
    kinds = [KINDS[number % len(KINDS)] for number in numbers]
    starts = [bad_start(track, model, kind, np.random.default_rng(n)) for kind, n in zip(kinds, numbers, strict=True)]
    return list(zip(kinds, recover(track, model, starts).tolist(), strict=True))


def main() -> None:
    by_track: dict[str, list[tuple[str, float]]] = {}
    for (track_id, _), results in on_every_pair(measure).items():
        by_track.setdefault(track_id, []).extend(results)
    rows = []
    for track_id, results in by_track.items():
        failed, times = Counter(kind for kind, time in results if time > LIMIT_S), [time for _, time in results]
        rows.append(
            (track_id, 100 * (1 - failed.total() / len(results)), np.median(times), *(failed[k] for k in KINDS))
        )
    print(table(("track", "back in 15 s, %", "median s", *(f"failed: {kind}" for kind in KINDS)), rows))


if __name__ == "__main__":
    main()
