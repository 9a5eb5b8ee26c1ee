"""Choosing who is on the grid."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

import numpy as np

from ai.bots.bot import Bot, DriverOrBot
from ai.racecraft import Racer
from ai.trials.transfer import eased_for
from game.liveries import GUEST_LIVERIES, PLAYER_LIVERIES
from game.race.field.guests import car_of, driver_for_track, suits
from game.race.field.levels import DEFAULT_DIFFICULTY as DEFAULT_DIFFICULTY
from game.race.field.levels import DIFFICULTIES as DIFFICULTIES
from game.race.field.levels import lap_factor
from game.race.field.roster import ROSTER, Rival
from game.race.field.stock import Stock, ladders_for
from game.race.field.stock import bred_ladders as bred_ladders
from game.storage.identity import DEFAULT_IDENTITY, NAMELESS, Identity
from game.storage.names import distinct, name_of
from game.storage.profiles import load_profiles
from physics.course import Course
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

MAX_RIVALS = GRID_SLOTS - 1
MAX_PLAYERS = len(PLAYER_LIVERIES)

SPREAD = 0.018
"""The quickest and the slowest rival lap this share either side of their level."""
FRONT_ROW = 2
"""These slots go to two of the slowest third, so that a win has to be raced for. The others are drawn by lot."""
PLAYERS_PILOT_PACE = 0.7
"""The share of the champion's speed at which a player's car drives on after the flag."""


PLAYER_NAMES = (NAMELESS, *(f"Player {number}" for number in range(1, MAX_PLAYERS + 1)))


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    livery: int
    racer: Racer | None = None  # a player has one too, for the lap after the flag; a replayed or arena car has none
    driver_id: str = ""
    generation: int = 0
    is_player: bool = False
    temperament: str = ""
    model: CarModel | None = None  # if it is not the race's
    is_guest: bool = False  # entered by the player, and not a stock rival
    line: Literal["own", "eased", "borrowed", "slowed"] = "own"  # see `_guest` and `Stock.pick`
    is_bot: bool = False
    code: Path | None = None  # a bot's file; a replayed one has none


def racers_of(entrants: Iterable[Entrant]) -> list[Racer]:
    """For pilots, which cannot drive an entrant without one."""
    racers = []
    for entrant in entrants:
        if entrant.racer is None:
            raise ValueError(f"{entrant.name} has no racer for a pilot to drive by")
        racers.append(entrant.racer)
    return racers


def pick_field(
    track: Track,
    model: CarModel,
    rivals: int,
    difficulty: str = DEFAULT_DIFFICULTY,
    seed: int = 0,
    player: bool = False,
    guests: Sequence[DriverOrBot] = (),
    cars: Sequence[CarModel] = (),
    guest_cars: Sequence[CarModel] = (),
) -> list[Entrant]:
    """The grid, pole first: `guests` at their full pace, rivals in an order drawn from `seed`, then the player.

    `cars` are dealt to the grid in turn, except that a guest has its entry in `guest_cars`, or else `car_of` it.
    """
    cars = cars or [model]
    stock_of = cache(lambda model: Stock(Course(track, model)))
    names = distinct(map(name_of, guests), PLAYER_NAMES)
    guest_cars = guest_cars or [car_of(guest, cars) for guest in guests]
    field = [
        _guest(track, *each, stock_of) for each in zip(guests, names, guest_liveries(guests), guest_cars, strict=True)
    ]
    roster = [rival for rival in ROSTER if rival.call_sign not in names]
    dealt = deal(cars, len(guests), rivals)
    field += _rivals(roster, dealt, stock_of, lap_factor(difficulty), np.random.default_rng(seed))
    return in_race_of(model, field + player_entrants(track, [model] if player else []))


def deal(cars: Sequence[CarModel], guests: int, field_size: int) -> list[CarModel]:
    """The cars of the stock rivals, which start behind the guests."""
    return [cars[slot % len(cars)] for slot in range(guests, field_size)]


def in_race_of(model: CarModel, entrants: Iterable[Entrant]) -> list[Entrant]:
    """Those that drive the race's own car do not name it, so that a mode can hand its race another."""
    return [replace(entrant, model=None) if entrant.model == model else entrant for entrant in entrants]


