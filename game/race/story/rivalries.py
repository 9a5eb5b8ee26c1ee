"""The player's record against each rival, by its name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from game.race.state import RaceState
from game.storage.store import json_kind, store

FORMAT = 1
MOST_RIVALS = 1000
"""Beyond this many rivals, those that were met longest ago are forgotten."""

Count = Annotated[int, Meta(ge=0)]


class Rivalry(Struct, frozen=True):
    won: Count = 0  # races in which the player finished ahead of the rival
    lost: Count = 0


class Rivalries(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    rivals: dict[str, Rivalry] = {}  # the most recently met last


RIVALRIES = json_kind(Rivalries, FORMAT)


def _path() -> Path:
    return store().root / "rivalries.json"


def load_rivalries() -> dict[str, Rivalry]:
    return (store().read(_path(), RIVALRIES) or Rivalries()).rivals


def who_was_beaten(race: RaceState) -> dict[str, bool]:
    """For each rival of a lone player, whether the player is placed ahead of it."""
    standings = race.standings()
    own_place = standings.index(race.players[0])
    return {score.entrant.name: place > own_place for place, score in enumerate(standings) if place != own_place}


def note_result(was_beaten: Mapping[str, bool]) -> None:
    def with_result(old: Rivalries | None) -> Rivalries:
        rivals = dict(old.rivals) if old else {}
        for name, is_won in was_beaten.items():
            before = rivals.pop(name, Rivalry())
            rivals[name] = Rivalry(before.won + is_won, before.lost + (not is_won))
        return Rivalries(rivals=dict(list(rivals.items())[-MOST_RIVALS:]))

    store().update(_path(), RIVALRIES, with_result)
