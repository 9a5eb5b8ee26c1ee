"""What a player chooses before a race, and the grid that comes of it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from ai.bots.bot import DriverOrBot
from game.input.seats import Devices, usual_devices
from game.race.field.grid import MAX_RIVALS, Entrant, in_race_of, pick_field, player_entrants
from game.race.field.guests import chosen_guests
from game.race.field.levels import DEFAULT_DIFFICULTY
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.preferences import Preferences
from physics.course import Course
from physics.specs import CarModel, car_ids, load_car
from tracks.track import GRID_SLOTS, Track


class Seat(NamedTuple):
    """What one player drives, and with what."""

    model: CarModel
    devices: Devices


@dataclass(frozen=True)
class RaceSetup:
    track: Track
    model: CarModel  # of every car that is given no other below
    laps: int = 3
    rivals: int = MAX_RIVALS  # guests included
    difficulty: str = DEFAULT_DIFFICULTY
    seed: int = 0
    damage: bool = True
    guests: tuple[DriverOrBot, ...] = ()
    players: int = 1  # 0 to watch, and 2 to 4 for a split screen
    grid: int = 0  # the first player's slot: 1 is pole, and 0 is the back
    cars: tuple[CarModel, ...] = ()  # the field's, which are dealt to the grid in turn
    guest_cars: tuple[CarModel, ...] = ()  # one for each guest, in place of the field's car that suits it
    seats: tuple[Seat, ...] = ()  # one for each player
    draw: int | None = None  # seeds the lot for the guests' grid slots; without it they start in their order
    identity: Identity = DEFAULT_IDENTITY  # the first player's

    def seats_for(self, players: int) -> list[Seat]:
        """Those that were chosen, or else the usual ones."""
        if len(self.seats) == players:
            return list(self.seats)
        return [Seat(self.model, usual_devices(number, players)) for number in range(players)]

    def entrants(self) -> list[Entrant]:
        """The grid, pole first. Guests for whom it has no room are left out."""
        room = GRID_SLOTS - self.players
        fewest_rivals = 0 if self.players else 1
        others = pick_field(
            self.track,
            self.model,
            min(max(self.rivals, fewest_rivals), room),
            self.difficulty,
            self.seed,
            guests=self.guests[:room],
            cars=self.cars,
            guest_cars=self.guest_cars[:room],
        )
        if self.draw is not None:
            guests = [entrant for entrant in others if entrant.is_guest]
            others[: len(guests)] = Random(self.draw).sample(guests, len(guests))
        people = player_entrants(self.track, [seat.model for seat in self.seats_for(self.players)], self.identity)
        slot = self.grid - 1 if self.grid else len(others)
        return [*others[:slot], *in_race_of(self.model, people), *others[slot:]]


def new_seed() -> int:
    return secrets.randbelow(10**6)


def preferred_race(preferences: Preferences, course: Course) -> RaceSetup:
    """As the player last set a race up, with a new seed, but with only stock rivals, all in one car."""
    return RaceSetup(
        course.track,
        course.model,
        laps=preferences.laps,
        rivals=preferences.rivals,
        difficulty=preferences.difficulty,
        seed=new_seed(),
        damage=preferences.damage,
        grid=preferences.grid,
    )


def field_cars(ticked: Sequence[str], own: Sequence[CarModel]) -> tuple[CarModel, ...]:
    """The ticked cars that are still there or, with none, those that the players drive."""
    return tuple(load_car(car_id) for car_id in car_ids() if car_id in ticked) or tuple(dict.fromkeys(own))


def with_chosen_field(setup: RaceSetup, preferences: Preferences) -> RaceSetup:
    """With the drivers and the cars that the player has chosen. It reads the library."""
    cars = field_cars(preferences.field_cars, [seat.model for seat in setup.seats] or [setup.model])
    guests = tuple(chosen_guests(preferences.field, [setup.track], cars))
    return replace(setup, cars=cars, guests=guests, draw=setup.seed)
