"""A long race in which the rivals evolve."""

from collections.abc import Sequence

from ai.racecraft.learning import Learning
from ai.trials.trial import TIMED_LAPS
from game.race.events import Event
from game.race.field.grid import Entrant
from game.race.race import Race
from game.race.state import Score
from physics.specs import CarModel
from physics.state import Controls
from tracks.track import Track


class Endurance(Race):
    """There are no pits. Instead every car's tyres wear as much over the race as in ten laps, and damage is off."""

    def __init__(self, track: Track, model: CarModel, entrants: Sequence[Entrant], laps: int, seed: int = 0) -> None:
        super().__init__(track, model, entrants, laps, damage=False, seed=seed)
        self.cars["wear_rate"] = min(TIMED_LAPS / laps, 1.0)
        rivals = [score.index for score in self.scores if not score.entrant.is_player]
        self.learning = Learning(self.world, self.pilots, rivals, seed)

    def step(self, controls: Controls | None = None) -> list[Event]:
        events = super().step(controls)
        if self.time_s > 0:
            self.learning.step()
        return events

    def _complete_lap(self, score: Score) -> None:
        super()._complete_lap(score)
        if score.time_s is not None:  # laps after the flag are no test of a rival
            self.learning.frozen = True
