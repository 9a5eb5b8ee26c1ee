"""A test drive of a track that is being drawn."""

from dataclasses import dataclass

from ai.racecraft.pilots import Racer
from ai.trials.baseline import centre_line_genome
from game.race.mode import Mode
from game.race.plan import Entrant, LocalPlayer, RacePlan
from game.storage.identity import DEFAULT_IDENTITY, Identity
from physics.course import SWEPT, Course

LAPS = 20
AUTOPILOT_GRIP_SHARE = 0.5
"""The share of the grip that is used by the pilot that takes the player's car over after the flag."""


@dataclass(frozen=True)
class Shakedown(Mode):
    """Alone, without damage or dust. It starts at once, since it needs neither a champion nor a baseline."""

    course: Course
    coaching = "none"

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        autopilot = Racer(centre_line_genome(self.course, AUTOPILOT_GRIP_SHARE))
        entrant = Entrant(player.name, player.livery, self.course.model, LocalPlayer(), autopilot)
        return RacePlan(track=self.course.track, conditions=SWEPT, laps=LAPS, damage=False, entrants=(entrant,))
