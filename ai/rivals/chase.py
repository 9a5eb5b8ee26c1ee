"""Breeding quicker lines during a race. It is plain data in and out, so that another process can do it.

Each rival is its own family, so the field gets quicker and its drivers stay different. A family is comfortable with
the speeds that its rival started the race with, times a share that grows with the race's time and with nothing else.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ai.parallel.groups import in_groups
from ai.rivals.comfort import Comfort
from ai.rivals.copying import copy_corners, with_waypoints_of
from ai.rivals.family import Family, breed_generation, rivals_weights
from ai.trials.line import Line, record_lines
from ai.waypoints.genome import Genome
from assets.files import InputError
from physics.course import Course

GENERATIONS = 3
"""How many generations a family breeds each time that its turn comes."""
MUTATION = 0.7
MOST_COPIED_CORNERS = 2


class Contender(NamedTuple):
    """A rival as it is now."""

    car: int
    course: Course
    first: Comfort  # the speeds and the line that it started with
    genome: Genome
    line: Line
    copied: tuple[int, ...] = ()  # its waypoints that came from the player's lap, which do not mutate
    corners: tuple[int, ...] = ()  # the corners that it has copied from the player's lap

    @property
    def lap_s(self) -> float:
        return self.line.lap_s(self.course.track.length_m)


class Litter(NamedTuple):
    """What is to be bred in one turn."""

    contenders: tuple[Contender, ...]
    growth: float  # comfortable speeds, as a multiple of the first
    seed: int
    own_lap: np.ndarray | None = None  # the player's best so far, as `LinePoint`s, for the first contender to try


def breed_litter(litter: Litter) -> list[Contender]:
    """Each contender with its new genome, or as it was if that is no quicker or not clean."""

    def breed(course: Course, contenders: list[Contender]) -> list[Contender]:
        return _next_generations(course, contenders, litter)

    bred = in_groups(breed, [each.course for each in litter.contenders], litter.contenders)
    if litter.own_lap is not None and len(bred[0].corners) < MOST_COPIED_CORNERS:
        bred[0] = _with_players_corner(bred[0], litter.own_lap)
    return bred


def _next_generations(course: Course, contenders: list[Contender], litter: Litter) -> list[Contender]:
    families = [
        Family(
            course.track,
            each.genome,
            each.first.quicker(litter.growth),
            rivals_weights(),
            MUTATION,
            [litter.seed, each.car],
        )
        for each in contenders
    ]
    for generation in range(GENERATIONS):
        breed_generation(course, families, generation, litter.seed + generation)
    genomes = [
        with_waypoints_of(family.parents[0], each.genome, each.copied)
        for family, each in zip(families, contenders, strict=True)
    ]
    lines = record_lines(course, genomes)
    children = [
        each._replace(genome=genome, line=line) for each, genome, line in zip(contenders, genomes, lines, strict=True)
    ]
    return [
        child if child.line.is_clean_lap and child.lap_s < parent.lap_s else parent
        for parent, child in zip(contenders, children, strict=True)
    ]


def _with_players_corner(contender: Contender, own_lap: np.ndarray) -> Contender:
    with suppress(InputError):  # the lap cannot be copied
        for copied in copy_corners(contender.course, own_lap, [contender.genome]):
            return contender._replace(
                genome=copied.genome,
                line=copied.line,
                copied=tuple(sorted({*contender.copied, *copied.waypoints})),
                corners=(*contender.corners, copied.corner),
            )
    return contender
