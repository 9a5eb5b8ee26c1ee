"""What collisions leave in a race's picture: bits of bodywork, scrapes, thrown tyres and scattered cones.

The race knows nothing of these. A thing's whole flight is settled when it is thrown, so its place follows from the
time alone. A replay is read through once, and can then be shown at any moment.

The bare numbers are ranges of speeds in m/s, of angles in radians, and of shares. They are the picture.
"""

import cmath
import math
from collections.abc import Iterator
from random import Random

import numpy as np

from assets.records import Array, TypedRecord, typed, zeros, zeros_2d
from game.art.dressing import Dressing
from game.art.loose import OUTLINES, Look, LooseKind, Shown
from game.art.view import View
from game.drawing.touches import Moment, Target, Touch, bodies_of, first_strike, touch_of
from game.liveries import scheme_of
from game.race.replays.recording import Replay
from game.race.state import RaceState
from physics.car.damage import HARMLESS_MS
from physics.road.terrain import ray_length_m

MOST = {LooseKind.SCRAPE: 120, LooseKind.GAP: 48, LooseKind.TYRE: 48, LooseKind.BIT: 140, LooseKind.SNOW: 60}
"""Beyond these numbers the oldest of a kind is cleared away. A track has only so many cones."""
_TARGETS = (LooseKind.CONE, LooseKind.FALLEN_CONE, LooseKind.TYRE)  # the rest lie too flat to be knocked again

# Bits for each m/s of an impact above the harmless speed, and the most from one impact.
_BITS_PER_MS, _MOST_BITS = 1.0, 18
_GLASS_FROM_MS = 8.0
_GLASS, _BUMPER = (190, 228, 244), (46, 48, 54)
_TYRES_PER_MS, _MOST_TYRES = 0.5, 7
_TYRE_REACH_M = 3.6  # stacks this near to the point of contact can lose a tyre
_SCRAPE_FROM_MS = 3.0
_SCRAPES_APART_M = 1.4
_SCRAPE_DEPTH_M = 0.25  # behind the barrier's face

_SLOWING_MS2 = 14.0  # the deceleration of anything that has been thrown
_FASTEST_THROW_MS = 20.0
_PEAK_M_PER_MS = 0.13
_FIRST_HOP, _SECOND_HOP = 0.55, 0.3  # shares of a flight's time; the rest is a slide
_SECOND_HEIGHT = 0.25
_SHORT_OF_WALL_M = 0.3
_FRAMES_AT_ONCE = 2000
_MARGIN_M = 3.0


class _Flight(TypedRecord):
    """One thing, from when it is thrown until it is knocked again or cleared away."""

    from_s: float
    rest_s: float
    until_s: float
    from_x: float
    from_y: float
    x: float  # where it comes to rest
    y: float
    angle: float  # its angle at rest
    turn_rad: float  # how far it spins on the way
    peak_m: float
    look: int  # an index into `Wreckage._looks`
    kind: int


