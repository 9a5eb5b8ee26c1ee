"""The rain of a race: when it falls, how wet it leaves the road, and what the forecast says."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta, Struct, structs

from physics.course import Weather

FORECAST_ERROR = 0.35
"""The forecast may be out by this share of the time that is left until a change."""
LIGHT_RAIN = 0.55
"""Rain is called light below this strength."""

_ALWAYS_S = 1e7
_SOAKING_S = 14.0  # the time constant with which rain wets the road
_DRYING_S = 80.0  # a soaked road dries in this time, and sooner where cars drive
_FADING_S = 6.0  # rain takes this long to reach its strength, and to end

Time = Annotated[float, Meta(ge=-_ALWAYS_S, le=_ALWAYS_S)]
Error = Annotated[float, Meta(ge=-1, le=1)]


class Shower(Struct, frozen=True):
    """One spell of rain. Its times are on the race's clock."""

    begins_s: Time = -_ALWAYS_S
    ends_s: Time = _ALWAYS_S
    strength: Annotated[float, Meta(ge=0, le=1)] = 1.0
    begin_error: Error = 0.0  # how wrong the forecast is about each time, as a share of `FORECAST_ERROR`
    end_error: Error = 0.0


class Change(NamedTuple):
    in_s: float
    to_rain: bool


@dataclass(frozen=True)
class Sky:
    """The weather of one race. `rain` and `wetness` take a time or an array of times."""

    shower: Shower

    @classmethod
    def draw(cls, weather: Weather, seed: int, race_s: float) -> "Sky":
        """Draw the weather of a wet or a changing race that lasts about `race_s`.

        In changing weather the rain arrives and stays, or is there at the start and ends, or comes and goes.
        """
        if weather != "changing":
            return cls(Shower())
        rng = np.random.default_rng([seed, 1])
        first_s, lasts_s = (race_s * rng.uniform((0.12, 0.15), (0.6, 0.4))).tolist()
        times_s = ((first_s, _ALWAYS_S), (-_ALWAYS_S, 0.8 * first_s), (0.7 * first_s, 0.7 * first_s + lasts_s))
        begins_s, ends_s = times_s[rng.choice(len(times_s), p=(0.4, 0.25, 0.35))]
        strength = min(rng.uniform(0.4, 1.3), 1.0)
        return cls(Shower(begins_s, ends_s, strength, *rng.uniform(-1, 1, 2).tolist()))

    def rain(self, time_s: Any) -> Any:
        """How hard it is raining, from 0 to 1."""
        shower = self.shower
        within_s = np.minimum(time_s - shower.begins_s, shower.ends_s - time_s)
        return shower.strength * np.clip(within_s / _FADING_S, 0, 1)

    def wetness(self, time_s: Any) -> Any:
        """How much water is on the road, as a share of what steady, heavy rain leaves."""
        shower = self.shower
        rained_s = np.clip(time_s, shower.begins_s, shower.ends_s) - shower.begins_s
        dried = np.maximum(time_s - shower.ends_s, 0) / _DRYING_S
        return np.maximum(-shower.strength * np.expm1(-rained_s / _SOAKING_S) - dried, 0)

    def forecast(self, now_s: float) -> "Sky":
        """The sky as it is foreseen now, by the player and the rivals alike. It is exact about the past."""
        shower = self.shower

        def foreseen_s(time_s: float, error: float) -> float:
            return time_s + FORECAST_ERROR * error * (time_s - now_s) if now_s < time_s < _ALWAYS_S else time_s

        begins_s = foreseen_s(shower.begins_s, shower.begin_error)
        ends_s = max(foreseen_s(shower.ends_s, shower.end_error), begins_s + _FADING_S)
        return Sky(structs.replace(shower, begins_s=begins_s, ends_s=ends_s, begin_error=0.0, end_error=0.0))

    def next_change(self, now_s: float) -> Change | None:
        for time_s, to_rain in ((self.shower.begins_s, True), (self.shower.ends_s, False)):
            if now_s < time_s < _ALWAYS_S:
                return Change(time_s - now_s, to_rain)
        return None
