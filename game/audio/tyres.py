"""How loud, and how high, the loops of tyres, wind, rain and scraping should be. All cars share one set of loops."""

from typing import NamedTuple

import numpy as np

from game.audio.cars import HeardCar
from game.audio.desk import LEFT, RIGHT
from game.audio.effects import Loop
from game.audio.listeners import HeardPlace
from tracks.surfaces import Surface

SKID_FROM_MS = 1.8
SKID_FULL_MS = 7.0
"""A tyre begins to sound when it slides at the first speed, and is loudest from the second."""
FAST_MS = 30
"""A car's *pace* is its speed as a multiple of this."""
_HIGHEST_PACE = 2.0
_ROLLING_EXPONENT = 0.7  # of pace
_WIND_LEVEL = 0.022  # at a pace of 1
_RAIN_LEVEL = 0.03
_SPRAY_LEVEL = 0.085  # in a puddle
_SILENT_SLIDE_WATER = 0.6
_SCRAPE_LEVEL = 0.11
_FULL_SCRAPE_PACE = 0.5
_SCRAPE_S = 0.05  # after the last contact
_LOOPS = len(Loop)


class _Feed(NamedTuple):
    """What a car with all its wheels on one surface gives to a loop."""

    loop: Loop
    rolling: float = 0.0  # the level when rolling fast
    sliding: float = 0.0  # the level that a full slide adds


_FEEDS = {
    Surface.TARMAC: [_Feed(Loop.SQUEAL, sliding=0.13)],
    Surface.DUSTY_TARMAC: [_Feed(Loop.SQUEAL, sliding=0.09), _Feed(Loop.BRUSH, 0.01, 0.05)],
    Surface.KERB: [_Feed(Loop.SQUEAL, sliding=0.1), _Feed(Loop.KERB, rolling=0.17)],
    Surface.DIRT: [_Feed(Loop.STONES, 0.035, 0.07), _Feed(Loop.BRUSH, 0.02, 0.06)],
    Surface.GRAVEL: [_Feed(Loop.STONES, 0.07, 0.09)],
    Surface.ROCK: [_Feed(Loop.STONES, 0.03, 0.05), _Feed(Loop.KERB, rolling=0.05), _Feed(Loop.SQUEAL, sliding=0.04)],
    Surface.SAND: [_Feed(Loop.BRUSH, 0.06, 0.08)],
    Surface.GRASS: [_Feed(Loop.BRUSH, 0.045, 0.05), _Feed(Loop.ROAR, rolling=0.06)],
    Surface.SNOW: [_Feed(Loop.BRUSH, 0.04, 0.09), _Feed(Loop.STONES, 0.012, 0.02)],
    Surface.DEEP_SNOW: [_Feed(Loop.BRUSH, 0.07, 0.08)],
    Surface.ICE: [_Feed(Loop.BRUSH, 0.012, 0.04), _Feed(Loop.ROAR, rolling=0.04)],
}


class _Contact(NamedTuple):
    """A wheel on the ground."""

    surface: Surface
    slide: float  # from 0 to 1


def aim_loops(
    voices: np.ndarray, cars: list[HeardCar], wheels: np.ndarray, places: dict[int, HeardPlace], rain: float
) -> None:
    """Set the aims of `voices`, which is [loop, ear]. `places` holds the cars to be heard, by index.

    The cars' powers add, and the loudest car sets each loop's pitch.
    """
    left_powers = [0.0] * _LOOPS
    right_powers = [0.0] * _LOOPS
    loudest = [0.0] * _LOOPS
    rates = voices["aim_rate"][:, LEFT].tolist()
    skids_ms, surfaces, loads_n = (wheels[name].tolist() for name in ("skid_ms", "surface", "load_n"))
    for index, place in places.items():
        car = cars[index]
        pace = min(abs(car.speed_ms) / FAST_MS, _HIGHEST_PACE)
        contacts = _contacts(car, skids_ms[index], surfaces[index], loads_n[index])
        for loop, power in enumerate(_powers(car, pace, contacts)):
            left_powers[loop] += power * place.left**2
            right_powers[loop] += power * place.right**2
            heard_power = power * place.nearness**2
            if heard_power > loudest[loop]:
                loudest[loop] = heard_power
                rates[loop] = _rate(loop, pace, contacts) * place.doppler
    left_powers[Loop.RAIN] = right_powers[Loop.RAIN] = _RAIN_LEVEL**2 * rain
    voices["aim_left"][:, LEFT] = np.sqrt(left_powers)
    voices["aim_right"][:, RIGHT] = np.sqrt(right_powers)
    voices["aim_rate"] = np.array(rates)[:, None]


def _contacts(car: HeardCar, skids_ms: list[float], surfaces: list[Surface], loads_n: list[float]) -> list[_Contact]:
    """A car with no revs was posed without its wheels' loads, so all of its wheels count."""
    contacts = []
    for skid_ms, surface, load_n in zip(skids_ms, surfaces, loads_n, strict=True):
        if load_n > 0 or not car.rpm:
            slide = (skid_ms - SKID_FROM_MS) / (SKID_FULL_MS - SKID_FROM_MS)
            contacts.append(_Contact(surface, min(1.0, max(0.0, slide))))
    return contacts


def _powers(car: HeardCar, pace: float, contacts: list[_Contact]) -> list[float]:
    """What one car gives to each loop, as the square of a level."""
    powers = [0.0] * _LOOPS
    roll = min(pace, 1.0) ** _ROLLING_EXPONENT
    for surface, slide in contacts:
        for loop, rolling, sliding in _FEEDS.get(surface, ()):
            powers[loop] += (rolling * roll + sliding * slide) ** 2 / 4  # one wheel of four
    powers[Loop.ROAR] += (_WIND_LEVEL * pace) ** 2
    if car.water:
        powers[Loop.SQUEAL] *= max(1 - car.water / _SILENT_SLIDE_WATER, 0) ** 2
        powers[Loop.SPRAY] = (_SPRAY_LEVEL * car.water**1.5 * roll) ** 2 * len(contacts) / 4
    if car.since_impact_s < _SCRAPE_S:
        powers[Loop.SCRAPE] = (_SCRAPE_LEVEL * min(pace / _FULL_SCRAPE_PACE, 1.0)) ** 2
    return powers


def _rate(loop: int, pace: float, contacts: list[_Contact]) -> float:
    """A squeal drops as the slide deepens. All else rises with speed, and a kerb's ridges the most."""
    if loop == Loop.SQUEAL:
        return 1.08 - 0.2 * max(contact.slide for contact in contacts)
    if loop == Loop.KERB:
        return 0.35 + pace
    return 0.7 + 0.35 * pace
