"""What a host has picked, a race or a championship, and the plan that this makes with the players who are there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import NamedTuple

from msgspec import structs

from ai.brains.brain import Brain
from ai.library import Driver
from assets.wording import counted
from game.online.messages import MOST_CARS, CarOnOffer, Entry, Programme
from game.race.day import Day, outlook
from game.race.field.grid import autopilot
from game.race.field.levels import level_name
from game.race.modes.championship import Championship
from game.race.plan import Entrant, LocalPlayer, RacePlan
from game.race.points import Placing, RoundOrder, Standing, standings_after
from game.race.setup import RaceSetup, new_seed
from game.race.state import RaceState
from game.storage.drivers import tidy_name
from game.storage.names import distinct, name_of
from physics.course import Course
from physics.specs import CarModel, car_ids, load_car
from tracks.track import GRID_SLOTS

RaceOrCup = RaceSetup | Championship
_LONGEST_DRIVER_NAME = 30


class Seating(NamedTuple):
    """A plan, with the grid slots of the players and of the drivers that they brought, by each player's name."""

    plan: RacePlan
    cars: dict[str, int]
    brought: dict[str, int]


def driver_name(driver: Driver | Brain) -> str:
    """The name to show for a driver that a player brings."""
    return tidy_name(driver.name)[:_LONGEST_DRIVER_NAME] or "Driver"


def standings_by_name(results: Sequence[RoundOrder], own_name: str = "") -> list[Standing]:
    """Only the driver with `own_name` is marked as the player."""

    def as_shown(driver: Placing) -> Placing:
        return structs.replace(driver, name=tidy_name(driver.name), is_player=driver.name == own_name)

    return standings_after([tuple(map(as_shown, order)) for order in results], lambda driver: driver.name)


@dataclass(frozen=True)
class Fixture:
    """The host's next race. `programme` and `seating` read files, and take a while."""

    choice: RaceOrCup

    @cached_property
    def setup(self) -> RaceSetup:
        """The set-up of the next race. A championship that is over is raced again."""
        choice = self._to_race
        return choice.next_race() if isinstance(choice, Championship) else choice

    @cached_property
    def _to_race(self) -> RaceOrCup:
        choice = self.choice
        if isinstance(choice, Championship) and choice.over:
            return structs.replace(choice, results=(), seed=new_seed())
        return choice

    @cached_property
    def cars(self) -> dict[str, CarModel]:
        """The cars on offer, by id: the host's own choice, and then the host's other cars."""
        own = self.setup.model
        return {own.id: own} | {name: load_car(name) for name in car_ids()[: MOST_CARS - 1] if name != own.id}

    @property
    def round_title(self) -> str:
        choice = self._to_race
        return choice.round_title if isinstance(choice, Championship) else ""

    def programme(self) -> Programme:
        setup, choice = self.setup, self.choice
        day = str(Day(setup.weather, setup.light)) or "Dry"
        rivals = f"Rivals: {level_name(setup.difficulty)}" if setup.rivals else "No rivals"
        forecast = f". {outlook(setup.seed)}" if setup.weather == "changing" else ""
        details = [counted(setup.laps, "lap"), day, rivals]
        if setup.damage:
            details.append("Damage")
        programme = Programme(
            title=self.round_title or ("Grand Prix" if setup.stops else "Sprint"),
            details=" · ".join(details) + forecast,
            track=setup.track.id,
            layout=setup.track.layout,
            cars=tuple(CarOnOffer(name, model.name) for name, model in self.cars.items()),
        )
        if isinstance(choice, Championship):
            return structs.replace(programme, rounds=len(choice.tracks), results=choice.results)
        return programme

    def after(self, race: RaceState) -> "Fixture":
        choice = self._to_race
        return Fixture(choice.after(race) if isinstance(choice, Championship) else replace(choice, seed=new_seed()))

    def seating(self, entries: dict[str, Entry]) -> Seating:
        """Seat up to a full grid of players. Their drivers, and then rivals, get the room that is left."""
        setup = self.setup
        players = [self._player(name, entries[name]) for name in self._in_grid_order(list(entries))]
        drivers = {name: driver for name, entry in entries.items() if (driver := entry.driver or entry.brain)}
        owners = list(drivers)[: GRID_SLOTS - len(players)]
        taken = [*entries, *map(name_of, setup.guests)]
        names = distinct((f"{driver_name(drivers[owner])} ({owner})" for owner in owners), taken)
        brought = [_as_guest(drivers[owner], name) for owner, name in zip(owners, names, strict=True)]
        driven = tuple(dict.fromkeys(player.model for player in players))
        setup = replace(
            setup,
            players=len(players),
            guests=(*brought, *setup.guests),
            cars=driven if set(setup.cars) <= {setup.model} else setup.cars,
            grid=0 if self.round_title else setup.grid,
        )
        plan = setup.plan_around(players)
        slots = {(each.name, each.is_player): slot for slot, each in enumerate(plan.entrants)}
        guests = {
            owner: slots[name, False] for owner, name in zip(owners, names, strict=True) if (name, False) in slots
        }
        return Seating(plan, {name: slots[name, True] for name in entries}, guests)

    def _player(self, name: str, entry: Entry) -> Entrant:
        setup = self.setup
        model = self.cars.get(entry.car, setup.model)
        tyres = None if entry.tyres == "soft" and not setup.stops else entry.tyres
        racer = autopilot(Course(setup.track, model))
        return Entrant(name, entry.identity.livery, model, LocalPlayer(), racer, tyres=tyres, setup=entry.setup)

    def _in_grid_order(self, names: list[str]) -> list[str]:
        """The players in grid order: by lot or, once a championship has begun, with its leaders last."""
        choice = self._to_race
        rows = standings_by_name(choice.results) if isinstance(choice, Championship) else []
        points = {row.driver.name: row.points for row in rows}
        return sorted(Random(self.setup.seed).sample(names, len(names)), key=lambda name: points.get(name, 0))


def _as_guest(driver: Driver | Brain, name: str) -> Driver | Brain:
    """The driver with a new id, so that it is never taken for one of the host's. The new id picks its livery."""
    return structs.replace(driver, id=f"brought {name}", name=name)
