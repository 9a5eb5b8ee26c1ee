"""A long race in which the rivals evolve, and keep what they learn."""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from ai.racecraft.learning import Learning
from ai.trials.trial_step import TIMED_LAPS
from game.race.events import Event, Finished, LinesBred, PlayerLap, RivalLearned
from game.race.field.levels import AUTO, FieldPace
from game.race.modes.chase import Chase
from game.race.modes.saved_lessons import remember_habits, remember_lines, remembered
from game.race.plan import RacePlan, WaypointPilot
from game.race.race import Race
from game.race.setup import RaceSetup
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.store import Save

RATE_PER_SLOWNESS = 0.022
"""Rivals that are 50% slower than the champion may gain 50% of this share of their lap time in each lap."""
LEAST_RATE, MOST_RATE = 0.002, 0.015
MOST_AUTO_HANDICAP = 1.08
"""On Auto the field starts slower than the player, so as to draw level at half distance, but by no more than this."""


def learning_rate(lap_factor: float) -> float:
    return min(max(RATE_PER_SLOWNESS * (lap_factor - 1), LEAST_RATE), MOST_RATE)


class Endurance(Race):
    """There are no pits. Instead every car's tyres wear as much over the race as in ten laps."""

    def __init__(self, plan: RacePlan) -> None:
        super().__init__(plan)
        self.cars["wear_rate"] = min(TIMED_LAPS / plan.laps, 1.0)
        rivals = [score.index for score in self.scores if isinstance(score.entrant.driven_by, WaypointPilot)]
        self.learning = Learning(self.world, self.pilots, rivals, plan.seed)
        """Evolves the rivals' racecraft."""
        self.chase = Chase(self, rivals)
        """Evolves the rivals' lines."""

    def is_ready(self, within_s: float) -> bool:
        return super().is_ready(within_s) and (self.learning.frozen or self.chase.is_ready(within_s))

    def step(self, most: int = 1) -> list[Event]:
        """Take one step, whatever `most` is, since the learning must see every step."""
        events = super().step()
        if any(isinstance(event, Finished) for event in events):  # laps after the flag test no rival
            self.learning.frozen = True
        if self.time_s > 0:
            lessons = self.learning.lessons
            known = len(lessons)
            self.learning.step()
            if len(lessons) > known:
                events.append(RivalLearned(lessons[-1].pupil))
            if not self.learning.frozen and (gains := self.chase.step()):
                events.append(LinesBred(gains[0].car))
        return events


@dataclass(frozen=True)
class EnduranceSetup(RaceSetup):
    remembers: bool = True  # the rivals start with what they have learned, and keep what they learn

    @property
    def _keeps_lines(self) -> bool:
        """Auto picks a field for each race, so its rivals keep only their racecraft."""
        return self.remembers and self.difficulty != AUTO

    def field_pace(self) -> FieldPace:
        pace = super().field_pace()
        if self.difficulty != AUTO or not self.players:
            return pace
        handicap = min(1 + learning_rate(pace.middle) * self.laps / 2, MOST_AUTO_HANDICAP)
        return pace._replace(middle=pace.middle * handicap)

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        """Damage is always off."""
        plan = super().plan(player)
        entrants = remembered(self, plan.entrants, self._keeps_lines) if self.remembers else plan.entrants
        rate = learning_rate(self.field_pace().middle)
        return replace(plan, rules="endurance", damage=False, learning_rate=rate, entrants=self.in_order(entrants))

    def hear(self, race: Race, event: Event) -> Save | None:
        if isinstance(event, PlayerLap) and isinstance(race, Endurance):
            if event.counts and event.lap.time_s <= (race.scores[event.car].best_s or 0):
                race.chase.own_lap = event.lap.points
            return None
        if not (self.remembers and isinstance(event, RivalLearned | LinesBred)):
            return None
        rivals = (score for score in race.scores if score.entrant.temperament)
        racers = {score.entrant.name: race.pilots.racers[score.index] for score in rivals}
        if isinstance(event, RivalLearned):
            return partial(remember_habits, racers, race.scores[event.car].entrant.name)
        return partial(remember_lines, self, racers) if self._keeps_lines else None
