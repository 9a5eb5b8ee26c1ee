"""What every way to race has in common. No mode needs a window."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

from game.race.events import Event
from game.race.plan import RacePlan
from game.race.race import Race
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.storage.store import Save

Coaching = Literal["as chosen", "on", "none"]
"""Whether the coach follows the player's setting, starts switched on, or has no lap to teach from."""


class Occasion(NamedTuple):
    """What a race for points adds to its results."""

    title: str
    prizes: Sequence[str] = ()  # the prizes that the race has earned
    team: bool = False  # the race's guest is the player's team-mate
    note: str = ""  # shown in place of the prizes when there are none
    is_a_break: bool = True  # the results are a good moment to leave for the lab


class Mode(ABC):
    """A mode makes the plan of a race, hears its events and says what its result changes. A `Session` runs it."""

    coaching: ClassVar[Coaching] = "as chosen"

    @abstractmethod
    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        """Choose the field. This may read the library and drive laps, so it takes a while."""

    def hear(self, race: Race, event: Event) -> Save | None:
        """Take note of an event, and return anything that it gives to save."""
        return None

    def is_finished(self, race: Race) -> bool:
        """Whether there is nothing left for the players to do."""
        return race.finished

    def result(self, race: Race) -> Save | None:
        """Score a finished race as it stands. This is asked again as other cars finish, and the last answer holds."""
        return None

    def occasion(self, race: Race) -> Occasion | None:
        """What the results add to this race. None unless the race is for points."""
        return None
