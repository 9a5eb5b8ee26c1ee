"""Collisions, landings and gear changes. They are found by comparing two frames, since a frame holds several steps."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from game.audio.cars import HeardCar

BUMP_MS = 0.7
CRASH_MS = 4.0
SMASH_MS = 12.0
"""The least change of velocity that makes each sound."""
HARDEST_DRIVING_MS2 = 10
"""A change of velocity up to this rate may be the tyres' doing, and is no part of a collision."""
SAME_COLLISION_S = 0.25
HARDER_JOLT = 2
"""A jolt this soon after another is heard only if it is this many times as hard."""
SHORTEST_FLIGHT_S = 0.1
SLOWEST_SHIFT_MS = 1
LONGEST_GAP_S = 0.3
"""A longer jump of a car's clock is a seek or a new race, and makes no sound."""
_ROUNDING_S = 1e-6


class Incident(NamedTuple):
    effect: str
    strength: float = 1.0


def _thud(effect: str, speed_ms: float, least: float, ms_per_strength: float) -> Incident:
    """The strength of an effect rises from `least` with the speed of its cause."""
    return Incident(effect, min(least + speed_ms / ms_per_strength, 1.0))


class Incidents:
    """Follows one car."""

    def __init__(self) -> None:
        self._grounded_s = 0.0  # when it was last on the ground
        self._last_jolt_s = -math.inf
        self._last_jolt_ms = 0.0

    def since(self, previous: HeardCar | None, car: HeardCar, upshift_effect: str, listens: bool) -> Iterator[Incident]:
        """What has happened since the last frame. `previous` is None if the car was not heard in that."""
        if previous is None or not 0 <= car.time_s - previous.time_s < LONGEST_GAP_S:
            self._grounded_s = car.time_s
            return
        if car.time_s > previous.time_s:
            yield from self._collision(previous, car)
            if car.support_n > 0 and previous.time_s - self._grounded_s > SHORTEST_FLIGHT_S:
                yield _thud("landing", abs(previous.vz), least=0.4, ms_per_strength=8)
            yield from _gear_change(previous, car, upshift_effect, listens)
        if car.support_n > 0:
            self._grounded_s = car.time_s

    def _collision(self, previous: HeardCar, car: HeardCar) -> Iterator[Incident]:
        elapsed_s = car.time_s - previous.time_s
        hit_in_this_frame = car.since_impact_s < elapsed_s - _ROUNDING_S
        if not hit_in_this_frame:
            return
        change_ms = math.hypot(car.vx - previous.vx, car.vy - previous.vy)
        jolt_ms = max(car.impact_ms, change_ms - HARDEST_DRIVING_MS2 * elapsed_s)
        soon_after = 0 <= car.time_s - self._last_jolt_s < SAME_COLLISION_S
        if jolt_ms <= BUMP_MS or (soon_after and jolt_ms <= HARDER_JOLT * self._last_jolt_ms):
            return
        self._last_jolt_s = car.time_s
        self._last_jolt_ms = jolt_ms
        if jolt_ms > SMASH_MS:
            yield Incident("smash")
        elif jolt_ms > CRASH_MS:
            yield _thud("crash", jolt_ms, least=0.45, ms_per_strength=22)
        else:
            yield _thud("bump", jolt_ms, least=0.3, ms_per_strength=6)


def _gear_change(previous: HeardCar, car: HeardCar, upshift_effect: str, listens: bool) -> Iterator[Incident]:
    """The lever is heard only from inside the car."""
    if car.gear == previous.gear or car.speed_ms <= SLOWEST_SHIFT_MS:
        return
    if listens:
        yield Incident("shift")
    if car.gear > previous.gear:
        yield Incident(upshift_effect)
