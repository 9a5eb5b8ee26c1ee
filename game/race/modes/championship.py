"""A championship: the same field over several tracks, for points."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from ai.bots.bot import AnyDriver, Bot
from ai.brains.brain import Brain
from ai.library import Driver, suited_cars
from game.race.field.grid import MAX_RIVALS, PLAYER_NAMES
from game.race.field.levels import next_level
from game.race.mode import Mode, Occasion
from game.race.plan import Light, RacePlan
from game.race.points import RoundOrder, Standing, result_of, standings_after
from game.race.race import Race
from game.race.setup import RaceSetup
from game.race.state import RaceState
from game.storage.bots import known_bots
from game.storage.database import database
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.names import distinct, name_of, number_of
from game.storage.open_save import OpenSave, Shelf
from game.storage.preferences import Difficulty, Laps
from game.storage.store import Save, json_kind
from physics.course import Weather
from physics.specs import CarModel, load_car
from tracks.track import GRID_SLOTS, load_track

FORMAT = 5
CUP_ROUNDS, MOST_ROUNDS = 4, 8
LONGEST_CUP_NAME = 24


class Championship(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: Annotated[str, Meta(max_length=100)]
    tracks: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MOST_ROUNDS)]
    car: str  # the player's car
    laps: Laps
    difficulty: Difficulty
    damage: bool
    seed: Annotated[int, Meta(ge=0)]
    cars: tuple[str, ...] = ()  # the field's cars, if they are not the player's
    guests: Annotated[tuple[Driver, ...], Meta(max_length=GRID_SLOTS)] = ()  # as they were entered
    brains: Annotated[tuple[Brain, ...], Meta(max_length=GRID_SLOTS)] = ()
    bots: Annotated[tuple[str, ...], Meta(max_length=GRID_SLOTS)] = ()  # ids; one that has gone gives way to a rival
    grand_prix: bool = False  # each round has stops, and its own number of laps
    weather: Weather = "dry"
    light: Light = "day"
    results: tuple[RoundOrder, ...] = ()

    def __post_init__(self) -> None:
        if len(self.results) > len(self.tracks):
            raise ValueError("there are more results than tracks")

    @property
    def over(self) -> bool:
        return len(self.results) == len(self.tracks)

    @property
    def round_title(self) -> str:
        return f"{self.name} · Round {len(self.results) + 1} of {len(self.tracks)}"

    def entering(self, guests: Sequence[AnyDriver], cars: Sequence[CarModel]) -> "Championship":
        """The championship with these guests and cars.

        Points are kept by name, so each guest is given a name of its own that will not change.
        """
        names = distinct(map(name_of, guests[:MAX_RIVALS]), PLAYER_NAMES)
        named = tuple(replace(guest, name=name) for guest, name in zip(guests, names, strict=False))
        drivers = tuple(guest for guest in named if isinstance(guest, Driver))
        brains = tuple(guest for guest in named if isinstance(guest, Brain))
        bots = tuple(guest.id for guest in named if isinstance(guest, Bot))
        return replace(self, guests=drivers, brains=brains, bots=bots, cars=tuple(model.id for model in cars))

    def next_race(self) -> RaceSetup:
        """The player starts the first round last, and later ones in the reverse of the standings."""
        place = max(self.own_place - 1, 0)
        track = load_track(self.tracks[len(self.results)])
        model = load_car(self.car)
        grid = max(GRID_SLOTS - place, 1)
        race = RaceSetup(
            track,
            model,
            self.laps,
            difficulty=self.difficulty,
            seed=self.seed + len(self.results),
            damage=self.damage,
            guests=(*map(_trained_since, self.guests), *self.brains, *filter(None, map(known_bots().get, self.bots))),
            grid=grid,
            cars=tuple(map(load_car, self.cars)),
            order="lot",
            weather=self.weather,
            light=self.light,
        )
        return race.as_grand_prix() if self.grand_prix else race

    def after(self, race: RaceState) -> "Championship":
        """The championship with this race, as it stands, as the result of its next round."""
        return replace(self, results=(*self.results, result_of(race)))

    def sequel(self, seed: int) -> "Championship":
        """The same cup anew: a level harder after a title, and a level easier after a place in the lower half."""
        steps = 0
        if self.own_place == 1:
            steps = 1
        elif self.own_place > GRID_SLOTS // 2:
            steps = -1
        return replace(self, results=(), seed=seed, difficulty=next_level(self.difficulty, steps))

    def standings(self) -> list[Standing]:
        """Points belong to names, except that the player keeps theirs after a change of name."""
        return standings_after(self.results, lambda driver: None if driver.is_player else driver.name)

    @property
    def design(self) -> int:
        """The design of the championship's trophies, which follows from its name."""
        return number_of(self.name)

    @property
    def own_place(self) -> int:
        """The player's place in the standings, from 1. It is 0 before the first round."""
        return next((place for place, row in enumerate(self.standings(), 1) if row.driver.is_player), 0)


def _trained_since(guest: Driver) -> Driver:
    """A guest as the library has it now, if it still does. It keeps the name that its points stand under."""
    return replace(database().driver(guest.id) or guest, name=guest.name)


CHAMPIONSHIPS = Shelf("championship", json_kind(Championship, FORMAT, [dict] * (FORMAT - 1)))
"""Each format has only added fields that have defaults, so a migration changes nothing."""


class ChampionshipRound(Mode):
    """The next race of a championship. If it is restarted and finished, the new result replaces the old."""

    def __init__(self, file: OpenSave[Championship]) -> None:
        self.file = file
        self._before = file.state

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        return self._before.next_race().plan(player)

    def result(self, race: Race) -> Save:
        return self.file.step_to(self._before.after(race))

    def occasion(self, race: Race) -> Occasion:
        return Occasion(self._before.round_title)


def first_round(championship: Championship) -> ChampionshipRound:
    """A new championship is first saved with the result of this round."""
    return ChampionshipRound(OpenSave(CHAMPIONSHIPS, championship))


def tracks_for(car_id: str, track_ids: Sequence[str]) -> list[str]:
    """The tracks on offer for a car: all but the shipped tracks that a shipped car does not suit."""
    suited = suited_cars()
    is_shipped = any(car_id in car_ids for car_ids in suited.values())
    return [each for each in track_ids if not is_shipped or car_id in suited.get(each, [car_id])]


def cups(names: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Tracks four at a time, each cup called after its last, and a tour of the first eight. `names` go by id.

    A track that is left over joins the last cup.
    """
    track_ids = list(names)
    groups = [tuple(track_ids[first : first + CUP_ROUNDS]) for first in range(0, len(track_ids), CUP_ROUNDS)]
    if len(groups) > 1 and len(groups[-1]) == 1:
        groups[-2:] = [groups[-2] + groups[-1]]
    titles = distinct(f"{names[group[-1]][:LONGEST_CUP_NAME]} Cup" for group in groups)
    named = dict(zip(titles, groups, strict=True))
    if len(groups) > 1:
        named["Grand Tour"] = tuple(track_ids[:MOST_ROUNDS])
    return named
