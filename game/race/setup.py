"""The simplest mode: one race, as a player or a command sets it up."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, Self

from msgspec import structs

from ai.bots.bot import AnyDriver
from ai.library import suited_cars
from game.input.seats import usual_devices
from game.race.field.auto import auto_pace
from game.race.field.grid import MAX_RIVALS, Seat, deal, guest_entrants, player_entrants, quickest_first, stock_entrants
from game.race.field.guests import car_of, chosen_guests, field_cars
from game.race.field.levels import AUTO, DEFAULT_DIFFICULTY, FieldPace, level_pace
from game.race.field.stock import Stock
from game.race.mode import Mode
from game.race.plan import MAX_LAPS, Entrant, Light, RacePlan
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.preferences import GridOrder, Preferences, setup_key
from physics.course import Conditions, Course, Weather
from physics.specs import CarModel
from physics.state import STOCK, Compound, Setup
from tracks.track import GRID_SLOTS, REVERSED, Track, load_track

GRAND_PRIX_S = 350
FEWEST_GRAND_PRIX_LAPS = 3


@dataclass(frozen=True)
class RaceSetup(Mode):
    track: Track
    model: CarModel  # the car of every entrant that is given no other below
    laps: int = 3
    rivals: int = MAX_RIVALS  # guests included
    difficulty: str = DEFAULT_DIFFICULTY
    seed: int = 0
    damage: bool = True
    guests: tuple[AnyDriver, ...] = ()
    players: int = 1  # 0 to watch, and 2 to 4 for a split screen
    grid: int = 0  # the first player's slot: 1 is pole, and 0 is the back
    cars: tuple[CarModel, ...] = ()  # the field's cars, which are dealt to the grid in turn
    guest_cars: tuple[CarModel, ...] = ()  # one for each guest, in place of the field's car that suits it
    seats: tuple[Seat, ...] = ()  # one for each player; by default each drives `model`, on the usual keys
    order: GridOrder | None = None  # by default, guests start at the front in their order, and the rivals draw lots
    head_start_s: float = 0.0  # every other car waits this long while the players set off
    weather: Weather = "dry"
    light: Light = "day"
    stops: bool = False
    tyres: Compound | None = None  # for the players to start on; by default, those that a rival would choose
    setups: Mapping[str, Setup] = field(default_factory=dict)  # the players', by `setup_key`; other cars are stock

    @classmethod
    def preferred(cls, preferences: Preferences, course: Course, **changes: Any) -> Self:
        """The race that the player last set up, with a new seed, and with only stock rivals, all in one car."""
        chosen = {
            name: getattr(preferences, name) for name in ("laps", "rivals", "difficulty", "damage", "grid", "order")
        }
        chosen["seed"] = new_seed()
        return cls(course.track, course.model, **chosen | changes)

    @classmethod
    def with_chosen_field(
        cls, preferences: Preferences, course: Course, seats: tuple[Seat, ...] = (), **changes: Any
    ) -> Self:
        """The preferred race, with the drivers and cars that the player has ticked. It reads the library."""
        cars = field_cars(preferences.field_cars, [seat.model for seat in seats] or [course.model])
        guests = tuple(chosen_guests(preferences.field, [course.track], cars))
        return cls.preferred(preferences, course, seats=seats, cars=cars, guests=guests, **changes)

    def on_chosen_day(self, preferences: Preferences) -> Self:
        """This race with the length, weather, light, tyres and set-up that the player has chosen."""
        race = replace(self, weather=preferences.weather, light=preferences.light)
        has_choice = preferences.grand_prix or preferences.tyres != "soft"
        race = replace(race, tyres=preferences.tyres if has_choice else None, setups=dict(preferences.setups))
        return race.as_grand_prix() if preferences.grand_prix else race

    def on_next_track(self) -> Self:
        """The same race with a new seed, on the next shipped track that suits the car."""
        shipped = suited_cars()
        suited = [track for track, cars in shipped.items() if self.model.id in cars] or list(shipped)
        own = self.track.id.removesuffix(REVERSED)
        following = suited[(suited.index(own) + 1) % len(suited)] if own in suited else suited[0]
        race = replace(self, track=load_track(following), seed=new_seed())
        return race.as_grand_prix() if self.stops else race

    def as_grand_prix(self) -> Self:
        return replace(self, stops=True, laps=grand_prix_laps(Course(self.track, self.model), self.field_pace()))

    def field_pace(self) -> FieldPace:
        """With no player to suit, Auto is the default level, whose cars are close enough to fight."""
        if self.difficulty != AUTO:
            return level_pace(self.difficulty)
        return self._auto_pace if self.players else level_pace(DEFAULT_DIFFICULTY)

    @cached_property
    def _auto_pace(self) -> FieldPace:
        """Auto's pace is found once, so that a restart has the same field."""
        return auto_pace(Course(self.track, self.model))

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        usual_seats = [Seat(self.model, usual_devices(number, self.players)) for number in range(self.players)]
        seated = player_entrants(self.track, self.seats or usual_seats, player)
        players = [
            structs.replace(entrant, tyres=self.tyres, setup=self._setup_of(entrant.model)) for entrant in seated
        ]
        return self.plan_around(players)

    def plan_around(self, players: Sequence[Entrant]) -> RacePlan:
        """The plan of this race, with these entrants as its players."""
        others = [structs.replace(each, waits_s=self.head_start_s) for each in self._guests_and_rivals()]
        return RacePlan(
            track=self.track,
            conditions=Conditions(weather=self.weather),
            light=self.light,
            stops=self.stops,
            laps=self.laps,
            damage=self.damage,
            seed=self.seed,
            entrants=self.in_order([*others, *players]),
        )

    def in_order(self, entrants: Sequence[Entrant]) -> tuple[Entrant, ...]:
        """The grid, pole first. The players have the slot that they chose."""
        players = [each for each in entrants if each.is_player]
        others = [each for each in entrants if not each.is_player]
        if self.order == "qualifying":
            others = quickest_first(self.track, others)
        elif self.order == "lot":
            others = Random(self.seed).sample(others, len(others))
        slot = self.grid - 1 if self.grid else len(others)
        return *others[:slot], *players, *others[slot:]

    def _setup_of(self, model: CarModel) -> Setup:
        return self.setups.get(setup_key(self.track.id, model.id), STOCK)

    def _guests_and_rivals(self) -> list[Entrant]:
        """Guests for whom the grid has no room are left out."""
        room = GRID_SLOTS - self.players
        cars = self.cars or [self.model]
        entered = self.guests[:room]
        guests = guest_entrants(self.track, entered, self.guest_cars or [car_of(guest, cars) for guest in entered])
        fewest = 0 if self.players else 1
        models = deal(cars, len(guests), min(max(self.rivals, fewest), room))
        names = {each.name for each in guests}
        if not models:
            return guests
        return guests + stock_entrants(self.track, models, self.field_pace(), self.seed, names, self.weather != "dry")


def grand_prix_laps(course: Course, pace: FieldPace) -> int:
    """The number of laps that takes about `GRAND_PRIX_S`."""
    laps = round(GRAND_PRIX_S / (Stock(course).lap_s * pace.middle))
    return min(max(laps, FEWEST_GRAND_PRIX_LAPS), MAX_LAPS)


def new_seed() -> int:
    return secrets.randbelow(10**6)
