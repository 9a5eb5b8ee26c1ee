"""What the mixer's engines should do: which car each one plays, at what revs, and how loudly."""

import math
from collections.abc import Sequence

import numpy as np

from game.audio.cars import HeardCar
from game.audio.desk import ENGINE_SLOTS
from game.audio.engines import ENGINE_KINDS
from game.audio.listeners import HeardPlace
from game.race.race import COUNTDOWN_S
from physics.car.engine import RPM_PER_RAD_S
from physics.specs import CarModel

MOST_ENGINES = ENGINE_SLOTS - 2
"""Two slots are spare, so that one engine can fade out as another comes in."""
ENGINE_GAIN = 0.45
_DETUNING = 0.004
"""No two engines are quite in tune, or a pack would sound like one car. They differ by multiples of this share."""
_COASTING_DROP_MS = 0.02
"""A car whose revs are guessed is off the throttle if it has lost this much speed since the last frame."""

# Shares of the red line's revs.
_HIGHEST_REVS = 1.05
_UPSHIFT_REVS = 0.93
_GRID_REVS = 0.6

# Shares that are left of an engine's gain or clarity.
_GAIN_AT_NO_REVS = 0.5
_GAIN_AT_NO_LOAD = 0.7
_CLARITY_AT_NO_REVS = 0.35
_CLARITY_FAR_AWAY = 0.35


class Revs:
    def __init__(self, aims: np.ndarray) -> None:
        self._aims = aims  # the desk's `EngineAim` for each slot
        self._slots: dict[int, int] = {}  # by the index of the car

    def update(
        self,
        cars: list[HeardCar],
        previous: dict[int, HeardCar],
        places: dict[int, HeardPlace],
        models: Sequence[CarModel],
        race_time_s: float,
    ) -> None:
        """`places` holds the cars to be heard, and `previous` those of the last frame, by their indices."""
        self._assign_slots(places)
        for index, place in places.items():
            car = cars[index]
            rpm, load = _effort(index, car, previous.get(index, car), models[index], race_time_s)
            self._aim(index, models[index], rpm, min(max(load, 0.0), 1.0), place)

    def _assign_slots(self, places: dict[int, HeardPlace]) -> None:
        """A car keeps its slot while it is heard. A slot that is still fading out is the last to be used again."""
        free = [slot for slot in range(ENGINE_SLOTS) if slot not in self._slots.values()]
        for index, slot in self._slots.items():
            if index not in places:
                self._aims[slot].left = 0.0
                self._aims[slot].right = 0.0
                free.append(slot)
        self._slots = {index: self._slots[index] if index in self._slots else free.pop(0) for index in places}

    def _aim(self, index: int, model: CarModel, rpm: float, load: float, place: HeardPlace) -> None:
        body = model.spec.body
        (idle_rpm, _), *_, (redline_rpm, _) = model.spec.engine.torque_curve
        rpm = min(max(rpm, idle_rpm), _HIGHEST_REVS * redline_rpm)
        revs = rpm / redline_rpm
        gain = ENGINE_GAIN * ENGINE_KINDS[body].gain
        gain *= _rising(_GAIN_AT_NO_REVS, revs)
        gain *= _rising(_GAIN_AT_NO_LOAD, load)
        detuning = _DETUNING * (index * 3 % 7 - 3)  # scatters neighbours on the grid from -3 to 3
        kind = list(ENGINE_KINDS).index(body)
        rpm = rpm * place.doppler * (1 + detuning)
        clarity = _rising(_CLARITY_AT_NO_REVS, revs) * _rising(_CLARITY_FAR_AWAY, place.nearness)
        # The whole `EngineAim` at once, since outside a kernel each of a record's attributes is slow to set.
        self._aims[self._slots[index]] = kind, rpm, load, clarity, place.left * gain, place.right * gain


def _rising(least: float, share: float) -> float:
    """From `least` to 1, as `share` goes from 0 to 1."""
    return least + (1 - least) * share


def _effort(index: int, car: HeardCar, previous: HeardCar, model: CarModel, race_time_s: float) -> tuple[float, float]:
    """A car's revs and its engine's load. They are made up for a car that the physics has not yet stepped."""
    if car.rpm:
        drive_n = -car.drive_n if car.reversing else car.drive_n
        return car.rpm, drive_n / max(car.pull_n, 1.0)
    if not car.speed_ms:
        (idle_rpm, _), *_, (redline_rpm, _) = model.spec.engine.torque_curve
        load = _grid_load(index, race_time_s)
        return idle_rpm + load * (_GRID_REVS * redline_rpm - idle_rpm), load
    # A car that starts rolling takes the lowest gear that has revs to spare.
    gearbox = model.packed[0]["gearbox"]
    redline_rpm = float(gearbox["redline_rpm"])
    by_gear = gearbox["turns_per_m"][: gearbox["top_gear"] + 1] * car.speed_ms * RPM_PER_RAD_S
    rpm = next((rpm for rpm in by_gear.tolist() if rpm < _UPSHIFT_REVS * redline_rpm), redline_rpm)
    coasting = car.speed_ms < previous.speed_ms - _COASTING_DROP_MS
    return rpm, 0.0 if coasting else 1.0


def _grid_load(index: int, race_time_s: float) -> float:
    """During the countdown each car blips its throttle in a rhythm of its own, harder as the start nears."""
    if not -COUNTDOWN_S <= race_time_s <= 0:
        return 0.0
    progress = 1 + race_time_s / COUNTDOWN_S
    blip = math.sin((9 + index % 5) * 2 * progress + 2 * index)
    return progress * (0.7 + 0.3 * blip)
