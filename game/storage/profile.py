"""What the rivals have learned in Endurance races. Racecraft goes with them everywhere; lines belong to a setting."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TypeVar

import numpy as np
from msgspec import Meta, Struct

from ai.library import Waypoints, as_waypoints, setting_fingerprint
from ai.racecraft import Racer
from ai.racecraft.genes import NamedGenes, from_names, named
from assets.files import InputError, read_json, to_json, write_file
from assets.folders import data_folder
from game.race.field import Entrant
from game.race.setup import RaceSetup
from game.storage.saves import Report, read_save, saves_in

FORMAT = 1


class Habits(Struct, frozen=True):
    lessons: Annotated[int, Meta(ge=0)]
    genes: NamedGenes


class Profile(Struct, kw_only=True):
    format: int = FORMAT
    rivals: dict[str, Habits] = {}


class Lines(Struct, frozen=True):
    pace: Annotated[float, Meta(ge=0.1, le=1)]
    cautious: Waypoints
    balanced: Waypoints
    reckless: Waypoints


class LinesFile(Struct, kw_only=True):
    format: int = FORMAT
    rivals: dict[str, Lines] = {}


T = TypeVar("T", Profile, LinesFile)


def _folder() -> Path:
    return data_folder() / "endurance"


def _lines_path(setup: RaceSetup) -> Path:
    return _folder() / f"{setting_fingerprint(setup.track, setup.model)}-{setup.difficulty}.json"


def _read(path: Path, kind: type[T], report: Report) -> T | None:
    return read_save(path, lambda path: read_json(path, kind, FORMAT), report)


def _read_to_change(path: Path, kind: type[T], report: Report) -> T:
    stored = _read(path, kind, report)
    if not stored and path.exists():
        raise InputError(f"What the rivals learned was not saved, because {path} could not be read.")
    return stored or kind()


def load_profile(report: Report) -> Profile:
    return _read(_folder() / "racecraft.json", Profile, report) or Profile()


def remembered(setup: RaceSetup, report: Report) -> list[Entrant]:
    """The grid, each rival with whatever it has learned so far."""
    habits, lines = load_profile(report).rivals, (_read(_lines_path(setup), LinesFile, report) or LinesFile()).rivals
    entrants = []
    for entrant in setup.entrants():
        racer = entrant.racer
        if entrant.name in habits:
            racer = racer._replace(genes=from_names(habits[entrant.name].genes))
        if own := lines.get(entrant.name):
            cautious, balanced, reckless = map(np.array, (own.cautious, own.balanced, own.reckless))
            racer = racer._replace(genome=balanced, pace=own.pace, cautious=cautious, reckless=reckless)
        entrants.append(replace(entrant, racer=racer))
    return entrants


def remember(setup: RaceSetup, racers: Mapping[str, Racer], pupils: Sequence[str], report: Report) -> None:
    """Store the field as it is now. `pupils` names who has had a lesson since the last time, once for each."""
    path = _folder() / "racecraft.json"
    profile, lines = _read_to_change(path, Profile, report), _read_to_change(_lines_path(setup), LinesFile, report)
    for name, racer in racers.items():
        before = profile.rivals[name].lessons if name in profile.rivals else 0
        profile.rivals[name] = Habits(before + pupils.count(name), named(racer.racecraft))
        lines.rivals[name] = Lines(racer.pace, *map(as_waypoints, racer.genomes))
    write_file(_lines_path(setup), to_json(lines))
    write_file(path, to_json(profile))


def forget() -> None:
    try:
        for path in saves_in(_folder(), ".json"):
            path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot reset {_folder()}: {error.strerror}") from error
