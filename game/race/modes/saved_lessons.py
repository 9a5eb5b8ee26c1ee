"""What the rivals have learned in Endurance. Racecraft is kept for all races, and lines for each course and level."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from ai.library import course_fingerprints
from ai.racecraft.genes import NamedGenes, from_names, named
from ai.racecraft.pilots import Racer
from ai.waypoints.stored import StoredGenome, Techniques, Waypoints
from game.race.plan import Entrant
from game.race.setup import RaceSetup
from game.storage.store import json_kind, saves_in, store
from physics.course import Course

FORMAT = 1


class Habits(Struct, frozen=True):
    lessons: Annotated[int, Meta(ge=0)]
    genes: NamedGenes


class HabitsFile(Struct, kw_only=True):
    format: int = FORMAT
    rivals: dict[str, Habits] = {}


class LearnedLines(Struct, frozen=True):
    pace: Annotated[float, Meta(ge=0.1, le=1)]
    cautious: Waypoints
    balanced: Waypoints
    reckless: Waypoints
    techniques: tuple[Techniques, Techniques, Techniques] = ((), (), ())  # of the three lines above


class LinesFile(Struct, kw_only=True):
    format: int = FORMAT
    rivals: dict[str, LearnedLines] = {}


HABITS = json_kind(HabitsFile, FORMAT)
LINES = replace(json_kind(LinesFile, FORMAT), encode=msgspec.json.encode)
"""This file is written as one line, since laying out a long track's waypoints would hold up a frame."""


def _habits_path() -> Path:
    return store().root / "endurance" / "racecraft.json"


def _lines_paths(setup: RaceSetup) -> list[Path]:
    """The file of lines for today's physics, and then the files for earlier physics."""
    fingerprints = course_fingerprints(Course(setup.track, setup.model))
    return [_habits_path().with_name(f"{each}-{setup.difficulty}.json") for each in fingerprints]


def _stored_lines(setup: RaceSetup) -> dict[str, LearnedLines]:
    """By a rival's name, the lines that it learned last."""
    files = (store().read(path, LINES) or LinesFile() for path in reversed(_lines_paths(setup)))
    return {name: lines for file in files for name, lines in file.rivals.items()}


def load_habits() -> HabitsFile:
    return store().read(_habits_path(), HABITS) or HabitsFile()


def remembered(setup: RaceSetup, entrants: Sequence[Entrant], with_lines: bool) -> tuple[Entrant, ...]:
    """The entrants, each rival with whatever it has learned so far."""
    habits = load_habits().rivals
    lines = _stored_lines(setup) if with_lines else {}

    def taught(entrant: Entrant) -> Entrant:
        racer = entrant.racer
        if not racer or not entrant.temperament:
            return entrant
        if entrant.name in habits:
            racer = racer._replace(genes=from_names(habits[entrant.name].genes))
        if own := lines.get(entrant.name):
            styles = zip((own.cautious, own.balanced, own.reckless), own.techniques, strict=True)
            cautious, balanced, reckless = (StoredGenome(waypoints=w, technique=t).genome for w, t in styles)
            racer = racer._replace(genome=balanced, pace=own.pace, cautious=None, reckless=None)
            if not cautious == balanced == reckless:
                racer = racer._replace(cautious=cautious, reckless=reckless)
        return structs.replace(entrant, racer=racer)

    return tuple(map(taught, entrants))


def remember_habits(racers: Mapping[str, Racer], pupil: str) -> None:
    """Save the rivals' racecraft as it is after one of them has had a lesson."""

    def taught(stored: HabitsFile | None) -> HabitsFile:
        file = stored or HabitsFile()
        for name, racer in racers.items():
            before = file.rivals[name].lessons if name in file.rivals else 0
            file.rivals[name] = Habits(before + (name == pupil), named(racer.racecraft))
        return file

    store().update(_habits_path(), HABITS, taught)


def remember_lines(setup: RaceSetup, racers: Mapping[str, Racer]) -> None:
    lines = {name: _lines_of(racer) for name, racer in racers.items()}
    path, *_ = _lines_paths(setup)
    store().update(path, LINES, lambda stored: LinesFile(rivals=(stored or LinesFile()).rivals | lines))


def _lines_of(racer: Racer) -> LearnedLines:
    cautious, balanced, reckless = map(StoredGenome.of, racer.genomes)
    techniques = cautious.technique, balanced.technique, reckless.technique
    return LearnedLines(racer.pace, cautious.waypoints, balanced.waypoints, reckless.waypoints, techniques)


def forget() -> None:
    for path in saves_in(_habits_path().parent, ".json"):
        store().remove(path, HABITS if path == _habits_path() else LINES)
