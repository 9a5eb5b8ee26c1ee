"""The day's time trial and race. They are like any other, and also keep the day's result."""

from dataclasses import dataclass
from functools import partial
from typing import Self

from game.race.daily.day import Daily, daily_with
from game.race.daily.history import DayPlacing, note_day
from game.race.events import Event, PlayerLap
from game.race.field.grid import MAX_RIVALS
from game.race.laps.champion import Medal
from game.race.laps.ghosts import Ghost
from game.race.modes.trial import TrialSetup
from game.race.race import Race
from game.race.setup import RaceSetup
from game.storage.preferences import Preferences
from game.storage.store import Save

RACE_LAPS = 3


def _noting_record(daily: Daily, event: Event) -> Save | None:
    """The save that notes a new record in the day's result. The session saves the lap itself first."""
    return partial(note_day, daily) if isinstance(event, PlayerLap) and event.is_record else None


@dataclass(frozen=True, kw_only=True)
class DailyTrial(TrialSetup):
    daily: Daily

    def medals(self) -> list[Medal]:
        return self.daily.medals

    def unbred_name(self) -> str:
        return "baseline"

    def hear(self, race: Race, event: Event) -> Save | None:
        return _noting_record(self.daily, event)


@dataclass(frozen=True, kw_only=True)
class DailyRace(RaceSetup):
    daily: Daily

    @classmethod
    def at(cls, daily: Daily, preferences: Preferences) -> Self:
        """The player starts last in a full field. The difficulty and the damage are as the player likes them."""
        same_for_all = {"laps": RACE_LAPS, "rivals": MAX_RIVALS, "grid": 0, "order": "qualifying", "seed": daily.seed}
        return cls.preferred(preferences, daily.course, daily=daily, **same_for_all)

    def hear(self, race: Race, event: Event) -> Save | None:
        return _noting_record(self.daily, event)

    def result(self, race: Race) -> Save | None:
        """A place counts once it is settled, if the player drove the whole race."""
        (player,) = race.players
        if not race.settled or player.time_s is None or player.laps_stood_in:
            return None
        return partial(note_day, self.daily, DayPlacing(race.standings().index(player) + 1, self.difficulty))


def trial_against(ghost: Ghost) -> TrialSetup:
    """A time trial against a ghost. On a track of the day, in that day's car, it is the day's time trial."""
    daily = daily_with(ghost.course)
    return DailyTrial(ghost.course, ghost, daily=daily) if daily else TrialSetup(ghost.course, ghost)
