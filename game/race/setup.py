"""The simplest mode: one race, as a player or a command sets it up."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Self

from msgspec import structs

from ai.bots.bot import DriverOrBot
from ai.trials.baseline import find_baseline
from game.input.seats import usual_devices
from game.race.field.grid import MAX_RIVALS, Seat, deal, guest_entrants, player_entrants, stock_entrants
from game.race.field.guests import car_of, chosen_guests, field_cars
from game.race.field.levels import DEFAULT_DIFFICULTY, lap_factor, suited_level
from game.race.field.stock import ladders_for
from game.race.mode import Mode
from game.race.plan import MAX_LAPS, Entrant, Light, RacePlan
from game.race.race import Race
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.preferences import Preferences, setup_key
from physics.course import Conditions, Course, Weather
from physics.specs import CarModel
from physics.state import STOCK, Compound, Setup
from tracks.track import GRID_SLOTS, Track

GRAND_PRIX_S = 350
FEWEST_GRAND_PRIX_LAPS = 3


@dataclass(frozen=True)
class RaceSetup(Mode):
    track: Track
    model: CarModel  # of every car that is given no other below
    laps: int = 3
    rivals: int = MAX_RIVALS  # guests included
    difficulty: str = DEFAULT_DIFFICULTY
    seed: int = 0
    damage: bool = True
    guests: tuple[DriverOrBot, ...] = ()  # they start at the front
    players: int = 1  # 0 to watch, and 2 to 4 for a split screen
    grid: int = 0  # the first player's slot: 1 is pole, and 0 is the back
    cars: tuple[CarModel, ...] = ()  # the field's, which are dealt to the grid in turn
    guest_cars: tuple[CarModel, ...] = ()  # one for each guest, in place of the field's car that suits it
    seats: tuple[Seat, ...] = ()  # one for each player; by default each drives `model`, on the usual keys
    guests_draw_lots: bool = False  # for their grid slots; otherwise they start in their order
    weather: Weather = "dry"
    light: Light = "day"
    stops: bool = False
    tyres: Compound | None = None  # that the players start on; by default, those that a rival would choose
    setups: Mapping[str, Setup] = field(default_factory=dict)  # the players', by `setup_key`; other cars are stock

    @classmethod
    def preferred(cls, preferences: Preferences, course: Course, **changes: Any) -> Self:
        """As the player last set a race up, with a new seed, but with only stock rivals, all in one car."""
        chosen = {name: getattr(preferences, name) for name in ("laps", "rivals", "difficulty", "damage", "grid")}
        return cls(course.track, course.model, guests_draw_lots=True, **chosen | {"seed": new_seed()} | changes)

    @classmethod
    def with_chosen_field(
        cls, preferences: Preferences, course: Course, seats: tuple[Seat, ...] = (), **changes: Any
    ) -> Self:
        """The preferred race, with the drivers and cars that the player has ticked. It reads the library."""
        cars = field_cars(preferences.field_cars, [seat.model for seat in seats] or [course.model])
        guests = tuple(chosen_guests(preferences.field, [course.track], cars))
        return cls.preferred(preferences, course, seats=seats, cars=cars, guests=guests, **changes)

    def on_chosen_day(self, preferences: Preferences) -> Self:
        """With the length, weather, light, tyres and set-up that the player has chosen."""
        race = replace(self, weather=preferences.weather, light=preferences.light)
        has_choice = preferences.grand_prix or preferences.tyres != "soft"
        race = replace(race, tyres=preferences.tyres if has_choice else None, setups=dict(preferences.setups))
        return race.as_grand_prix() if preferences.grand_prix else race

    def as_grand_prix(self) -> Self:
        return replace(self, stops=True, laps=grand_prix_laps(Course(self.track, self.model), self.difficulty))

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        others = self._guests_and_rivals()
        usual_seats = [Seat(self.model, usual_devices(number, self.players)) for number in range(self.players)]
        seated = player_entrants(self.track, self.seats or usual_seats, player)
        players = [
            structs.replace(entrant, tyres=self.tyres, setup=self._setup_of(entrant.model)) for entrant in seated
        ]
        slot = self.grid - 1 if self.grid else len(others)
        entrants = *others[:slot], *players, *others[slot:]
        return RacePlan(
            track=self.track,
            conditions=Conditions(weather=self.weather),
            light=self.light,
            stops=self.stops,
            laps=self.laps,
            damage=self.damage,
            seed=self.seed,
            entrants=entrants,
        )

    def _setup_of(self, model: CarModel) -> Setup:
        return self.setups.get(setup_key(self.track.id, model.id), STOCK)

    def _guests_and_rivals(self) -> list[Entrant]:
        """In grid order. Guests for whom the grid has no room are left out."""
        room = GRID_SLOTS - self.players
        cars = self.cars or [self.model]
        entered = self.guests[:room]
        guests = guest_entrants(self.track, entered, self.guest_cars or [car_of(guest, cars) for guest in entered])
        if self.guests_draw_lots:
            guests = Random(self.seed).sample(guests, len(guests))
        fewest = 0 if self.players else 1
        models = deal(cars, len(guests), min(max(self.rivals, fewest), room))
        names = {each.name for each in guests}
        return guests + stock_entrants(self.track, models, self.difficulty, self.seed, names, self.weather != "dry")

    def level_for_player(self, race: Race) -> str | None:
        return level_for_player(race, self.difficulty)


def level_for_player(race: Race, raced: str) -> str | None:
    """The level at which a lone player's best lap would be the field's middle. Only stock rivals can tell."""
    player = race.player
    if (
        not player
        or len(race.players) > 1
        or not player.best_s
        or player.laps_stood_in
        or not race.is_plain(player.index)
    ):
        return None
    stock = [score for score in race.class_standings(player.entrant.model) if score.entrant.temperament]
    if race.laps == 1:  # the player's lap was from a standing start, and so were theirs
        laps_s = [score.best_s for score in stock if score.best_s]
    else:  # their laps alone, since a scrap slows them
        lines = (race.pilots.intent(score.index).line for score in stock)
        laps_s = [line.lap_s(race.track.length_m) for line in lines if line.complete]
    return suited_level(raced, [player.best_s], laps_s) if laps_s else None


def grand_prix_laps(course: Course, level: str) -> int:
    """Enough for about `GRAND_PRIX_S` at a level."""
    champion = ladders_for(course)["balanced"][0]
    lap_s = champion.mean_s * lap_factor(level) if champion.mean_s else find_baseline(course).lap_s
    return min(max(round(GRAND_PRIX_S / lap_s), FEWEST_GRAND_PRIX_LAPS), MAX_LAPS)


def new_seed() -> int:
    return secrets.randbelow(10**6)
