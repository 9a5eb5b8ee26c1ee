"""Breeding the team-mate, a little quicker in each generation."""

from contextlib import suppress
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ai.library import Driver
from ai.rivals.comfort import Comfort
from ai.rivals.family import Family, breed_generation
from ai.search.tuned import STYLE_WEIGHTS
from ai.trials.imitation import genome_from_lap
from ai.trials.proving import are_sound
from ai.waypoints.genome import Genome, at_pace
from ai.waypoints.stored import StoredGenome
from assets.files import InputError
from assets.progress import report, unreported
from game.career.lines import as_line, lap_of, timed
from game.career.seasons import with_line, with_season
from game.career.state import Career, Order, Schooling
from physics.course import Course

POPULATION = 64
GAIN = 0.01
"""Each generation is comfortable at speeds this share higher, so a round's worth does not win the race by itself."""
MOST_GAIN_FROM_LAP, MOST_LOSS_FROM_LAP = 0.02, 0.01
"""A copy of the player's lap starts within these shares of the team-mate's own lap time, or is not used."""
_COPY_PACES = np.geomspace(0.55, 1.35, 48)


class Schooled(NamedTuple):
    line: Driver
    schooling: Schooling


def with_order(career: Career, order: Order) -> Career:
    """Its generations are spent from this moment."""
    season = career.current
    if season.order or order.generations > season.generations_left:
        raise InputError(f"{career.mate.name} cannot be bred for that long before this round.")
    career = replace(career, mate=replace(career.mate, style=order.style))
    return with_season(career, order=order, spent=season.spent + order.generations)


def carry_out(career: Career, order: Order, own_lap: np.ndarray | None) -> Schooled:
    """The same career and lap always give the same line. The team-mate keeps its old one unless a new is quicker."""
    season = career.current
    course = season.course
    old = career.mate.lines[course.track.id]
    report("Copying your lap" if order.from_lap else "Starting", 0)
    with unreported():
        copy = _copy_of(course, own_lap, old) if order.from_lap and own_lap is not None else None
        ((start, path),) = timed(course, [copy or old])
    comfort = Comfort.of(course.track, path)
    seed = int(np.random.default_rng([career.seed, season.number, season.spent]).integers(2**31))
    weights = STYLE_WEIGHTS[order.style]
    family = Family(course.track, start.genome, comfort, weights, 1.0, [seed], POPULATION)
    leaders = [start]
    for number in range(1, order.generations + 1):
        with unreported():
            family.mind(comfort.quicker((1 + GAIN) ** number))
            breed_generation(course, [family], number, seed + number)
            child = _sound_lines(course, family.parents[:1], start.generation + number)
        leaders.append(min([leaders[-1], *child], key=lap_of))
        report(f"Generation {number} of {order.generations}", number / order.generations)
    genomes = tuple(StoredGenome.of(line.genome) for line in leaders)
    schooling = Schooling(old.best_s, tuple(line.best_s for line in leaders), genomes, order.from_lap and not copy)
    return Schooled(min(old, leaders[-1], key=lap_of), schooling)


def _sound_lines(course: Course, genomes: list[Genome], generation: int) -> list[Driver]:
    sound = compress(genomes, are_sound(course, genomes, is_strict=True))
    return [line for line, _ in timed(course, [as_line(genome, generation) for genome in sound])]


def _copy_of(course: Course, own_lap: np.ndarray, old: Driver) -> Driver | None:
    """The player's line and habits, at about the team-mate's own pace."""
    with suppress(InputError):  # the lap cannot be copied
        copy = genome_from_lap(course, own_lap)
        lines = _sound_lines(course, [at_pace(copy, pace) for pace in _COPY_PACES], old.generation)
        own_s = float(own_lap["time_s"][-1])
        wanted_s = min(max(own_s, (1 - MOST_GAIN_FROM_LAP) * old.best_s), old.best_s) if old.best_s else own_s
        nearest = min(lines, key=lambda line: abs(lap_of(line) - wanted_s), default=None)
        if nearest and nearest.best_s and nearest.best_s < (1 + MOST_LOSS_FROM_LAP) * lap_of(old):
            return nearest
    return None


def with_schooled(career: Career, schooled: Schooled) -> Career:
    career = replace(career, mate=with_line(career.mate, schooled.line))
    return with_season(career, order=None, schooling=schooled.schooling)
