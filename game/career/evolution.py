"""The field between two rounds: the weakest give way to children of the strongest, and some copy the player."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from ai.library import Driver
from ai.rivals.copying import copy_corners, through_corner
from ai.rivals.lineage import Request
from ai.rivals.natures import NATURES
from ai.search.classic import crossover
from ai.search.mutation import nudge
from ai.search.realtime import pick_parents, weakest
from ai.trials.safety import are_safe_to_race
from ai.waypoints.genome import Genome
from ai.waypoints.stored import Waypoint
from assets.files import InputError
from assets.progress import report, unreported
from game.career.family import people_of
from game.career.lines import as_line, lap_of, timed
from game.career.names import NAMES
from game.career.seasons import own_place, rivals_place, seated, with_line, with_season
from game.career.state import DROPPED, Birth, Career, Lesson, Nemesis, Rival, RoundNews, course_key
from game.race.field.roster import ROSTER
from game.race.field.stock import Stock
from game.storage.names import distinct
from physics.course import Course

LITTER = 20
"""A child's line for a track is chosen from this many."""
BIRTH_GAIN = 0.008
"""The chosen line is the one that is nearest to being this share quicker than the first parent's."""
MOST_FROM_SECOND = 1 / 3
"""A child has at most this share of its waypoints from its second parent, so it drives much like its first."""
MOST_OF_A_NATURE = 2


def places_of(career: Career, rival: Rival) -> tuple[int, ...]:
    """A rival's place in each of the season's races that it drove."""
    return tuple(filter(None, (rivals_place(list(result), rival.name) for result in career.current.results)))


def evolved(career: Career, own_lap: np.ndarray | None) -> Career:
    """The career after the field has evolved from the latest result.

    `own_lap` is the player's best lap on that track. The same career and lap always give the same field.
    """
    career = seated(career)
    season = career.current
    course = season.cup.course(len(season.results) - 1)
    rng = np.random.default_rng([career.seed, season.number, len(season.results)])
    nemesis = career.nemesis or Nemesis(_nearest_rival(career), met_at=course.track.id)
    rivals, births = _with_children(career, nemesis.name, course, rng)

    report("Trying your lap", 0.8)
    by_name = {rival.name: rival for rival in rivals}
    pupils = [by_name[nemesis.name], *(by_name[birth.name] for birth in births)]
    lessons: list[Lesson] | None = None
    if own_lap is not None:
        with unreported(), suppress(InputError):
            lessons = _lessons_from(course, own_lap, pupils)
    taught = {lesson.name: lesson.after for lesson in lessons or ()}
    rivals = [with_line(rival, taught[rival.name]) if rival.name in taught else rival for rival in rivals]

    news = RoundNews(
        cup=season.cup_id,
        track=course.track.id,
        births=tuple(births),
        lessons=tuple(lessons or ()),
        result=season.results[-1],
        had_lap=lessons is not None,
        new_nemesis="" if career.nemesis else nemesis.name,
        field_s=(mean_lap_s(career.rivals, course), mean_lap_s(rivals, course)),
        earlier=season.results[:-1],
        grid_places=season.grid_places,
        rounds=len(season.rounds),
    )
    gifts = career.gifts | {course_key(course): _gifts(career, course, news, rivals)}
    retired = *career.retired, *(career.rival(birth.dropped).without_lines() for birth in births)
    career = replace(career, rivals=tuple(rivals), nemesis=nemesis, news=news, gifts=gifts, retired=retired)
    return with_season(replace(career, births=career.births + len(births)), evolved=len(season.results))


def mean_lap_s(rivals: Sequence[Rival], course: Course) -> float | None:
    """The mean lap time of the rivals that lap a course cleanly."""
    laps_s = [lap_s for rival in rivals if (lap_s := rival.line_for(course).best_s)]
    return round(fmean(laps_s), 3) if laps_s else None


def _lessons_from(course: Course, own_lap: np.ndarray, pupils: Sequence[Rival]) -> list[Lesson]:
    lines = [pupil.line_for(course) for pupil in pupils]
    lessons = []
    for pupil, corner, waypoints, genome, *_ in copy_corners(course, own_lap, [line.genome for line in lines]):
        ((after, _),) = timed(course, [as_line(genome, lines[pupil].generation)])
        own_path = through_corner(course.track, own_lap, corner)[["x", "y"]].tolist()
        lesson = Lesson(
            name=pupils[pupil].name,
            corner=corner,
            waypoints=waypoints,
            before=lines[pupil],
            after=after,
            own_path=tuple((round(x, 2), round(y, 2)) for x, y in own_path),
        )
        lessons.append(lesson)
    return lessons


def _nearest_rival(career: Career) -> str:
    """The rival that finished just ahead of the player in the last race, or just behind if the player led them."""
    result = list(career.current.results[-1])
    place = own_place(result)
    in_turn = [*reversed(result[: place - 1]), *result[place:]]
    return next(driver.name for driver in in_turn if not driver.is_player and not driver.is_guest)


