"""Driving in a race. A rival follows its waypoints until traffic, or a mishap, interrupts it."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import shapely
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from ai.driver import aim, next_target
from ai.genome import Genome, pack
from ai.line import Line, record_lines
from ai.traffic import read_traffic
from physics.jit import Record, clamp, inline, kernel
from physics.state import record
from physics.units import DT
from physics.world import World
from tracks.centreline import beside
from tracks.track import Track

OFF_LINE_M = 1.2
STUCK_S = 0.9
REVERSE_S = 1.4
FALLBACK_SPEED_MS = 11.0
"""For a genome that cannot get round, which keeps to the centre line instead."""


class Doing(IntEnum):
    LINE = 0
    FOLLOW = 1
    AVOID = 2
    REJOIN = 3
    REVERSE = 4


class Intent(NamedTuple):
    """What a pilot is up to, for the overlay."""

    genome: Genome
    line: Line
    target: int | None  # None while a player has the controls
    caption: str


class Racer(NamedTuple):
    """All that a pilot brings to a race."""

    genome: Genome
    pace: float = 1.0


_PILOT = record(
    [
        ("waypoints", "i8"),
        ("target", "i8"),
        ("doing", "i8"),
        ("pace", "f8"),  # share of its own line's speed that it allows itself
        ("stuck_s", "f8"),
        ("reverse_s", "f8"),
        ("trusts_waypoints", "?"),
        ("driving", "?"),
    ]
)
# For each sample of the centre line: what the rival does there alone, and how far across the road a car fits.
_GUIDE = record([("offset_m", "f8"), ("speed_ms", "f8"), ("low_m", "f8"), ("high_m", "f8"), ("target", "i8")])


class Pilots:
    """One pilot for each car of a world. `pilots[i].driving` decides whether it has the controls."""

    def __init__(self, world: World, racers: Sequence[Racer], laps: int) -> None:
        track, genomes, paces = world.track, [racer.genome for racer in racers], [racer.pace for racer in racers]
        self._genomes = genomes
        self.lines = record_lines(track, world.model, genomes)
        self.fastest_ms = max(float(line.points["speed_ms"].max()) for line in self.lines)
        self.pilots = np.zeros(len(genomes), _PILOT)
        self.pilots["waypoints"], self.pilots["pace"] = [len(genome) for genome in genomes], paces
        self.pilots["trusts_waypoints"], self.pilots["driving"] = [line.complete for line in self.lines], True
        room = _room(track, world.model.spec.chassis.width_m)
        guides = np.array([_guide(track, line, *room) for line in self.lines], _GUIDE)
        self._arguments = (world.cars, world.model.packed, self.pilots, pack(genomes), guides, track.line, world.rules)

    def drive(self) -> None:
        """Set the controls for the next step."""
        _drive(*self._arguments)

    def intent(self, i: int) -> Intent:
        pilot = self.pilots[i]
        target = int(pilot.target) if pilot.driving else None
        return Intent(self._genomes[i], self.lines[i], target, Doing(pilot.doing).name.capitalize())


def _room(track: Track, car_width_m: float) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest offset at which a car is on the road and clear of obstacles."""
    line = track.line
    blocked = shapely.union_all([shapely.Polygon(corners) for corners in track.obstacles]).buffer(car_width_m / 2 + 0.6)
    shapely.prepare(blocked)
    shares = np.linspace(0, 1, 13)[:, None]
    reach = []
    for side in (-1, 1):
        offsets = side * shares * (line["half_width_m"] - car_width_m / 2 - 0.2)
        clear = np.cumprod(~shapely.intersects(blocked, shapely.points(beside(line, offsets))), axis=0)
        reach.append((offsets * clear).max(axis=0) if side > 0 else (offsets * clear).min(axis=0))
    return maximum_filter1d(reach[0], 21, mode="wrap"), minimum_filter1d(reach[1], 21, mode="wrap")


