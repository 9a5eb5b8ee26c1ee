"""A championship: the same field over several tracks, for points."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from ai.library import Driver, suited_cars
from game.race.field import MAX_RIVALS, PLAYER_NAMES
from game.race.race import Race, RaceState
from game.race.recording import Livery
from game.race.setup import RaceSetup
from game.storage.database import database
from game.storage.names import distinct, name_of
from game.storage.preferences import Difficulty, Laps
from physics.specs import CarModel, load_car
from tracks.track import GRID_SLOTS, load_track

FORMAT = 2
POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 3, 2, 1, 0)
CUP_ROUNDS, MOST_ROUNDS = 4, 8


class Placing(Struct, frozen=True):
    """Who took a place in a round."""

    name: Annotated[str, Meta(max_length=100)]
    livery: Livery
    is_player: bool = False
    is_guest: bool = False
    car: Annotated[str, Meta(max_length=300)] = ""  # its id; format 1 had one car for all


class Standing(NamedTuple):
    driver: Placing
    places: list[int | None]  # in each round so far, from 1
    points: int


class Championship(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: Annotated[str, Meta(max_length=100)]
    tracks: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MOST_ROUNDS)]
    car: str  # the player's
    laps: Laps
    difficulty: Difficulty
    damage: bool
    seed: Annotated[int, Meta(ge=0)]
    cars: tuple[str, ...] = ()  # the field's, if they are not the player's
    guests: Annotated[tuple[Driver, ...], Meta(max_length=GRID_SLOTS)] = ()  # as they were entered
    results: tuple[Annotated[tuple[Placing, ...], Meta(min_length=1, max_length=GRID_SLOTS)], ...] = ()

    def __post_init__(self) -> None:
        if len(self.results) > len(self.tracks):
            raise ValueError("there are more results than tracks")

    @property
    def over(self) -> bool:
        return len(self.results) == len(self.tracks)

    def entering(self, guests: Sequence[Driver], cars: Sequence[CarModel]) -> "Championship":
        """With a field. Points stand under names, so each guest is given one that is its own and will not change."""
        names = distinct(map(name_of, guests[:MAX_RIVALS]), PLAYER_NAMES)
        named = tuple(replace(guest, name=name) for guest, name in zip(guests, names, strict=False))
        return replace(self, guests=named, cars=tuple(model.id for model in cars))

    def next_race(self) -> RaceSetup:
        """The player starts the first round last, and later ones in the reverse of the standings."""
        place = next((place for place, row in enumerate(self.standings()) if row.driver.is_player), 0)
        track = load_track(self.tracks[len(self.results)])
        model = load_car(self.car)
        grid = max(GRID_SLOTS - place, 1)
        return RaceSetup(
            track,
            model,
            self.laps,
            difficulty=self.difficulty,
            seed=self.seed + len(self.results),
            damage=self.damage,
            guests=tuple(map(_trained_since, self.guests)),
            grid=grid,
            cars=tuple(map(load_car, self.cars)),
            draw=self.seed + len(self.results),
        )

    def after(self, race: RaceState) -> "Championship":
        """With the next round decided by a race as it stands."""
        order = []
        for score in race.standings():
            entrant = score.entrant
            car = race.models[score.index].id
            order.append(Placing(entrant.name, entrant.livery, entrant.is_player, entrant.is_guest, car))
        return replace(self, results=(*self.results, tuple(order)))

    def standings(self) -> list[Standing]:
        """By points; a tie goes to the better results, the best first, and then to the latest round."""
        rounds = [{driver.name: place for place, driver in enumerate(order, 1)} for order in self.results]
        latest_first = {driver.name: driver for order in reversed(self.results) for driver in order}
        rows = []
        for name, driver in latest_first.items():
            places = [found.get(name) for found in rounds]
            rows.append(Standing(driver, places, sum(POINTS[place - 1] for place in places if place)))
        return sorted(rows, key=lambda row: (-row.points, sorted(filter(None, row.places))))


def _trained_since(guest: Driver) -> Driver:
    """A guest as the library has it now, if it still does. It keeps the name that its points stand under."""
    return replace(database().driver(guest.id) or guest, name=guest.name)


class Round(Race):
    """The next race of a championship. `setup` is its `next_race`."""

    def __init__(self, before: Championship, setup: RaceSetup) -> None:
        super().__init__(setup.track, setup.model, setup.entrants(), setup.laps, setup.damage, setup.seed)
        self._before = before

    @property
    def championship(self) -> Championship:
        """With this round in it once the player has finished. Cars that are still racing are placed as they stand."""
        return self._before if self.open_until_s is None else self._before.after(self)

    @property
    def open_until_s(self) -> float | None:
        """Until when another car could beat a player who has finished, which a penalty puts after the flag."""
        return self.players[0].time_s


def tracks_for(car_id: str, track_ids: Sequence[str]) -> list[str]:
    """Less the shipped tracks that a shipped car does not suit."""
    suited = suited_cars()
    is_shipped = any(car_id in car_ids for car_ids in suited.values())
    return [each for each in track_ids if not is_shipped or car_id in suited.get(each, [car_id])]


def cups(track_ids: list[str]) -> dict[str, tuple[str, ...]]:
    """The tracks four at a time, and a tour of the first eight. One that is left over joins the last cup."""
    groups = [tuple(track_ids[first : first + CUP_ROUNDS]) for first in range(0, len(track_ids), CUP_ROUNDS)]
    if len(groups) > 1 and len(groups[-1]) == 1:
        groups[-2:] = [groups[-2] + groups[-1]]
    named = {f"Cup {number}": group for number, group in enumerate(groups, 1)}
    if len(groups) > 1:
        named["Grand tour"] = tuple(track_ids[:MOST_ROUNDS])
    return named
