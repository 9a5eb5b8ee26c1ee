"""The cups of a career, in the order in which they are unlocked."""

from typing import NamedTuple

from game.career.stars import RESULT_STARS
from game.race.day import PLAIN_DAY, Day
from physics.course import Course
from physics.specs import CarModel, load_car
from tracks.track import Track, load_track

STARS_TO_CLEAR = 3
"""Stars needed in a cup to unlock the next."""
FEWEST_LAPS, MOST_LAPS = 1, 7


class Cup(NamedTuple):
    id: str
    name: str
    about: str
    car: str
    rounds: tuple[str, ...]  # each round's track; a season revisits some, so that rivals race what they learned
    level: float  # the lap of the middle of a fresh field, as a multiple of the champion's
    race_m: float  # about how long each race is
    challenges: tuple[str, ...]  # ids in `game.career.stars.STARS`
    damage: bool = False
    return_visit: Day = PLAIN_DAY  # the conditions of a second visit to a track; pit stops double its laps

    @property
    def number(self) -> int:
        """The cup's place in `CUPS`, from 0."""
        return [cup.id for cup in CUPS].index(self.id)

    @property
    def tracks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.rounds))

    @property
    def courses(self) -> list[Course]:
        """A course for each of the cup's tracks."""
        return [Course(load_track(track_id), self.model) for track_id in self.tracks]

    @property
    def stars(self) -> tuple[str, ...]:
        return *RESULT_STARS, *self.challenges

    @property
    def model(self) -> CarModel:
        return load_car(self.car)

    def track(self, round_index: int) -> Track:
        return load_track(self.rounds[round_index])

    def course(self, round_index: int) -> Course:
        return Course(self.track(round_index), self.model)

    def is_return(self, round_index: int) -> bool:
        return self.rounds[round_index] in self.rounds[:round_index]

    def day(self, round_index: int) -> Day:
        return self.return_visit if self.is_return(round_index) else PLAIN_DAY

    def laps(self, round_index: int) -> int:
        laps = min(max(round(self.race_m / self.track(round_index).length_m), FEWEST_LAPS), MOST_LAPS)
        return 2 * laps if self.day(round_index).stops else laps


# fmt: off
CUPS = [
    Cup("seedling", "Seedling Cup", "Wide tarmac, a mild car and rivals that take their time.",
        "road", ("crossover", "grandprix", "clover", "crossover"), 1.50, 3500, ("clean", "mate", "climb")),
    Cup("mudskipper", "Mudskipper Trophy", "Trucks on dirt. Keep it straight over the jumps.",
        "truck", ("dirt", "bigair") * 2, 1.46, 3500, ("climb", "mate", "nemesis")),
    Cup("sidewinder", "Sidewinder Cup", "Too much power for sand, rock and dust.",
        "muscle", ("speedway", "canyon", "quarry") * 2, 1.36, 3300, ("clean", "pole", "nemesis")),
    Cup("wolverine", "Wolverine Rally", "Gravel, jumps and ice, with all four wheels driven.",
        "rally", ("rallycross", "timberline", "frostlake") * 2, 1.26, 4000, ("mate", "fastest", "nemesis"),
        return_visit=Day("wet", "dusk")),
    Cup("peregrine", "Peregrine Masters", "Narrow roads and close walls. Crashes now do damage.",
        "sports", ("foothills", "harbour", "riviera") * 2, 1.17, 4200, ("pole", "one-two", "nemesis"), damage=True,
        return_visit=Day("dry", "night", stops=True)),
    Cup("apex", "Apex Crown", "The fastest car, against rivals that have little left to learn.",
        "formula", ("grandprix", "thunderbowl", "airfield") * 2, 1.10, 7000, ("win", "fastest", "one-two"), damage=True,
        return_visit=Day("changing", "dusk", stops=True)),
]
# fmt: on


def cup_called(cup_id: str) -> Cup:
    for cup in CUPS:
        if cup.id == cup_id:
            return cup
    raise ValueError(f"there is no cup called {cup_id!r}")
