"""Starting the race that a plan describes."""

from game.race.modes.endurance import Endurance
from game.race.modes.trial import TimeTrial
from game.race.plan import RacePlan, RaceRules
from game.race.race import Race

RACES: dict[RaceRules, type[Race]] = {"race": Race, "time trial": TimeTrial, "endurance": Endurance}


def race_from(plan: RacePlan) -> Race:
    return RACES[plan.rules](plan)