class Wreckage:
    """A live race calls `watch` on each frame. With a `replay`, all is known from the start."""

    def __init__(self, race: RaceState, dressing: Dressing, replay: Replay | None = None) -> None:
        self._ground = race.venue.ground
        self._bodies = bodies_of(race.models)
        self._liveries = [scheme_of(score.entrant.livery) for score in race.scores]
        self._stacks = dressing.tyre_stacks()
        self._stack_places = np.array([complex(stack.x, stack.y) for stack in self._stacks])
        self.has_snow_banks = dressing.style.barrier == "snow"
        self._rng = Random(0)
        self._looks: list[Look] = []
        self._flights = zeros(_Flight, 0)
        self._ended: list[np.ndarray] = []
        self._keeps_ended = replay is not None
        self._last_scrapes = [complex(math.inf)] * len(self._bodies)  # where each car last left a scrape
        self._add([self._lying(Look(LooseKind.CONE), complex(*place), -math.inf) for place in dressing.cones])
        if replay:
            for frames in _moments_of(replay):
                self.watch(frames)
            self._flights = typed(_Flight, np.concatenate([*self._ended, self._flights], dtype=_Flight.dtype))
            self._ended = []

    def watch(self, frames: Array[Array[Moment]]) -> None:
        """Take in the next moments of the race, as [frame, car]."""
        done = 0
        for frame, car in np.argwhere(frames["impact_ms"] > 0).tolist():
            self._knock_things(frames[done:frame])
            self._collide(frames[frame], car)
            done = frame
        self._knock_things(frames[done:])

    def touch(self, cars: Array[Moment], car: int) -> Touch:
        return touch_of(self._ground, cars, self._bodies, car)

    def lying(self, time_s: float, view: View) -> list[Shown]:
        """The things that are at rest in a view, lowest first."""
        flights = self._flights
        there = (flights["rest_s"] <= time_s) & (time_s < flights["until_s"])
        seen = flights[there & view.sees(flights["x"], flights["y"], _MARGIN_M)]
        rows = sorted(seen[["kind", "look", "x", "y", "angle"]].tolist(), key=lambda row: row[0])
        return [Shown(self._looks[look], x, y, angle) for _, look, x, y, angle in rows]

    def flying(self, time_s: float) -> list[Shown]:
        """The things that are still moving."""
        flights = self._flights
        moving = (flights["from_s"] <= time_s) & (time_s < flights["rest_s"]) & (time_s < flights["until_s"])
        return [self._on_the_way(flights[row], time_s) for row in np.flatnonzero(moving).tolist()]

    def thrown(self, after_s: float, until_s: float) -> list[Shown]:
        """The things that were thrown between two times, each at its starting place."""
        flights = self._flights
        rows = np.flatnonzero((after_s < flights["from_s"]) & (flights["from_s"] <= until_s)).tolist()
        return [Shown(self._looks[flights[row].look], flights[row].from_x, flights[row].from_y) for row in rows]

    def _on_the_way(self, flight: _Flight, time_s: float) -> Shown:
        """A thing in mid-flight. It slows evenly, and hops twice."""
        from_s, rest_s, _, from_x, from_y, x, y, angle, turn_rad, peak_m, look, _ = flight.item()
        spent = (time_s - from_s) / (rest_s - from_s)
        to_go = (1 - spent) ** 2
        hops = _hop(spent / _FIRST_HOP) + _SECOND_HEIGHT * _hop((spent - _FIRST_HOP) / _SECOND_HOP)
        x, y = x + (from_x - x) * to_go, y + (from_y - y) * to_go
        return Shown(self._looks[look], x, y, angle - turn_rad * to_go, peak_m * hops)

    def _knock_things(self, frames: Array[Array[Moment]]) -> None:
        """A cone or a tyre flies on ahead of the car that meets it, and off to the side that it was on."""
        while True:
            frame, index, target = first_strike(frames, self._bodies, self._targets)
            if frame < 0:
                return
            frames = frames[frame:]
            car, row = frames[0, index], self._target_rows[target]
            thing = self._flights[row]
            place, velocity = complex(thing.x, thing.y), complex(car.vx, car.vy)
            side = math.copysign(1, ((place - complex(car.x, car.y)) / velocity).imag)
            velocity *= cmath.rect(self._rng.uniform(0.9, 1.25), side * self._rng.uniform(0.25, 0.7))
            look = Look(LooseKind.FALLEN_CONE) if thing.kind == LooseKind.CONE else self._looks[thing.look]
            thing.until_s = car.time_s
            self._add([self._throw(look, place, velocity, car.time_s)])

    def _collide(self, cars: Array[Moment], index: int) -> None:
        car = cars[index]
        touch = self.touch(cars, index)
        flights = self._shed_bodywork(car, index, touch)
        if touch.is_solid and self.has_snow_banks:
            flights += self._scatter(car, touch, [Look(LooseKind.SNOW)])
        elif touch.is_solid:
            flights += [*self._scrape(car, index, touch), *self._burst_tyres(car, touch)]
        if flights:
            self._add(flights)

    def _shed_bodywork(self, car: Moment, index: int, touch: Touch) -> list[tuple]:
        livery = self._liveries[index]
        colours = [livery.colour] * 4 + [livery.trim, _BUMPER]
        if car.impact_ms > _GLASS_FROM_MS:
            colours.append(_GLASS)
        return self._scatter(car, touch, [Look(LooseKind.BIT, colour) for colour in colours])

    def _scatter(self, car: Moment, touch: Touch, looks: list[Look]) -> list[tuple]:
        """Small pieces fan out from what was hit, and are carried on by the car's speed."""
        rng = self._rng
        flights = []
        for _ in range(_count(car, _BITS_PER_MS, _MOST_BITS)):
            burst = touch.away * cmath.rect(rng.uniform(0.3, 1) * (4 + 0.6 * car.impact_ms), rng.uniform(-1.5, 1.5))
            velocity = burst + complex(car.vx, car.vy) * rng.uniform(0.2, 0.7)
            look = rng.choice(looks)._replace(outline=rng.randrange(OUTLINES))
            flights.append(self._throw(look, touch.place + _SHORT_OF_WALL_M * touch.away, velocity, car.time_s))
        return flights

    def _scrape(self, car: Moment, index: int, touch: Touch) -> list[tuple]:
        """Streaks of the car's paint along the barrier."""
        is_hard = math.hypot(car.vx, car.vy) + car.impact_ms > _SCRAPE_FROM_MS
        if not is_hard or abs(touch.place - self._last_scrapes[index]) < _SCRAPES_APART_M:
            return []
        self._last_scrapes[index] = touch.place
        look = Look(LooseKind.SCRAPE, self._liveries[index].colour, self._rng.randrange(OUTLINES))
        place = touch.place - _SCRAPE_DEPTH_M * touch.away
        return [self._lying(look, place, car.time_s, angle=cmath.phase(1j * touch.away))]

    def _burst_tyres(self, car: Moment, touch: Touch) -> list[tuple]:
        """The nearest stacks lose their top tyres. The rest of each stack stands, as the wall is as solid as ever."""
        rng = self._rng
        count = _count(car, _TYRES_PER_MS, _MOST_TYRES)
        if not count:
            return []
        gaps = self._flights[self._flights["kind"] == LooseKind.GAP]
        distances_m = np.abs(self._stack_places - touch.place)
        near = np.flatnonzero(distances_m < _TYRE_REACH_M)
        near = near[~np.isin(self._stack_places[near], gaps["x"] + 1j * gaps["y"])]
        flights = []
        for number in near[np.argsort(distances_m[near])][:count].tolist():
            stack = self._stacks[number]
            place = complex(stack.x, stack.y)
            outwards = place - complex(car.x, car.y)
            # Some are driven on through the wall, and some spring back out of it.
            direction = outwards / abs(outwards) + touch.away * rng.uniform(0.2, 1.9)
            speed_ms = rng.uniform(0.6, 1) * (3 + 0.5 * car.impact_ms)
            velocity = cmath.rect(speed_ms, cmath.phase(direction)) + complex(car.vx, car.vy) * rng.uniform(0.1, 0.4)
            flights.append(self._lying(Look(LooseKind.GAP), place, car.time_s))
            flights.append(self._throw(Look(LooseKind.TYRE, stack.colour), place, velocity, car.time_s))
        return flights

    def _lying(self, look: Look, place: complex, from_s: float, angle: float = 0.0) -> tuple:
        """The fields of a `_Flight` that goes nowhere."""
        x, y = place.real, place.imag
        return from_s, from_s, math.inf, x, y, x, y, angle, 0.0, 0.0, self._number_of(look), look.kind

    def _throw(self, look: Look, place: complex, velocity: complex, from_s: float) -> tuple:
        """The fields of a `_Flight`. It stops short of any barrier, unless it starts from one."""
        speed_ms, heading = min(abs(velocity), _FASTEST_THROW_MS), cmath.phase(velocity)
        distance_m = speed_ms**2 / (2 * _SLOWING_MS2)
        if room_m := ray_length_m(self._ground, place.real, place.imag, heading, distance_m + _SHORT_OF_WALL_M):
            distance_m = max(room_m - _SHORT_OF_WALL_M, 0.0)
        end = place + cmath.rect(distance_m, heading)
        times_s = from_s, from_s + max(math.sqrt(2 * distance_m / _SLOWING_MS2), 0.3), math.inf
        turning = self._rng.uniform(0, math.tau), self._rng.uniform(-1, 1) * (3 + speed_ms)
        peak_m = _PEAK_M_PER_MS * speed_ms * self._rng.uniform(0.5, 1.2)
        return *times_s, place.real, place.imag, end.real, end.imag, *turning, peak_m, self._number_of(look), look.kind

    def _number_of(self, look: Look) -> int:
        if look not in self._looks:
            self._looks.append(look)
        return self._looks.index(look)

    def _add(self, new: list[tuple]) -> None:
        """Also clears away the oldest of any kind that has grown too many."""
        flights = typed(_Flight, np.concatenate([self._flights, np.array(new, _Flight.dtype)], dtype=_Flight.dtype))
        for kind, most in MOST.items():
            oldest = np.flatnonzero((flights["kind"] == kind) & (flights["until_s"] == math.inf))[:-most]
            flights["until_s"][oldest] = flights["from_s"][-1:]
        has_ended = flights["until_s"] < math.inf
        if self._keeps_ended:
            self._ended.append(flights[has_ended])
        self._flights = flights[~has_ended]
        self._target_rows = np.flatnonzero(np.isin(self._flights["kind"], _TARGETS))
        self._targets = zeros(Target, len(self._target_rows))
        self._targets[:] = self._flights[["x", "y", "rest_s"]][self._target_rows]


