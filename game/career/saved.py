"""Careers, a file for each."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from game.career.cups import cup_called
from game.career.state import FORMAT, Career, line_key
from game.storage.open_save import Shelf
from game.storage.store import json_kind, saves_in, store

_FIRST_CUP_UNTIL_FORMAT_2 = ("clover", "crossover") * 2


def _to_format_3(fields: dict[str, Any]) -> dict[str, Any]:
    """Lines and gifts are kept by track and car, not by track, and a season keeps its own list of rounds."""
    keys: dict[str, str] = {}
    try:
        for driver in (*fields["rivals"], fields["mate"]):
            lines = driver.get("lines", {})
            keys |= {track_id: line_key(track_id, line["car"]) for track_id, line in lines.items()}
            driver["lines"] = {keys[track_id]: line for track_id, line in lines.items()}
        fields["gifts"] = {keys[track]: gifts for track, gifts in fields.get("gifts", {}).items() if track in keys}
        if season := fields.get("season"):
            cup = cup_called(season["cup_id"])
            season["rounds"] = _FIRST_CUP_UNTIL_FORMAT_2 if cup.id == "seedling" else cup.rounds
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("its rivals, team-mate or season are damaged") from error
    return fields


CAREERS = Shelf("career", replace(json_kind(Career, FORMAT, [dict, _to_format_3]), encode=msgspec.json.encode))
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
