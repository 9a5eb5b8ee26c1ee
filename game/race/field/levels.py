"""How quick the rivals are. A level is one of five names, or a number between two of them, as in "2.25"."""

from typing import NamedTuple

import numpy as np


class FieldPace(NamedTuple):
    middle: float  # the lap of a rival in the middle of the field, as a multiple of the champion's
    spread: float  # the quickest and the slowest lap about this share either side of that

    def factors(self, count: int) -> np.ndarray:
        """The laps of `count` rivals, as multiples of the champion's, the quickest first."""
        return self.middle * np.exp(self.spread * np.linspace(-1, 1, count) * (count > 1))


DIFFICULTIES = {
    "beginner": FieldPace(1.82, 0.05),
    "easy": FieldPace(1.44, 0.035),
    "medium": FieldPace(1.23, 0.018),
    "hard": FieldPace(1.1, 0.006),
    "champion": FieldPace(1.03, 0.002),
}
"""Slow fields are wide, so that a player who is a little off their pace still has someone to race."""
DEFAULT_DIFFICULTY = "easy"
AUTO = "auto"
"""In place of a level: the field is picked from the player's recent laps."""
_BETWEEN = {"25": "¼", "5": "½", "75": "¾"}


def _all_levels() -> list[str]:
    *easier, hardest = DIFFICULTIES
    levels = []
    for number, name in enumerate(easier, 1):
        levels += [name, *(f"{number}.{part}" for part in _BETWEEN)]
    return [*levels, hardest]


LEVELS = _all_levels()
"""Every level, the slowest first."""


def level_pace(level: str) -> FieldPace:
    """A level's pace. Between two named levels, each step takes the same share off the lap time."""
    named = [LEVELS.index(name) for name in DIFFICULTIES]
    columns = np.log(list(DIFFICULTIES.values())).T
    return FieldPace(*(float(np.exp(np.interp(LEVELS.index(level), named, column))) for column in columns))


def level_name(level: str) -> str:
    if level in (AUTO, *DIFFICULTIES):
        return level.capitalize()
    number, part = level.split(".")
    return f"{list(DIFFICULTIES)[int(number) - 1].capitalize()} +{_BETWEEN[part]}"


def next_level(level: str, steps: int) -> str:
    """The named level that is 1 harder or -1 easier, if there is one. Auto stays as it is."""
    if level == AUTO or not steps:
        return level
    onward = LEVELS[LEVELS.index(level) :: steps][1:]
    return next((each for each in onward if each in DIFFICULTIES), level)
