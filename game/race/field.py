"""Choosing who is on the grid."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal, NamedTuple

import numpy as np

from ai.fitness import RACING_STYLES
from ai.library import Driver
from ai.racecraft import Racer
from ai.transfer import eased_for
from game.art.liveries import GUEST_LIVERIES, PLAYER_LIVERIES
from game.race.guests import bred_for, car_of, self_on, suits
from game.race.roster import ROSTER, Rival
from game.storage.drivers import baseline_driver
from game.storage.names import distinct, name_of
from game.storage.profiles import load_profiles
from game.storage.stables import stable_for
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

MAX_RIVALS = GRID_SLOTS - 1
MAX_PLAYERS = len(PLAYER_LIVERIES)


class Difficulty(NamedTuple):
    """Each is a range, from the best rival to the worst."""

    rungs: tuple[float, float]  # how far down the ladders its drivers are: 0 is the champion, 1 the slowest
    paces: tuple[float, float]  # the share of their own lines' speed that it allows itself


DIFFICULTIES = {
    "beginner": Difficulty((0.7, 1.0), (0.6, 0.53)),
    "easy": Difficulty((0.6, 1.0), (0.86, 0.79)),
    "medium": Difficulty((0.4, 0.9), (0.95, 0.92)),
    "hard": Difficulty((0.3, 0.7), (0.985, 0.97)),
    "champion": Difficulty((0.0, 0.25), (1.0, 1.0)),
}
DEFAULT_DIFFICULTY = "easy"
FORM = 2.0
"""The standard deviation, in places, of a rival's skill from race to race, and of its grid slot."""
PLAYERS_PILOT_PACE = 0.7
"""The share of the champion's speed at which a player's car drives on after the flag."""


PLAYER_NAMES = ("You", *(f"Player {number}" for number in range(1, MAX_PLAYERS + 1)))

Ladders = dict[str, list[Driver]]
"""For each racing style, its champion first."""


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
    line: Literal["own", "eased", "borrowed"] = "own"  # see `_guest`


def racers_of(entrants: Iterable[Entrant]) -> list[Racer]:
    """For pilots, which cannot drive an entrant without one."""
    racers = []
    for entrant in entrants:
        if entrant.racer is None:
            raise ValueError(f"{entrant.name} has no racer for a pilot to drive by")
        racers.append(entrant.racer)
    return racers


def bred_ladders(track: Track, model: CarModel) -> Ladders | None:
    """The rivals bred for a pair, or else the player's best driver for it. None if nothing has been bred."""
    stable = stable_for(track, model)
    if stable and (balanced := stable.ladder("balanced")):
        return {style: stable.ladder(style) or balanced for style in RACING_STYLES}
    best = bred_for(track, model)
    return _all_styles(best[0]) if best else None


def _ladders(track: Track, model: CarModel) -> Ladders:
    return bred_ladders(track, model) or _all_styles(baseline_driver(track, model))


def _all_styles(driver: Driver) -> Ladders:
    return {style: [driver] for style in RACING_STYLES}


def pick_field(
    track: Track,
    model: CarModel,
    rivals: int,
    difficulty: str = DEFAULT_DIFFICULTY,
    seed: int = 0,
    player: bool = False,
    guests: Sequence[Driver] = (),
    cars: Sequence[CarModel] = (),
    guest_cars: Sequence[CarModel] = (),
) -> list[Entrant]:
    """The grid, pole first: `guests` at their full pace, rivals in an order drawn from `seed`, then the player.

    `cars` are dealt to the grid in turn, except that a guest has its entry in `guest_cars`, or else `car_of` it.
    """
    cars = cars or [model]
    ladders_of = cache(partial(_ladders, track))
    names = distinct(map(name_of, guests), PLAYER_NAMES)
    guest_cars = guest_cars or [car_of(guest, cars) for guest in guests]
    field = [
        _guest(track, *each, ladders_of) for each in zip(guests, names, guest_liveries(guests), guest_cars, strict=True)
    ]
    roster = [rival for rival in ROSTER if rival.call_sign not in names]
    dealt = deal(cars, len(guests), rivals)
    field += _rivals(roster, dealt, ladders_of, DIFFICULTIES[difficulty], np.random.default_rng(seed))
    return in_race_of(model, field + player_entrants(track, [model] if player else []))


