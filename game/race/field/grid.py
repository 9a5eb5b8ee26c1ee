"""Making the entrants of a grid: players, the drivers and bots that they enter, and stock rivals."""

import math
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ai.bots.bot import AnyDriver, Bot
from ai.bots.trial import brain_line
from ai.brains.brain import Brain
from ai.parallel.groups import in_groups
from ai.racecraft.pilots import Racer
from ai.rivals.lineage import Request
from ai.rivals.natures import NATURES
from ai.trials.line import known_lines
from ai.trials.transfer import eased_for
from game.input.seats import EVERY_DEVICE, Devices
from game.liveries import GUEST_LIVERIES, PLAYER_LIVERIES
from game.race.field.guests import Namesakes
from game.race.field.levels import FieldPace
from game.race.field.roster import ROSTER, StockRival
from game.race.field.stock import Stock, ladders_for
from game.race.plan import BotFile, BrainPilot, Entrant, LocalPlayer
from game.storage.drivers import suits_car
from game.storage.identity import NAMELESS, Identity
from game.storage.names import distinct, name_of
from game.storage.profiles import load_profiles
from physics.course import Course
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

MAX_RIVALS = GRID_SLOTS - 1
MAX_PLAYERS = len(PLAYER_LIVERIES)

NEAR_CHAMPION, CAUTIOUS_LAP, RECKLESS_LAP = 1.045, 1.02, 0.993
"""A rival whose lap is under `NEAR_CHAMPION` times the champion's also has a cautious and a reckless line.

Their laps are the other two multiples of the rival's own.
"""
AUTOPILOT_PACE = 0.7
"""The share of the champion's speed at which a player's or a bot's car drives on after the flag."""

PLAYER_NAMES = (NAMELESS, *(f"Player {number}" for number in range(1, MAX_PLAYERS + 1)))


class Seat(NamedTuple):
    """What one player drives, and with what."""

    model: CarModel
    devices: Devices = EVERY_DEVICE


def deal(cars: Sequence[CarModel], guests: int, field_size: int) -> list[CarModel]:
    """The cars of the stock rivals, which start behind the guests."""
    return [cars[slot % len(cars)] for slot in range(guests, field_size)]


def seat_liveries(first: Identity) -> list[int]:
    """The first player's own livery, and those of a split screen's other seats."""
    return [first.livery, *PLAYER_LIVERIES[1:]]


def player_entrants(track: Track, seats: Sequence[Seat], first: Identity) -> list[Entrant]:
    _, *names = PLAYER_NAMES
    if len(seats) == 1 or first.name != NAMELESS:
        names[0] = first.name
    return [
        Entrant(name, livery, seat.model, LocalPlayer(seat.devices), autopilot(Course(track, seat.model)))
        for name, livery, seat in zip(names, seat_liveries(first), seats, strict=False)
    ]


def autopilot(course: Course) -> Racer:
    return Racer(ladders_for(course)["balanced"][0].genome, AUTOPILOT_PACE)


def guest_liveries(guests: Sequence[AnyDriver]) -> list[int]:
    """Each guest has its own livery, unless an earlier guest has the same. Then it takes a spare."""
    profiles = load_profiles() if guests else {}
    wanted = [profiles[guest.id].livery for guest in guests]
    spare = (livery for livery in GUEST_LIVERIES if livery not in wanted)
    first_to_want = {livery: wanted.index(livery) for livery in set(wanted)}
    return [livery if first_to_want[livery] == i else next(spare, livery) for i, livery in enumerate(wanted)]


def guest_entrants(track: Track, guests: Sequence[AnyDriver], models: Sequence[CarModel]) -> list[Entrant]:
    """An entrant for each guest, with a name and a livery that no other guest has."""
    courses = (Course(track, model) for model in models)
    names = distinct(map(name_of, guests), PLAYER_NAMES)
    return list(map(partial(guest_entrant, Namesakes()), courses, guests, names, guest_liveries(guests)))


