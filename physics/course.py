"""A track with the car that drives it and the conditions that it drives in."""

from dataclasses import asdict, dataclass, replace

from assets.files import fingerprint
from physics.specs import CarModel
from tracks.track import Track


@dataclass(frozen=True)
class Conditions:
    """The state of the road, which is the same for every car on it."""

    dusty: bool = True  # patches of dust take some grip; each race or trial draws them from its own seed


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

    def fingerprint(self, *extras: object) -> str:
        """Only conditions that differ from the usual ones count, so a new kind changes no stored fingerprint."""
        unusual = [(name, value) for name, value in asdict(self.conditions).items() if value != getattr(USUAL, name)]
        return fingerprint(self.track.fingerprint, self.model.fingerprint, *extras, *unusual)
