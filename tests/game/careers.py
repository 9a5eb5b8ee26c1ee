"""What the career's tests share."""

from game.career.saved import CAREERS
from game.career.seasons import (
    after_race,
)
from game.career.weekend import CareerRound
from game.race.laps.champion import champion_lap
from game.race.race import Race
from game.storage.identity import Identity
from game.storage.open_save import OpenSave

ROBIN = Identity(name="Robin", number=27, paint="mint")


def round_race(career, drives=True):
    return Race(CareerRound(OpenSave(CAREERS, career), drives).plan())


def finished(career, order, drives=True):
    """After a race that ends with these names first."""
    race = round_race(career, drives)
    for score in race.scores:
        name = score.entrant.name
        score.time_s = 10.0 + (order.index(name) if name in order else 20 + score.index)
    return after_race(career, race)


def quick_lap(career):
    return champion_lap(career.current.course).points
