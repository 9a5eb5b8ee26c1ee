"""A field of cars as its listeners hear it: which are near, their engines and tyres, and what befalls them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from game.audio.bank import stereo
from game.audio.desk import ENGINE_SLOTS
from game.audio.effects import BRUSH, KERB, ROAR, SCRAPE, SQUEAL, STONES
from game.audio.engines import CHARACTERS
from game.race.race import COUNTDOWN_S
from physics.engine import RPM_PER_RAD_S
from physics.specs import CarModel
from tracks.surfaces import Surface

EARSHOT_M, HALF_GAIN_M = 110.0, 13.0
RIVAL_GAIN, ENGINE_GAIN = 0.52, 0.45
SPLIT_PAN = 0.5
SOUND_MS = 343.0
SKID_FROM_MS, SKID_FULL_MS = 1.8, 7.0
BUMP_MS, CRASH_MS = 0.7, 4.0
SHORTEST_FLIGHT_S = 0.1
LONGEST_GAP_S = 0.3
"""A longer jump of a car's clock is a seek or a new race, and makes no sound."""

# For each surface, the loops that a wheel feeds: (loop, level when rolling fast, level when sliding).
_TYRES = {
    Surface.TARMAC: ((SQUEAL, 0.0, 0.13),),
    Surface.DUSTY_TARMAC: ((SQUEAL, 0.0, 0.09), (BRUSH, 0.01, 0.05)),
    Surface.KERB: ((SQUEAL, 0.0, 0.1), (KERB, 0.17, 0.0)),
    Surface.DIRT: ((STONES, 0.035, 0.07), (BRUSH, 0.02, 0.06)),
    Surface.GRAVEL: ((STONES, 0.07, 0.09),),
    Surface.ROCK: ((STONES, 0.03, 0.05), (KERB, 0.05, 0.0), (SQUEAL, 0.0, 0.04)),
    Surface.SAND: ((BRUSH, 0.06, 0.08),),
    Surface.GRASS: ((BRUSH, 0.045, 0.05), (ROAR, 0.06, 0.0)),
}


class Car(NamedTuple):
    """The fields of `physics.state.CAR` that make a sound."""

    active: bool
    x: float
    y: float
    vx: float
    vy: float
    vz: float
    speed_ms: float
    rpm: float
    gear: int
    drive_n: float
    pull_n: float
    reversing: bool
    support_n: float
    impact_ms: float
    since_impact_s: float
    time_s: float


class Place(NamedTuple):
    left: float
    right: float
    nearness: float  # 1 at the listener, 0 out of earshot
    doppler: float


class Event(NamedTuple):
    effect: str
    strength: float
    place: Place


def _completed(car: Car, throttle: float, time_s: float) -> Car:
    """A car on the grid or in a replay, with what the physics would have filled in. Its clock starts at the green."""
    since_impact_s = 0.0 if car.impact_ms else math.inf
    return car._replace(drive_n=throttle, pull_n=1.0, reversing=False, since_impact_s=since_impact_s, time_s=time_s)


