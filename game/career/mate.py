"""Breeding the team-mate, a little quicker in each generation."""

from functools import reduce
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ai.library import Driver
from ai.rivals.comfort import Comfort
from ai.rivals.family import Family, breed_generation
from ai.search.tuned import STYLE_WEIGHTS
from ai.trials.fitness import Style
from ai.trials.imitation import genome_from_lap
from ai.trials.safety import are_safe_to_race
from ai.waypoints.genome import Genome, at_pace, blend
from ai.waypoints.stored import StoredGenome
from assets.files import InputError
from assets.progress import report, unreported
from game.career.lines import as_line, lap_of, timed
from game.career.seasons import with_line, with_season
from game.career.state import Career, Order, Schooling
from physics.course import Course

POPULATION = 32
GAIN = 0.0045
"""The share of its lap time that a generation aims to gain. At this rate the team-mate needs a season to lead."""
_COMFORT_GAIN = 0.01
"""Each generation is comfortable at speeds this share higher than its parent's."""
_STEPS = (0.25, 0.5, 0.75, 1.0, 1.3)
"""The shares of the way from the parent to its heir at which the next line is looked for."""
_COPY_PACES = np.geomspace(0.55, 1.8, 48)
_FINER_PACES = np.geomspace(0.98, 1.02, 11)


class MateGeneration(NamedTuple):
    """What one generation of an order has bred."""

    lines: list[Driver]  # for each of the cup's tracks
    could_not_copy: bool


def with_order(career: Career, order: Order) -> Career:
    """The career with an order to breed the team-mate. The order's generations count as spent at once."""
    season = career.current
    if season.order or order.generations > season.generations_left:
        raise InputError(f"{career.mate.name} cannot be bred for that long before this round.")
    career = replace(career, mate=replace(career.mate, style=order.style))
    return with_season(career, order=order, spent=season.spent + order.generations)


def next_generation(career: Career, own_lap: np.ndarray | None) -> MateGeneration:
    """One generation of the season's order. The same career and lap always give the same lines.

    It is bred on every track of the cup, so that the team-mate brings its gains to the next round.
    """
    season = career.current
    order = season.order
    assert order
    seed = int(np.random.default_rng([career.seed, season.number, season.spent - order.generations]).integers(2**31))
    lines = []
    could_not_copy = False
    for index, course in enumerate(season.cup.courses):
        report(f"Breeding at {course.track.name}", index / len(season.cup.tracks))
        line = career.mate.line_for(course)
        with unreported():
            copy = None
            if order.from_lap and course.track.id == season.track.id:
                copy = _copy_of(course, own_lap, line) if own_lap is not None else None
                could_not_copy = not copy
            lines.append(_bred_from(course, copy or line, order.style, seed, (1 - GAIN) * (line.best_s or 0)))
    return MateGeneration(lines, could_not_copy)


def _bred_from(course: Course, parent: Driver, style: Style, seed: int, wanted_s: float) -> Driver:
    """The safe line that is quicker than the parent and nearest to `wanted_s`. With no such line, the parent."""
    ((_, path),) = timed(course, [parent])
    comfort = Comfort.of(course.track, path).quicker(1 + _COMFORT_GAIN)
    family = Family(course.track, parent.genome, comfort, STYLE_WEIGHTS[style], 1.0, [seed], POPULATION)
    breed_generation(course, [family], 1, seed)
    steps = [blend(parent.genome, family.parents[0], share) for share in _STEPS]
    quicker = [line for line in _sound_lines(course, steps, parent.generation + 1) if lap_of(line) < lap_of(parent)]
    return _nearest(quicker, wanted_s) or parent


def _sound_lines(course: Course, genomes: list[Genome], generation: int) -> list[Driver]:
    sound = compress(genomes, are_safe_to_race(course, genomes, is_strict=True))
    return [line for line, _ in timed(course, [as_line(genome, generation) for genome in sound])]


def _nearest(lines: list[Driver], wanted_s: float) -> Driver | None:
    return min(lines, key=lambda line: abs(lap_of(line) - wanted_s), default=None)


def _copy_of(course: Course, own_lap: np.ndarray, old: Driver) -> Driver | None:
    """The player's line and habits, at the team-mate's own pace. None if that pace is not safe on that line."""
    wanted_s = old.best_s or float(own_lap["time_s"][-1])
    try:
        genome = genome_from_lap(course, own_lap)
    except InputError:
        return None
    rough = _nearest(_sound_lines(course, [at_pace(genome, pace) for pace in _COPY_PACES], old.generation), wanted_s)
    if not rough:
        return None
    finer = _sound_lines(course, [at_pace(rough.genome, pace) for pace in _FINER_PACES], old.generation)
    return _nearest([line for line in finer if lap_of(line) <= lap_of(old)], wanted_s)


def with_generation(career: Career, generation: MateGeneration) -> Career:
    """The career after one generation of its order. Later generations start from the team-mate's own line."""
    season = career.current
    assert season.order
    before = career.mate.line_for(season.course)
    mate = reduce(with_line, generation.lines, career.mate)
    after = mate.line_for(season.course)
    schooling = season.schooling
    if not schooling or not schooling.leaders:
        schooling = Schooling(before.best_s, (before.best_s,), (StoredGenome.of(before.genome),))
    schooling = replace(
        schooling,
        laps_s=(*schooling.laps_s, after.best_s),
        leaders=(*schooling.leaders, StoredGenome.of(after.genome)),
        could_not_copy=schooling.could_not_copy or generation.could_not_copy,
    )
    left = season.order.generations - 1
    order = Order(season.order.style, False, left) if left else None
    return with_season(replace(career, mate=mate), order=order, schooling=schooling)