def deal(cars: Sequence[CarModel], guests: int, field_size: int) -> list[CarModel]:
    """The cars of the stock rivals, which start behind the guests."""
    return [cars[slot % len(cars)] for slot in range(guests, field_size)]


def in_race_of(model: CarModel, entrants: Iterable[Entrant]) -> list[Entrant]:
    """Those that drive the race's own car do not name it, so that a mode can hand its race another."""
    return [replace(entrant, model=None) if entrant.model == model else entrant for entrant in entrants]


def player_entrants(track: Track, models: Sequence[CarModel]) -> list[Entrant]:
    """One for each player's car."""
    alone, *numbered = PLAYER_NAMES
    entrants = []
    for name, livery, model in zip(numbered if len(models) > 1 else [alone], PLAYER_LIVERIES, models, strict=False):
        champion = _ladders(track, model)["balanced"][0]
        entrants.append(Entrant(name, livery, Racer(champion.genome, PLAYERS_PILOT_PACE), is_player=True, model=model))
    return entrants


def guest_liveries(guests: Sequence[Driver]) -> list[int]:
    """Each has its own, unless a guest before it has the same. Then it has one that nobody wants."""
    profiles = load_profiles() if guests else {}
    wanted = [profiles[guest.id].livery for guest in guests]
    spare = (livery for livery in GUEST_LIVERIES if livery not in wanted)
    return [next(spare, livery) if livery in wanted[:i] else livery for i, livery in enumerate(wanted)]


def _guest(
    track: Track, guest: Driver, name: str, livery: int, model: CarModel, ladders_of: Callable[[CarModel], Ladders]
) -> Entrant:
    """It drives its own waypoints, with their speeds eased if they were bred for another car.

    Where it has none that get round, it borrows the best stock line that was bred for no longer than it was.
    """
    entrant = partial(Entrant, name, livery, driver_id=guest.id, model=model, is_guest=True)
    own = self_on(track, model, guest)
    if own and suits(own, model):
        return entrant(Racer(own.genome), generation=own.generation)
    if own and (eased := eased_for(track, model, own.genome)) is not None:
        return entrant(Racer(eased), generation=own.generation, line="eased")
    ladders = ladders_of(model)
    ladder = ladders.get(guest.style, ladders["balanced"])
    lender = next((driver for driver in ladder if driver.generation <= guest.generation), ladder[-1])
    return entrant(Racer(lender.genome), generation=lender.generation, line="borrowed")


def _rivals(
    roster: Sequence[Rival],
    models: Sequence[CarModel],
    ladders_of: Callable[[CarModel], Ladders],
    difficulty: Difficulty,
    rng: np.random.Generator,
) -> list[Entrant]:
    """One for each of `models`, in grid order. A rank says how good a rival is today, with 0 the best."""
    count = len(models)
    rungs = np.linspace(*difficulty.rungs, count).tolist()
    paces = np.linspace(*difficulty.paces, count).tolist()
    roster_by_rank = _shuffled_by_form(count, rng)
    rivals = []
    for rank, model in zip(_shuffled_by_form(count, rng), models, strict=True):
        name, livery, temperament = roster[roster_by_rank[rank]]
        ladders = ladders_of(model).values()
        cautious, balanced, reckless = (ladder[round(rungs[rank] * (len(ladder) - 1))] for ladder in ladders)
        racer = Racer(
            balanced.genome, paces[rank], cautious.genome, reckless.genome, temperament.genes, temperament.boldness
        )
        rivals.append(
            Entrant(name, livery, racer, balanced.id, balanced.generation, temperament=temperament.name, model=model)
        )
    return rivals


def _shuffled_by_form(count: int, rng: np.random.Generator) -> list[int]:
    """The numbers below `count`, each moved by a few places."""
    return np.argsort(np.arange(count) + rng.normal(0, FORM, count)).tolist()