def seat_liveries(first: Identity) -> list[int]:
    """The first player's own, and those of a split screen's other seats."""
    return [first.livery, *PLAYER_LIVERIES[1:]]


def player_entrants(track: Track, models: Sequence[CarModel], first: Identity = DEFAULT_IDENTITY) -> list[Entrant]:
    """One for each player's car."""
    _, *names = PLAYER_NAMES
    if len(models) == 1 or first.name != NAMELESS:
        names[0] = first.name
    entrants = []
    for name, livery, model in zip(names, seat_liveries(first), models, strict=False):
        champion = ladders_for(Course(track, model))["balanced"][0]
        entrants.append(Entrant(name, livery, Racer(champion.genome, PLAYERS_PILOT_PACE), is_player=True, model=model))
    return entrants


def guest_liveries(guests: Sequence[DriverOrBot]) -> list[int]:
    """Each has its own, unless a guest before it has the same. Then it has one that nobody wants."""
    profiles = load_profiles() if guests else {}
    wanted = [profiles[guest.id].livery for guest in guests]
    spare = (livery for livery in GUEST_LIVERIES if livery not in wanted)
    return [next(spare, livery) if livery in wanted[:i] else livery for i, livery in enumerate(wanted)]


def _guest(
    track: Track, guest: DriverOrBot, name: str, livery: int, model: CarModel, stock_of: Callable[[CarModel], Stock]
) -> Entrant:
    """It drives its own waypoints, with their speeds eased if they were bred for another car.

    Where it has none that get round, it borrows the best stock line that was bred for no longer than it was.
    """
    entrant = partial(Entrant, name, livery, driver_id=guest.id, model=model, is_guest=True)
    if isinstance(guest, Bot):  # its racer is for the lap after the flag, as a player's is
        cool_down = Racer(stock_of(model).ladders["balanced"][0].genome, PLAYERS_PILOT_PACE)
        return entrant(cool_down, is_bot=True, code=guest.path)
    own = driver_for_track(Course(track, model), guest)
    if own and suits(own, model):
        return entrant(Racer(own.genome), generation=own.generation)
    if own and (eased := eased_for(Course(track, model), own.genome)) is not None:
        return entrant(Racer(eased), generation=own.generation, line="eased")
    lender = stock_of(model).lender(guest)
    return entrant(Racer(lender.genome), generation=lender.generation, line="borrowed")


def _forms(count: int, rng: np.random.Generator) -> np.ndarray:
    """For each grid slot, the share by which its rival is slower today than the level."""
    slowest_first = SPREAD * np.linspace(1, -1, count) if count > 1 else np.zeros(count)
    front_row = rng.permutation(count // 3)[:FRONT_ROW]
    return np.concatenate([slowest_first[front_row], rng.permutation(np.delete(slowest_first, front_row))])


def _rivals(
    roster: Sequence[Rival],
    models: Sequence[CarModel],
    stock_of: Callable[[CarModel], Stock],
    level_factor: float,
    rng: np.random.Generator,
) -> list[Entrant]:
    """One for each of `models`, in grid order. Who is quick today is drawn by lot."""
    count = len(models)
    forms = _forms(count, rng)
    rivals = []
    numbers = np.arange(count)
    for kind in dict.fromkeys(models):  # a rival keeps its car, whatever the lot
        slots = [slot for slot, model in enumerate(models) if model == kind]
        numbers[slots] = rng.permutation(slots)
    for number, form, model in zip(numbers.tolist(), forms.tolist(), models, strict=True):
        name, livery, temperament = roster[number]
        pick = stock_of(model).pick(level_factor * (1 + form), temperament.style)
        racer = Racer(pick.genome, 1.0, pick.cautious, pick.reckless, temperament.genes, temperament.boldness)
        entrant = Entrant(
            name, livery, racer, pick.driver.id, pick.driver.generation, temperament=temperament.name, model=model
        )
        rivals.append(replace(entrant, line="slowed") if pick.slowed else entrant)
    return rivals
