"""A race's weather, light and stops, and how the menus word them."""

from typing import NamedTuple

from game.race.plan import Light
from physics.course import Weather
from physics.road.sky import LIGHT_RAIN, Sky

_RACE_S = 1000.0
_PARTS_OF_A_RACE = (
    (0.2, "soon after the start"),
    (0.4, "about a third of the way through"),
    (0.6, "about halfway"),
    (0.8, "about two thirds of the way through"),
    (1.0, "near the end"),
)


class Day(NamedTuple):
    weather: Weather = "dry"
    light: Light = "day"
    stops: bool = False

    def __str__(self) -> str:
        """Names whatever differs from a dry day without stops."""
        weather = {"dry": "", "wet": "Wet", "changing": "Changing weather"}[self.weather]
        stops = "Pit stops" if self.stops else ""
        light = "" if self.light == "day" else self.light.capitalize()
        return " · ".join(filter(None, [weather, stops, light]))


PLAIN_DAY = Day()


def outlook(seed: int) -> str:
    """The forecast on the grid of a race in changing weather, whatever its length."""
    shower = Sky.draw("changing", seed, _RACE_S).forecast(0.0).shower
    rain = "light rain" if shower.strength < LIGHT_RAIN else "rain"
    begins, ends = _part_of_race(shower.begins_s), _part_of_race(shower.ends_s)
    if shower.begins_s < 0:
        return f"Forecast: {rain} at first, clearing {ends}."
    if not ends:
        return f"Forecast: dry at first, then {rain} from {begins}."
    if begins == ends:
        return f"Forecast: a short spell of {rain} {begins}."
    return f"Forecast: {rain} from {begins} until {ends}."


def _part_of_race(time_s: float) -> str:
    """The words for when in a race a time falls. Empty for a time after the flag."""
    return next((words for share, words in _PARTS_OF_A_RACE if time_s < share * _RACE_S), "")
