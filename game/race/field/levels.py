"""How quick the rivals are. A level is one of five names, or a number between two of them, as in "2.25"."""

from collections.abc import Sequence
from statistics import median

import numpy as np

DIFFICULTIES = {"beginner": 1.82, "easy": 1.44, "medium": 1.23, "hard": 1.1, "champion": 1.02}
"""The lap of a rival in the middle of the field, as a multiple of the champion's."""
DEFAULT_DIFFICULTY = "easy"
_BETWEEN = {"25": "¼", "5": "½", "75": "¾"}

LEVELS = [
    level for number, name in enumerate(DIFFICULTIES, 1) for level in (name, *(f"{number}.{part}" for part in _BETWEEN))
][: -len(_BETWEEN)]
"""Every level, the slowest first."""


def lap_factor(level: str) -> float:
    """A level's lap as a multiple of the champion's. Between two named levels, each step takes off the same share."""
    named = [LEVELS.index(name) for name in DIFFICULTIES]
    return float(np.exp(np.interp(LEVELS.index(level), named, np.log(list(DIFFICULTIES.values())))))


def level_name(level: str) -> str:
    if level in DIFFICULTIES:
        return level.capitalize()
    number, part = level.split(".")
    return f"{list(DIFFICULTIES)[int(number) - 1].capitalize()} +{_BETWEEN[part]}"


def suited_level(raced: str, own_laps_s: Sequence[float], rivals_laps_s: Sequence[float]) -> str:
    """The level at which the middle of the field would lap as the player did."""
    wanted = lap_factor(raced) * median(own_laps_s) / median(rivals_laps_s)
    return min(LEVELS, key=lambda level: abs(np.log(lap_factor(level) / wanted)))
