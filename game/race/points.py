"""Points over several rounds, for championships, careers and tournaments."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from game.race.plan import LiveryNumber
from game.race.state import RaceState, Score
from tracks.track import GRID_SLOTS

POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 3, 2, 1, 0)
PODIUM = 3


class Placing(Struct, frozen=True):
    """Who took a place in a round."""

    name: Annotated[str, Meta(max_length=100)]
    livery: LiveryNumber
    is_player: bool = False
    is_guest: bool = False
    car: Annotated[str, Meta(max_length=300)] = ""  # the car's id; format 1 had one car for all
    retired: bool = False  # a car that retired scores nothing


class Standing(NamedTuple):
    driver: Placing
    places: list[int | None]  # in each round so far, from 1; None where it did not race, or retired
    points: int


RoundOrder = Annotated[tuple[Placing, ...], Meta(min_length=1, max_length=GRID_SLOTS)]
"""The order of one round, the winner first."""


def points_for(place: int, score: Score) -> int:
    """`place` counts from 1."""
    return 0 if score.retired else POINTS[place - 1]


def result_of(race: RaceState) -> tuple[Placing, ...]:
    """Cars that are still racing are placed as they stand."""
    order = []
    for score in race.standings():
        car = score.entrant
        order.append(Placing(car.name, car.livery, car.is_player, car.is_guest, car.model.id, bool(score.retired)))
    return tuple(order)


def standings_after(results: Sequence[RoundOrder], seat_of: Callable[[Placing], Hashable]) -> list[Standing]:
    """Points belong to a seat, which is shown with its latest driver.

    A tie goes to the seat with the better best result, then the better second best and so on, then the latest round.
    """
    rounds = [
        {seat_of(driver): place for place, driver in enumerate(order, 1) if not driver.retired} for order in results
    ]
    latest: dict[Hashable, Placing] = {}
    for order in reversed(results):
        for driver in order:
            latest.setdefault(seat_of(driver), driver)
    rows = []
    for seat, driver in latest.items():
        places = [found.get(seat) for found in rounds]
        rows.append(Standing(driver, places, sum(POINTS[place - 1] for place in places if place)))
    return sorted(rows, key=lambda row: (-row.points, sorted(place or math.inf for place in row.places)))
