"""A track with the car that drives it and the conditions that it drives in."""

from dataclasses import asdict, dataclass, replace
from typing import Literal, get_args

from assets.files import fingerprint
from physics.specs import CarModel
from physics.state import Compound
from tracks.track import Track

Weather = Literal["dry", "wet", "changing"]
WEATHERS: tuple[Weather, ...] = get_args(Weather)
SteadyWeather = Literal["dry", "wet"]
"""The weather of a trial. Only a race's can change."""
STEADY_WEATHERS: tuple[SteadyWeather, ...] = get_args(SteadyWeather)


@dataclass(frozen=True)
class Conditions:
    """What is the same for every car on the road."""

    dusty: bool = True  # patches of dust take some grip; each race or trial draws them from its own seed
    weather: Weather = "dry"
    tyres: Compound = "standard"  # in a race, each entrant has its own


def usual_tyres(weather: Weather) -> Compound:
    return "wet" if weather == "wet" else "standard"


def unusual_terms(weather: Weather, tyres: Compound) -> list[str]:
    """Words such as "wet" and "soft tyres". The usual weather and the usual tyres are not mentioned."""
    return [weather] * (weather != "dry") + [f"{tyres} tyres"] * (tyres != usual_tyres(weather))


USUAL = Conditions()
SWEPT = Conditions(dusty=False)


@dataclass(frozen=True)
class Course:
    """All that a genome is bred for and timed on."""

    track: Track
    model: CarModel
    conditions: Conditions = USUAL

    @property
    def swept(self) -> "Course":
        """The same course without dust, where baselines are found and lines are recorded."""
        return replace(self, conditions=replace(self.conditions, dusty=False))

    def under(self, weather: SteadyWeather, tyres: Compound | None = None) -> "Course":
        """The same course in some weather, on the usual tyres for that weather unless others are given."""
        conditions = replace(self.conditions, weather=weather, tyres=tyres or usual_tyres(weather))
        return replace(self, conditions=conditions)

    def fingerprint(self, *extras: object, layout: str = "") -> str:
        """A digest of the course. Only unusual conditions count, so a new kind of condition changes no digest.

        `layout` stands in for the track's own fingerprint.
        """
        unusual = [(name, value) for name, value in asdict(self.conditions).items() if value != getattr(USUAL, name)]
        return fingerprint(layout or self.track.fingerprint, self.model.fingerprint, *extras, *unusual)
