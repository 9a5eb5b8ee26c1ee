"""A long race in which the rivals evolve, and keep what they learn."""

from functools import partial

from msgspec.structs import replace

from ai.racecraft.learning import Learning
from ai.trials.trial_step import TIMED_LAPS
from game.race.events import Event, Finished, RivalLearned
from game.race.modes.saved_lessons import remember_habits, remember_lines, remembered
from game.race.plan import RacePlan
from game.race.race import Race
from game.race.setup import RaceSetup
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.store import Save, save_all


class Endurance(Race):
    """There are no pits. Instead every car's tyres wear as much over the race as in ten laps."""

    def __init__(self, plan: RacePlan) -> None:
        super().__init__(plan)
        self.cars["wear_rate"] = min(TIMED_LAPS / plan.laps, 1.0)
        rivals = [score.index for score in self.scores if not score.entrant.is_player]
        self.learning = Learning(self.world, self.pilots, rivals, plan.seed)

    def step(self, most: int = 1) -> list[Event]:
        """Always one step, since each needs looking at."""
        events = super().step()
        if any(isinstance(event, Finished) for event in events):  # laps after the flag test no rival
            self.learning.frozen = True
        if self.time_s > 0:
            lessons = self.learning.lessons
            known = len(lessons)
            self.learning.step()
            if len(lessons) > known:
                events.append(RivalLearned(lessons[-1].pupil))
        return events


class EnduranceSetup(RaceSetup):
    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        """Each rival starts with whatever it has learned so far. Damage is always off."""
        plan = super().plan(player)
        return replace(plan, rules="endurance", damage=False, entrants=remembered(self, plan.entrants))

    def hear(self, race: Race, event: Event) -> Save | None:
        if not isinstance(event, RivalLearned):
            return None
        rivals = (score for score in race.scores if not score.entrant.is_player)
        racers = {score.entrant.name: race.pilots.racers[score.index] for score in rivals}
        pupil = race.scores[event.car].entrant.name
        return partial(save_all, [partial(remember_lines, self, racers), partial(remember_habits, racers, pupil)])

    def level_for_player(self, race: Race) -> None:
        """Rivals that learn no longer drive at their level, so they cannot tell which level would suit."""
