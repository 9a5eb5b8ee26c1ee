"""Breeding the team-mate, with the lab's own search."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.runs.training import Training
from ai.search.method import Settings
from ai.trials.imitation import genome_from_lap
from assets.files import InputError
from assets.progress import report, unreported
from game.career.lines import as_line, lap_of, sound_laps_s, timed
from game.career.seasons import with_line, with_season
from game.career.state import Career, Order, Schooling

POPULATION = 16
"""Small, so that a generation is worth about 1% of a lap, and a round's worth does not win the race by itself."""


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
    old = start = career.mate.lines[course.track.id]
    if order.from_lap and own_lap is not None:
        report("Copying your lap", 0)
        with unreported(), suppress(InputError):  # a lap that cannot be copied leaves it its own line
            start = as_line(genome_from_lap(course, own_lap), 0)
    seed = int(np.random.default_rng([career.seed, season.number, season.spent]).integers(2**31))
    settings = Settings(style=order.style, population=POPULATION, seed=seed)
    with unreported():
        training = Training(course, settings, Workers(0), start.genome, holds_finals=False)
    leaders = [start]
    for leader in training.evolve(order.generations, quiet=True):
        report(f"Generation {leader.generation} of {order.generations}", leader.generation / order.generations)
        leaders.append(as_line(leader.genome, start.generation + leader.generation))
    with unreported():
        leaders = [line for line, _ in timed(course, leaders)]
        hard_laps_s = sound_laps_s(course, [line.genome for line in leaders])
    sound = [line for line, lap_s in zip(leaders, hard_laps_s, strict=True) if lap_s < math.inf]
    return Schooled(min([old, *sound], key=lap_of), Schooling(old.best_s, tuple(line.best_s for line in leaders)))


def with_schooled(career: Career, schooled: Schooled) -> Career:
    career = replace(career, mate=with_line(career.mate, schooled.line))
    return with_season(career, order=None, schooling=schooled.schooling)
