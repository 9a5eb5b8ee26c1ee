"""Careers, a file for each."""

from dataclasses import replace
from pathlib import Path

import msgspec

from game.career.state import FORMAT, Career
from game.storage.open_save import Shelf
from game.storage.store import json_kind, saves_in, store

CAREERS = Shelf("career", replace(json_kind(Career, FORMAT, [dict]), encode=msgspec.json.encode))
"""A career is mostly genomes, so its file is written as one line."""


def latest_career(stem: str) -> tuple[Path, Career] | None:
    """The career with this file name if it opens, and otherwise the newest that does."""
    newest_first = saves_in(CAREERS.folder, ".json")[::-1]
    for path in sorted(newest_first, key=lambda path: path.stem != stem):
        if career := store().read(path, CAREERS.kind):
            return path, career
    return None


def delete_career(path: Path) -> None:
    store().remove(path, CAREERS.kind)