def _guide(track: Track, line: Line, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    guide = np.zeros(len(track.line), _GUIDE)
    guide["speed_ms"] = FALLBACK_SPEED_MS
    if line.complete:
        stations, passed = track.line["station_m"], np.maximum.accumulate(line.points["distance_m"])
        for field in ("offset_m", "speed_ms"):
            guide[field] = np.interp(stations, passed, line.points[field])
        guide["target"] = line.points["target"].take(np.searchsorted(passed, stations), mode="clip")
    guide["low_m"], guide["high_m"] = np.minimum(low, guide["offset_m"]), np.maximum(high, guide["offset_m"])
    return guide


@kernel
def _drive(
    cars: np.ndarray,
    specs: np.ndarray,
    pilots: np.ndarray,
    waypoints: np.ndarray,
    guides: np.ndarray,
    line: np.ndarray,
    rule_sets: np.ndarray,
) -> None:
    spec = specs[0]
    for i in range(len(pilots)):
        car, pilot, guide = cars[i], pilots[i], guides[i]
        if not pilot.driving:
            continue
        here = guide[car.lap.sample]
        _choose_waypoint(car, pilot, waypoints[i], guide)
        ahead = (car.lap.sample + int(5 + 0.33 * car.speed_ms)) % len(line)
        braking_for = guide[(car.lap.sample + int(2 + 0.2 * car.speed_ms)) % len(line)]
        free_speed = pilot.pace * braking_for.speed_ms
        offset, limit = read_traffic(cars, i, spec, line, guide, rule_sets[0].length_m, guide[ahead], free_speed)

        # Waypoints only make the line that they were bred for when the car arrives on it, at about its speed.
        astray_m, yielding_m = abs(car.lap.offset_m - here.offset_m), abs(offset - guide[ahead].offset_m)
        up_to_speed = car.forward_ms > 0.85 * pilot.pace * here.speed_ms
        if pilot.trusts_waypoints and astray_m < OFF_LINE_M and yielding_m < 0.1 and up_to_speed:
            waypoint = waypoints[i, pilot.target]
            x, y, speed = waypoint.x, waypoint.y, min(waypoint.speed_ms, free_speed + 1.5)
            pilot.doing = Doing.LINE if limit > car.forward_ms + 1 else Doing.FOLLOW
        else:
            at = line[ahead]
            x, y = at.x - at.along_y * offset, at.y + at.along_x * offset
            speed = free_speed * _caution(car, line, pilot.pace, max(astray_m, yielding_m))
            pilot.doing = Doing.AVOID if yielding_m >= 0.1 else Doing.REJOIN
        bearing = math.atan2(
            (y - car.y) * car.cos - (x - car.x) * car.sin, (x - car.x) * car.cos + (y - car.y) * car.sin
        )
        if abs(bearing) > 0.9:
            speed = min(speed, 7.0)
        aim(car, spec, x, y, min(speed, limit))
        car.controls.handbrake = 0.0
        _get_unstuck(car, pilot, bearing, limit > 1)


@inline
def _choose_waypoint(car: Record, pilot: Record, waypoints: np.ndarray, guide: np.ndarray) -> None:
    """As in a trial, except that a waypoint which traffic made the car miss is not gone back for."""
    count = pilot.waypoints
    target = next_target(waypoints, count, pilot.target, car.x, car.y)
    earliest, latest = guide[car.lap.sample - 3].target, guide[(car.lap.sample + 6) % len(guide)].target
    expected = (target - earliest) % count <= (latest - earliest) % count
    pilot.target = target if expected else guide[car.lap.sample].target


@inline
def _caution(car: Record, line: np.ndarray, pace: float, astray_m: float) -> float:
    """Off its line a car takes a corner on a tighter radius, so it needs a margin if a corner is near."""
    bend = 0.0
    for step in range(0, 10 + int(1.5 * car.speed_ms), 5):
        bend = max(bend, abs(line[(car.lap.sample + step) % len(line)].curvature))
    margin = min(0.03 + 0.05 * astray_m, 0.22) * min(bend * 70, 1.0)
    return min((1 - margin) / pace, 1.0) if margin > 0.01 else 1.05


@inline
def _get_unstuck(car: Record, pilot: Record, bearing: float, free_to_go: bool) -> None:
    """Back away from whatever is in the way, swinging the nose towards the road."""
    pilot.stuck_s = pilot.stuck_s + DT if car.speed_ms < 0.8 and free_to_go and pilot.reverse_s <= 0 else 0.0
    if pilot.stuck_s > STUCK_S:
        pilot.reverse_s = REVERSE_S + 0.6 * abs(bearing) / math.pi
    if pilot.reverse_s > 0:
        pilot.reverse_s -= DT
        pilot.doing = Doing.REVERSE
        car.controls.steer = clamp(-2.5 * bearing, -1.0, 1.0)
        car.controls.throttle, car.controls.brake = 0.0, 0.7
    elif not free_to_go and car.speed_ms < 1:
        car.controls.throttle = car.controls.brake = 0.0  # the brake would select reverse