def guest_entrant(namesakes: Namesakes, course: Course, guest: AnyDriver, name: str, livery: int) -> Entrant:
    """A driver races its own waypoints at full pace, with their speeds eased if they were bred for another car.

    If it has no waypoints that get round, it borrows the best stock line that was bred for no longer than it was.
    """
    entrant = partial(Entrant, name, livery, course.model, driver_id=guest.id, is_guest=True)
    if isinstance(guest, Bot):
        return entrant(BotFile(str(guest.path)), autopilot(course))
    if isinstance(guest, Brain):
        return entrant(BrainPilot(guest.weights), autopilot(course), generation=guest.generation)
    own = namesakes.driver_for_track(course, guest)
    if own and suits_car(own, course.model.id):
        wet = own.genome if own.weather == "wet" else None
        return entrant(racer=Racer(own.genome, wet=wet), generation=own.generation)
    if own and (eased := eased_for(course, own.genome)) is not None:
        return entrant(racer=Racer(eased), generation=own.generation, line="eased")
    lender = Stock(course).lender(guest)
    return entrant(racer=Racer(lender.genome), generation=lender.generation, line="borrowed")


def stock_entrants(
    track: Track,
    models: Sequence[CarModel],
    pace: FieldPace,
    seed: int,
    taken_names: Collection[str],
    may_rain: bool = False,
) -> list[Entrant]:
    """A rival for each of `models`. `seed` draws their order, and who is quick today."""
    rng = np.random.default_rng(seed)
    roster = [rival for rival in ROSTER if rival.call_sign not in taken_names]
    numbers = np.arange(len(models))
    for kind in dict.fromkeys(models):  # a rival keeps its car, whatever the lot
        slots = [slot for slot, model in enumerate(models) if model == kind]
        numbers[slots] = rng.permutation(slots)
    factors = rng.permutation(pace.factors(len(models))).tolist()
    field = [(roster[number], factor) for number, factor in zip(numbers.tolist(), factors, strict=True)]
    return in_groups(partial(_entrants_in, may_rain=may_rain), [Course(track, model) for model in models], field)


def _entrants_in(course: Course, field: list[tuple[StockRival, float]], may_rain: bool) -> list[Entrant]:
    """`field` has each rival's lap as a multiple of the champion's."""
    stock = Stock(course)
    requests = [Request(rival.call_sign, factor) for rival, factor in field]
    wet_lines = stock.wet_lines(requests) if may_rain else [None] * len(field)
    quickest = [each for each in requests if each.factor < NEAR_CHAMPION and stock.has_archive]
    risks = [Request(name, factor * risk) for name, factor in quickest for risk in (CAUTIOUS_LAP, RECKLESS_LAP)]
    other_lines = (driver.genome for driver in stock.rivals(risks))
    entrants = []
    for (rival, _), request, driver, wet in zip(field, requests, stock.rivals(requests), wet_lines, strict=True):
        racer = rival.temperament.racer(driver.genome)._replace(wet=wet)
        if request in quickest:
            racer = racer._replace(cautious=next(other_lines), reckless=next(other_lines))
        entrant = Entrant(
            rival.call_sign,
            rival.livery,
            course.model,
            racer=racer,
            driver_id=driver.id,
            generation=driver.generation,
            temperament=rival.temperament.name,
            nature=NATURES[rival.call_sign],
        )
        entrants.append(entrant)
    return entrants


def quickest_first(track: Track, entrants: Sequence[Entrant]) -> list[Entrant]:
    """Order entrants by a flying lap that each drives alone. A bot drives no such lap, and starts behind."""

    def qualify(course: Course, group: list[Entrant]) -> list[float]:
        lines = known_lines(course, [each.racer.genome for each in group if each.racer])
        for i, each in enumerate(group):
            if isinstance(each.driven_by, BrainPilot):
                lines[i] = brain_line(course, each.driven_by.weights)
        pairs = zip(group, lines, strict=True)
        return [line.lap_s(track.length_m) if line.complete and not each.is_bot else math.inf for each, line in pairs]

    laps_s = in_groups(qualify, [Course(track, each.model) for each in entrants], entrants)
    return [entrants[i] for i in np.argsort(laps_s, kind="stable")]
