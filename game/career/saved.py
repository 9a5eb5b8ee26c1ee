"""Careers, a file for each."""

from dataclasses import replace
from pathlib import Path

import msgspec

from assets.files import InputError
from game.career.state import FORMAT, Career
from game.storage.store import json_kind, saves_in, store, unique_stem

CAREER = replace(json_kind(Career, FORMAT), encode=msgspec.json.encode)
"""It is mostly genomes, and is written as one line."""


class _Overtaken(InputError):
    """Another copy of the game has saved this career since this one did."""


def _folder() -> Path:
    return store().root / "careers"


def _new_path() -> Path:
    return _folder() / f"{unique_stem()}.json"


def saved_careers() -> dict[Path, Career]:
    """The newest first."""
    return dict(reversed(store().read_all(_folder(), ".json", CAREER).items()))


def latest_career(stem: str) -> tuple[Path, Career] | None:
    """The one with this stem if it opens, and otherwise the newest that does."""
    newest_first = saves_in(_folder(), ".json")[::-1]
    for path in sorted(newest_first, key=lambda path: path.stem != stem):
        if career := store().read(path, CAREER):
            return path, career
    return None


def delete_career(path: Path) -> None:
    store().remove(path, CAREER)


class CareerFile:
    """One that is open. `stored` is what its file held, and a new career has neither."""

    def __init__(self, path: Path | None = None, stored: Career | None = None) -> None:
        self.path = path or _new_path()
        self._stored = stored

    def save(self, career: Career) -> None:
        """If two copies of the game have both played on, each keeps a career of its own."""
        expected, self._stored = self._stored, career

        def unless_overtaken(stored: Career | None) -> Career:
            if stored not in (None, expected):
                raise _Overtaken("Another copy of the game has played this career, so it goes on here as a second one.")
            return career

        try:
            store().update(self.path, CAREER, unless_overtaken)
        except _Overtaken as error:
            store().tell(str(error))
            self.path = _new_path()
            store().write(self.path, CAREER, career)