def _count(car: Moment, per_ms: float, most: int) -> int:
    """How many things an impact throws."""
    return min(max(math.ceil((car.impact_ms - HARMLESS_MS) * per_ms), 0), most)


def _hop(share: float) -> float:
    """An arc that rises from 0 to 1 and falls again, as `share` goes from 0 to 1."""
    return max(4 * share * (1 - share), 0.0)


def _moments_of(replay: Replay) -> Iterator[Array[Array[Moment]]]:
    """A stretch of frames at a time, since a long replay would take much memory at once."""
    for first in range(0, len(replay.frames), _FRAMES_AT_ONCE):
        poses = replay.frames[first : first + _FRAMES_AT_ONCE]
        moments = zeros_2d(Moment, *poses.shape)
        moments["time_s"] = replay.first_s + replay.frame_s * (first + np.arange(len(poses)))[:, None]
        for name in ("x", "y", "angle", "impact_ms"):
            moments[name] = poses[name]
        # A replay keeps a car's speed but not its direction, which is that of the way to the next frame.
        following = replay.frames.take(range(first + 1, first + 1 + len(poses)), axis=0, mode="clip")
        heading = np.arctan2(following["y"] - poses["y"], following["x"] - poses["x"])
        moments["vx"], moments["vy"] = poses["speed_ms"] * np.cos(heading), poses["speed_ms"] * np.sin(heading)
        yield moments