def _with_children(
    career: Career, nemesis: str, raced: Course, rng: np.random.Generator
) -> tuple[list[Rival], list[Birth]]:
    """The new field, the strongest first, and its births.

    A rival's strength is its mean place, and a child starts with the strength of its second parent.
    """
    cup = career.current.cup
    old = career.rivals
    strengths = np.array([-fmean(places_of(career, rival)) for rival in old])
    may_go = np.array([rival.name != nemesis for rival in old])
    stays = np.ones(len(old), bool)
    for _ in range(DROPPED):
        stays[weakest(strengths, may_go & stays)] = False
    seats = np.flatnonzero(~stays).tolist()
    couples = [pick_parents(strengths, stays, rng, crossing=1.0) for _ in seats]

    wanted = (NAMES[(career.births + i) % len(NAMES)] for i in range(len(seats)))
    raced_names = {driver.name for result in career.current.results for driver in result}
    names = distinct(wanted, {*raced_names, *people_of(career), career.identity.name, career.mate.name})
    natures = Counter(rival.nature for rival, is_staying in zip(old, stays, strict=True) if is_staying)
    children = []
    for name, seat, (first, second) in zip(names, seats, couples, strict=True):
        nature = _inherited(old[first].nature, natures)
        natures[nature] += 1
        parents = old[first].name, old[second].name
        children.append(replace(old[first], name=name, seat=old[seat].seat, nature=nature, parents=parents))
    for index, course in enumerate(cup.courses):
        report("Breeding the new rivals", 0.8 * index / len(cup.tracks))
        pairs = [(old[first].line_for(course), old[second].line_for(course)) for first, second in couples]
        with unreported():
            children = list(map(with_line, children, _best_of_litters(course, pairs, children, rng)))

    field = list(old)
    for seat, child, (_, second) in zip(seats, children, couples, strict=True):
        field[seat] = child
        strengths[seat] = strengths[second]
    births = [_birth(career, child, old[seat], raced) for seat, child in zip(seats, children, strict=True)]
    return [field[i] for i in np.argsort(-strengths, kind="stable")], births


def _inherited(parents: int, in_the_field: Counter[int]) -> int:
    """The first parent's nature or, once that is common, the rarest that has the same strength or weakness."""
    if in_the_field[parents] < MOST_OF_A_NATURE:
        return parents
    natures = [NATURES[rival.call_sign] for rival in ROSTER]
    own = natures[parents]
    strengths = Counter(natures[number].strength for number in in_the_field.elements())
    akin = (i for i, each in enumerate(natures) if each.strength == own.strength or each.weakness == own.weakness)
    return min(akin, key=lambda i: (in_the_field[i], strengths[natures[i].strength]))


def _child_of(first: Genome, second: Genome, rng: np.random.Generator) -> Genome:
    """A mutated crossover that is mostly the first parent's, or a mutated copy of that parent if none is found."""
    for _ in range(LITTER if len(second) == len(first) else 0):
        child = crossover(*((first, second) if rng.random() < 0.5 else (second, first)), rng)
        if 0 < np.any(child.waypoints != first.waypoints, axis=1).mean() <= MOST_FROM_SECOND:
            return nudge(child, rng)
    return nudge(first, rng)


def _best_of_litters(
    course: Course, pairs: list[tuple[Driver, Driver]], children: list[Rival], rng: np.random.Generator
) -> list[Driver]:
    """A child's line for each pair of parents' lines.

    If no line in a litter is safe, the child gets a stock line of its nature.
    """
    lines = []
    for (first, second), child in zip(pairs, children, strict=True):
        genomes = [_child_of(first.genome, second.genome, rng) for _ in range(LITTER)]
        sound = list(compress(genomes, are_safe_to_race(course, genomes)))
        if not sound:
            stock = Stock(course)
            request = Request(child.call_sign, (first.best_s or stock.lap_s) / stock.lap_s)
            sound = [driver.genome for driver in stock.rivals([request])]
        generation = 1 + max(first.generation, second.generation)
        litter = [line for line, _ in timed(course, [as_line(genome, generation) for genome in sound])]
        wanted_s = (1 - BIRTH_GAIN) * (first.best_s or 0)
        lines.append(min(litter, key=lambda line: abs(lap_of(line) - wanted_s)))
    return lines


def _birth(career: Career, child: Rival, dropped: Rival, course: Course) -> Birth:
    line = child.line_for(course)
    parents = {name: career.rival(name).line_for(course).waypoints for name in child.parents}
    origins = tuple(tuple(name for name in parents if each in parents[name]) for each in line.waypoints)
    first, second = child.parents
    return Birth(
        name=child.name,
        parents=(first, second),
        dropped=dropped.name,
        dropped_places=places_of(career, dropped),
        dropped_lap_s=dropped.line_for(course).best_s,
        line=line,
        origins=origins,
    )


def _gifts(career: Career, course: Course, news: RoundNews, rivals: Sequence[Rival]) -> tuple[Waypoint, ...]:
    """The player's waypoints that are still in the field."""
    given = {*career.gifts.get(course_key(course), ())}
    given |= {lesson.after.waypoints[i] for lesson in news.lessons for i in lesson.waypoints}
    return tuple(sorted(given & {waypoint for rival in rivals for waypoint in rival.line_for(course).waypoints}))