class Field:
    def __init__(self) -> None:
        self.engines = [(0, 0.0, 0.0, 0.0, 0.0, 0.0)] * ENGINE_SLOTS
        """A `desk.ENGINE_AIM` for each slot."""
        self.tyres = np.zeros((6, 2))
        """The gain of each loop in each ear."""
        self.tyre_rates = [1.0] * 6
        self._ears: list[Car] = []
        self._before: dict[int, Car] = {}
        self._slots: dict[int, int] = {}
        self._grounded_s: dict[int, float] = {}
        self._last_hit: dict[int, tuple[float, float]] = {}

    def listen(self, cars: np.ndarray, model: CarModel, listeners: Sequence[int], time_s: float | None) -> list[Event]:
        """Take in a frame, at a time on the race's clock."""
        field = [Car(*values) for values in zip(*(cars[name].tolist() for name in Car._fields), strict=True)]
        for i, throttle in enumerate(cars["controls"]["throttle"].tolist()):
            if not field[i].pull_n:
                field[i] = _completed(field[i], throttle, max(time_s or 0.0, 0.0))
        revving = 1 + time_s / COUNTDOWN_S if time_s is not None and -COUNTDOWN_S <= time_s <= 0 else 0.0
        self._ears = [field[i] for i in listeners]
        own = {i % len(field): seat for seat, i in enumerate(listeners)}
        places = {
            i: Place(*self._gains(own[i], 0.0, 1.0), 1.0, 1.0) if i in own else self.place(*car[1:5], RIVAL_GAIN)
            for i, car in enumerate(field)
            if car.active and math.isfinite(sum(car[1:-2]))
        }
        near = sorted((i for i in places if places[i].nearness), key=lambda i: -places[i].nearness)
        self._run_engines(field, {i: places[i] for i in near[: ENGINE_SLOTS - 2]}, model, revving)
        self._roll_tyres(cars, field, {i: places[i] for i in self._slots})
        events = [Event(*event, places[i]) for i in near for event in self._events(i, field[i], model, i in own)]
        self._before = {i: field[i] for i in near}
        return events

    def place(self, x: float, y: float, vx: float = 0.0, vy: float = 0.0, gain: float = 1.0) -> Place:
        """A point as the nearest listener hears it. The camera is north-up, so east is to the right."""
        if not self._ears:
            return Place(*stereo(0.0), 1.0, 1.0)
        distance, seat = min((math.hypot(x - ear.x, y - ear.y), seat) for seat, ear in enumerate(self._ears))
        if not distance < EARSHOT_M:
            return Place(0.0, 0.0, 0.0, 1.0)
        ear = self._ears[seat]
        nearness = (1 - distance / EARSHOT_M) / (1 + distance / HALF_GAIN_M)
        parting_ms = ((x - ear.x) * (vx - ear.vx) + (y - ear.y) * (vy - ear.vy)) / (distance + 1)
        doppler = SOUND_MS / (SOUND_MS + max(-100.0, min(100.0, parting_ms)))
        return Place(*self._gains(seat, 0.95 * (x - ear.x) / (distance + 3), gain * nearness), nearness, doppler)

    def _gains(self, seat: int, pan: float, gain: float) -> tuple[float, float]:
        if len(self._ears) > 1:
            pan, gain = (SPLIT_PAN if seat else -SPLIT_PAN) + pan * (1 - SPLIT_PAN), gain * 0.75
        left, right = stereo(pan)
        return left * gain, right * gain

    def _run_engines(self, field: list[Car], places: dict[int, Place], model: CarModel, revving: float) -> None:
        """A car keeps its slot while it is heard. Two are spare, so that one can fade out as another comes in."""
        free = [slot for slot in range(ENGINE_SLOTS) if slot not in self._slots.values()]
        leaving = [slot for i, slot in self._slots.items() if i not in places]
        for slot in leaving:
            self.engines[slot] = (*self.engines[slot][:4], 0.0, 0.0)
        free += leaving
        self._slots = {i: self._slots[i] if i in self._slots else free.pop(0) for i in places}
        gearbox, body = model.packed[0]["gearbox"], model.spec.body
        idle, redline = float(gearbox["idle_rpm"]), float(gearbox["redline_rpm"])
        for i, place in places.items():
            car = field[i]
            if car.rpm:
                rpm, load = car.rpm, (-car.drive_n if car.reversing else car.drive_n) / max(car.pull_n, 1.0)
            elif car.speed_ms:  # no revs were kept: the lowest gear that has revs to spare
                geared = gearbox["turns_per_m"][: gearbox["top_gear"] + 1] * car.speed_ms * RPM_PER_RAD_S
                rpm = next((rpm for rpm in geared.tolist() if rpm < 0.93 * redline), redline)
                load = float(car.speed_ms >= self._before.get(i, car).speed_ms - 0.02)
            else:
                load = revving * (0.7 + 0.3 * math.sin((9 + i % 5) * 2 * revving + 2 * i))
                rpm = idle + load * (0.6 * redline - idle)
            rpm, load = min(max(rpm, idle), 1.05 * redline), min(max(load, 0.0), 1.0)
            gain = ENGINE_GAIN * CHARACTERS[body].gain * (0.5 + 0.5 * rpm / redline) * (0.7 + 0.3 * load)
            clarity = (0.35 + 0.65 * rpm / redline) * (0.35 + 0.65 * place.nearness)
            # No two engines are quite in tune, or a pack would sound like one car.
            pitch = rpm * place.doppler * (1 + 0.004 * (i * 3 % 7 - 3))
            aim = list(CHARACTERS).index(body), pitch, load, clarity, place.left * gain, place.right * gain
            self.engines[self._slots[i]] = aim

    def _roll_tyres(self, cars: np.ndarray, field: list[Car], places: dict[int, Place]) -> None:
        """All cars share one set of loops, whose powers add. The loudest car sets each one's pitch."""
        wheels, power, loudest = cars["wheels"], [[0.0, 0.0] for _ in range(6)], [0.0] * 6
        skids, surfaces, loads = (wheels[name].tolist() for name in ("skid_ms", "surface", "load_n"))
        for i, place in places.items():
            car, levels, hardest = field[i], [0.0] * 6, 0.0
            pace = min(abs(car.speed_ms) / 30, 2.0)
            for skid_ms, surface, load_n in zip(skids[i], surfaces[i], loads[i], strict=True):
                if load_n > 0 or not car.rpm:
                    slide = min(1.0, max(0.0, (skid_ms - SKID_FROM_MS) / (SKID_FULL_MS - SKID_FROM_MS)))
                    hardest = max(hardest, slide)
                    for loop, rolling, sliding in _TYRES.get(surface, ()):
                        levels[loop] += (rolling * min(pace, 1.0) ** 0.7 + sliding * slide) ** 2 / 4
            levels[ROAR] += (0.022 * pace) ** 2
            if car.since_impact_s < 0.05:
                levels[SCRAPE] = (0.11 * min(2 * pace, 1.0)) ** 2
            for loop, level in enumerate(levels):
                power[loop][0] += level * place.left**2
                power[loop][1] += level * place.right**2
                if level * place.nearness**2 > loudest[loop]:
                    loudest[loop] = level * place.nearness**2
                    rate = {SQUEAL: 1.08 - 0.2 * hardest, KERB: 0.35 + pace}.get(loop, 0.7 + 0.35 * pace)
                    self.tyre_rates[loop] = rate * place.doppler
        self.tyres = np.sqrt(power)

    def _events(self, i: int, car: Car, model: CarModel, own: bool) -> Iterator[tuple[str, float]]:
        """Found by comparing with the last frame, since a frame holds several steps."""
        before = self._before.get(i, car)
        elapsed_s, grounded_s = car.time_s - before.time_s, self._grounded_s.get(i, car.time_s)
        usual = 0 <= elapsed_s < LONGEST_GAP_S and i in self._before
        if car.support_n > 0 or not usual:
            self._grounded_s[i] = car.time_s
        if not usual or not elapsed_s:
            return
        if car.since_impact_s < elapsed_s - 1e-6:
            jolt_ms = max(car.impact_ms, math.hypot(car.vx - before.vx, car.vy - before.vy) - 10 * elapsed_s)
            last_s, last_ms = self._last_hit.get(i, (-1.0, 0.0))
            if jolt_ms > BUMP_MS and (not 0 <= car.time_s - last_s < 0.25 or jolt_ms > 2 * last_ms):
                self._last_hit[i] = car.time_s, jolt_ms
                yield ("crash", min(0.45 + jolt_ms / 22, 1.0)) if jolt_ms > CRASH_MS else ("bump", 0.3 + jolt_ms / 6)
        if car.support_n > 0 and before.time_s - grounded_s > SHORTEST_FLIGHT_S:
            yield "landing", min(0.4 + abs(before.vz) / 8, 1.0)
        if car.gear != before.gear and car.speed_ms > 1:
            if own:
                yield "shift", 1.0
            if car.gear > before.gear:
                yield CHARACTERS[model.spec.body].on_shift, 1.0
