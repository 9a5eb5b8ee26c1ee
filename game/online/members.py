"""The members of a host's game, and their names."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from msgspec import structs

from game.liveries import PAINTS
from game.online.fixture import driver_name
from game.online.framing import Allowance
from game.online.link import SILENT_FOR_S, Link
from game.online.messages import Entry, Goodbye, Listed, Programme
from game.race.field.roster import ROSTER
from game.storage.drivers import tidy_name
from game.storage.identity import LONGEST_NAME, NAMELESS, NUMBERS
from game.storage.names import variants
from tracks.track import GRID_SLOTS

GONE_AFTER_S = 1.5
"""A member who has been silent for this long is replaced by a newcomer of the same name, as the same player."""

_STARTS_A_SECOND = 0.2  # how often a member may ask for a `Start`, which carries a whole plan
_numbers = count()


@dataclass(eq=False)
class HostMember:
    """A member has no name, and is not in the lobby, until it sends an `Entry`. A lab never sends one."""

    link: Link
    code: str  # the code that let it in
    name: str = ""
    entry: Entry | None = None
    loaded: int | None = None  # the number of the race that it is ready for
    starts: Allowance = field(default_factory=lambda: Allowance(_STARTS_A_SECOND, 2))
    given_migrants: set[int] = field(default_factory=set)
    number: int = field(default_factory=lambda: next(_numbers))

    def listed(self, programme: Programme | None) -> Listed:
        assert self.entry
        entry = self.entry
        cars = programme.cars if programme else ()
        hosts_choice = cars[0].name if cars else ""
        car = next((each.name for each in cars if each.id == entry.car), hosts_choice)
        driver = entry.driver or entry.brain
        round_trip_ms = round(1000 * min(self.link.round_trip_s[0], SILENT_FOR_S))
        brings = driver_name(driver) if driver else ""
        return Listed(self.name, entry.identity.livery, entry.presence, car, brings, round_trip_ms)


class Members:
    def __init__(self) -> None:
        self.all: list[HostMember] = []

    @property
    def named(self) -> list[HostMember]:
        return [member for member in self.all if member.name]

    def called(self, name: str) -> HostMember | None:
        return next((member for member in self.named if member.name == name), None)

    def entries(self) -> dict[str, Entry]:
        """The entries of the members who want to race, by name. If there are too many, the first to join race."""
        wanting = [(each.name, each.entry) for each in self.named if each.entry and each.entry.presence != "watching"]
        return dict(wanting[:GRID_SLOTS])

    def take_entry(self, member: HostMember, entry: Entry) -> None:
        """A member whose car would look just like another's is given a paint that nobody has."""
        others = [each.entry.identity for each in self.all if each.entry and each is not member]
        if any(other.livery == entry.identity.livery for other in others):
            free = (paint for paint in PAINTS if all(other.paint != paint for other in others))
            number = next(number for number in reversed(NUMBERS) if all(other.number != number for other in others))
            identity = structs.replace(entry.identity, paint=next(free, entry.identity.paint), number=number)
            entry = structs.replace(entry, identity=identity)
        member.entry = entry

    def name(self, member: HostMember, asked: str, now_s: float, taken: list[str]) -> None:
        """Give a member the name that it asks for, with a number if someone else has that or it is `taken`."""
        asked = tidy_name(asked)
        for name in _allowed_names("Player" if asked in ("", NAMELESS) else asked, taken):
            holder = self.called(name)
            if holder and now_s - holder.link.heard_s > GONE_AFTER_S:
                holder.link.end(last=Goodbye("replaced"))
            if not self.called(name):
                member.name = name
                return


def _allowed_names(name: str, taken: list[str]) -> Iterator[str]:
    """A numbered name is kept short, so that a member who comes back can ask for it."""
    used = {*taken, *(rival.call_sign for rival in ROSTER)}
    return (each for each in variants(name, f"{name[: LONGEST_NAME - 3]} ") if each not in used)
