"""Championships, a file for each, so that starting one never costs another."""

from pathlib import Path

from assets.files import InputError
from game.race.modes.championship import FORMAT, Championship
from game.storage.store import json_kind, store, unique_stem

CHAMPIONSHIP = json_kind(Championship, FORMAT, [dict, dict])
"""Format 2 only added fields, which have defaults, and format 3 the player's own liveries."""


def _folder() -> Path:
    return store().root / "championships"


def new_championship_path() -> Path:
    return _folder() / f"{unique_stem()}.json"


def saved_championships() -> dict[Path, Championship]:
    """The newest first."""
    return dict(reversed(store().read_all(_folder(), ".json", CHAMPIONSHIP).items()))


def save_championship(path: Path, championship: Championship) -> None:
    def unless_behind(stored: Championship | None) -> Championship:
        if stored and len(stored.results) > len(championship.results):
            raise InputError(f"This round was not saved: another copy of the game has taken {stored.name} further.")
        return championship

    store().update(path, CHAMPIONSHIP, unless_behind)
