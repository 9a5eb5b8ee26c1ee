"""Reading a run's censuses: a generation's genomes, its laps once more, and a car's ancestors."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ai.search.census import Census
from ai.search.choice import search_for
from ai.search.method import BirthRecord
from ai.trials.line import Line, record_first_laps
from ai.waypoints.genome import Genome
from physics.course import Course
from tracks.track import Track


class Ancestor(NamedTuple):
    generation: int  # in which it was first seen
    genome: Genome
    birth: BirthRecord | None = None


def genomes_of(track: Track, census: Census) -> list[Genome]:
    """A generation's genomes, in the order of `CensusMember.index`."""
    stored = census.stored_genomes
    if len(stored) == len(census.members):
        return stored
    search = search_for(track, census.settings)
    return search.ask(stored, census.generation - 1, np.random.default_rng(census.breeding_seed))


def drive_again(course: Course, census: Census, genomes: Sequence[Genome]) -> list[Line]:
    """The first lap of a generation's trial, under the same seed. That generation's genomes repeat what they did."""
    stint = search_for(course.track, census.settings).stint
    return record_first_laps(course, genomes, census.trial_seed, stint._replace(lap_limit_s=census.lap_limit_s))


def ancestry(newest_first: Iterable[Census], index: int) -> list[Ancestor]:
    """The ancestors of a member of the newest census, from the oldest on record to the member itself.

    The line follows the parent that gave most waypoints. For `tuned`, that is each generation's one parent.
    """
    line: list[Ancestor] = []
    sought: Genome | None = None
    for census in newest_first:
        genomes = census.stored_genomes
        if census.moves:
            line.append(Ancestor(census.generation, genomes[0]))
            sought = genomes[0]
            continue
        if sought is not None:
            ranked = (member.index for member in census.members)
            found = next((each for each in ranked if genomes[each] == sought), None)
            if found is None:  # a migrant
                break
            index = found
        birth = census.members[census.rank_of(index)].birth
        sought = genomes[birth.main_parent(census.waypoints) if birth else index]
        if line and line[-1].birth is None and line[-1].genome == genomes[index]:
            line.pop()  # the genome survived from an earlier generation, so it is listed there
        line.append(Ancestor(census.generation, genomes[index], birth))
    return line[::-1]
