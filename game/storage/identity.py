"""Who the player is on the track: a name, a number and colours."""

from typing import Annotated

from msgspec import Meta, Struct

from game.liveries import PAINTS, PLAYER_PATTERNS, TRIMS, Pattern, mixed_livery

LONGEST_NAME = 14
NUMBERS = range(1, 100)
NAMELESS = "You"

Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]


class Identity(Struct, frozen=True, kw_only=True):
    name: Name = NAMELESS
    number: Annotated[int, Meta(ge=NUMBERS[0], le=NUMBERS[-1])] = 1
    paint: str = "yellow"
    trim: str = "black"
    pattern: Pattern = "pinstripes"

    def __post_init__(self) -> None:
        for value, known in ((self.paint, PAINTS), (self.trim, TRIMS), (self.pattern, PLAYER_PATTERNS)):
            if value not in known:
                raise ValueError(f"{value!r} is not one of {', '.join(known)}")

    @property
    def livery(self) -> int:
        return mixed_livery(self.paint, self.trim, self.pattern, self.number)

    @property
    def mates_livery(self) -> int:
        """The livery of a career's team-mate: the same colours, in halves, and the next number."""
        return mixed_livery(self.paint, self.trim, "halves", self.number % NUMBERS[-1] + 1)


DEFAULT_IDENTITY = Identity()
"""A player who has not chosen yet."""
