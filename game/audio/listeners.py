"""How a sound at a point of the world reaches the players: how loud in each ear, and at what pitch."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from game.audio.cars import HeardCar

EARSHOT_M = 110.0
HALF_GAIN_M = 13.0
SOUND_MS = 343.0
FASTEST_PARTING_MS = 100.0
"""The Doppler shift grows no further beyond this speed."""
WIDEST_PAN = 0.95
SPLIT_PAN = 0.5
SPLIT_GAIN = 0.75
"""On a split screen each player is this far to one side, and this loud."""
# Added to a distance before dividing by it, so that a sound which passes through the listener does not jump.
_PAN_SOFTENING_M = 3
_DOPPLER_SOFTENING_M = 1


def stereo(pan: Any) -> tuple[Any, Any]:
    """Left and right gains of equal power, for a place from -1 to 1, or an array of them."""
    return ((1 - pan) / 2) ** 0.5, ((1 + pan) / 2) ** 0.5


class HeardPlace(NamedTuple):
    left: float  # the gain in each ear
    right: float
    nearness: float = 1.0  # 1 at the listener, 0 out of earshot
    doppler: float = 1.0  # multiplies the pitch


CENTRE = HeardPlace(*stereo(0.0))
OUT_OF_EARSHOT = HeardPlace(0.0, 0.0, nearness=0.0)


class Listeners:
    """The cars that listen, by seat: one, or up to four on a split screen."""

    def __init__(self, cars: Sequence[HeardCar] = ()) -> None:
        self._cars = cars

    def own_place(self, seat: int) -> HeardPlace:
        """Where a listener's own car is heard."""
        return HeardPlace(*self._gains(seat, pan=0.0, gain=1.0))

    def place(self, x: float, y: float, vx: float = 0.0, vy: float = 0.0, gain: float = 1.0) -> HeardPlace:
        """A moving point as the nearest listener hears it. The camera is north-up, so east is to the right."""
        if not self._cars:
            return CENTRE
        distance_m, seat = min((math.hypot(x - car.x, y - car.y), seat) for seat, car in enumerate(self._cars))
        if math.isnan(distance_m) or distance_m >= EARSHOT_M:
            return OUT_OF_EARSHOT
        listener = self._cars[seat]
        dx, dy = x - listener.x, y - listener.y
        nearness = (1 - distance_m / EARSHOT_M) / (1 + distance_m / HALF_GAIN_M)
        parting_ms = (dx * (vx - listener.vx) + dy * (vy - listener.vy)) / (distance_m + _DOPPLER_SOFTENING_M)
        parting_ms = max(-FASTEST_PARTING_MS, min(FASTEST_PARTING_MS, parting_ms))
        pan = WIDEST_PAN * dx / (distance_m + _PAN_SOFTENING_M)
        left, right = self._gains(seat, pan, gain * nearness)
        return HeardPlace(left, right, nearness, doppler=SOUND_MS / (SOUND_MS + parting_ms))

    def _gains(self, seat: int, pan: float, gain: float) -> tuple[float, float]:
        if len(self._cars) > 1:
            side = -SPLIT_PAN if seat % 2 == 0 else SPLIT_PAN  # as its pane is
            pan = side + pan * (1 - SPLIT_PAN)
            gain *= SPLIT_GAIN
        left, right = stereo(pan)
        return left * gain, right * gain
