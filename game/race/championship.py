"""A championship: the same field over several tracks, for points."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from game.race.race import RaceState
from game.race.recording import Livery
from game.race.setup import RaceSetup
from game.storage.preferences import Difficulty, Laps
from physics.specs import load_car
from tracks.track import GRID_SLOTS, load_track

FORMAT = 1
POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 3, 2, 1, 0)
CUP_ROUNDS, MOST_ROUNDS = 4, 8


class Placing(Struct, frozen=True):
    """Who took a place in a round."""

    name: Annotated[str, Meta(max_length=100)]
    livery: Livery
    is_player: bool = False


class Standing(NamedTuple):
    driver: Placing
    places: list[int | None]  # in each round so far, from 1
    points: int


class Championship(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: Annotated[str, Meta(max_length=100)]
    tracks: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MOST_ROUNDS)]
    car: str
    laps: Laps
    difficulty: Difficulty
    damage: bool
    seed: Annotated[int, Meta(ge=0)]
    results: tuple[Annotated[tuple[Placing, ...], Meta(min_length=1, max_length=GRID_SLOTS)], ...] = ()

    def __post_init__(self) -> None:
        if len(self.results) > len(self.tracks):
            raise ValueError("there are more results than tracks")

    @property
    def over(self) -> bool:
        return len(self.results) == len(self.tracks)

    def next_race(self) -> RaceSetup:
        """The player starts the first round last, and later ones in the reverse of the standings."""
        place = next((place for place, row in enumerate(self.standings()) if row.driver.is_player), 0)
        track = load_track(self.tracks[len(self.results)])
        model = load_car(self.car)
        grid = max(GRID_SLOTS - place, 1)
        return RaceSetup(
            track, model, self.laps, difficulty=self.difficulty, seed=self.seed, damage=self.damage, grid=grid
        )

    def after(self, race: RaceState) -> "Championship":
        """With the next round decided by a race as it stands."""
        entrants = [score.entrant for score in race.standings()]
        order = tuple(Placing(entrant.name, entrant.livery, entrant.is_player) for entrant in entrants)
        return replace(self, results=(*self.results, order))

    def standings(self) -> list[Standing]:
        """By points; a tie goes to the better results, the best first, and then to the latest round."""
        rounds = [{driver.name: place for place, driver in enumerate(order, 1)} for order in self.results]
        latest_first = {driver.name: driver for order in reversed(self.results) for driver in order}
        rows = []
        for name, driver in latest_first.items():
            places = [found.get(name) for found in rounds]
            rows.append(Standing(driver, places, sum(POINTS[place - 1] for place in places if place)))
        return sorted(rows, key=lambda row: (-row.points, sorted(filter(None, row.places))))


def cups(track_ids: list[str]) -> dict[str, tuple[str, ...]]:
    """The tracks four at a time, and a tour of the first eight."""
    groups = [tuple(track_ids[first : first + CUP_ROUNDS]) for first in range(0, len(track_ids), CUP_ROUNDS)]
    named = {f"Cup {number}": group for number, group in enumerate(groups, 1)}
    if len(groups) > 1:
        named["Grand tour"] = tuple(track_ids[:MOST_ROUNDS])
    return named
