"""The field between two rounds: the weakest give way to children of the strongest, and some copy the player."""

from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from ai.library import Driver
from ai.search.classic import crossover, mutate
from ai.search.realtime import pick_parents, weakest
from ai.waypoints.stored import Waypoint
from assets.files import InputError
from assets.progress import report, unreported
from game.career.lessons import lessons_from
from game.career.lines import as_line, lap_of, sound_laps_s, timed
from game.career.seasons import own_place, rivals_place, seated, with_line, with_season
from game.career.state import Birth, Career, Lesson, Nemesis, News, Rival
from game.storage.names import distinct
from physics.course import Course
from tracks.track import Track

DROPPED = 2
LITTER = 20
"""A child's line for a track is the quickest of this many."""
# fmt: off
NAMES = (
    "Sprout", "Locus", "Pollen", "Cilia", "Tadpole", "Exon", "Fern", "Gamete", "Hybrid", "Intron", "Jay", "Kelp",
    "Larva", "Morph", "Nymph", "Operon", "Plasmid", "Quagga", "Ribbon", "Spore", "Taxon", "Urchin", "Vector", "Wallace",
    "Xylem", "Yolk", "Zebra", "Amber", "Bract", "Clade", "Dodo", "Enzyme", "Fossil", "Gibbon", "Hopper", "Iguana",
    "Jerboa", "Krill", "Lemur", "Moth", "Newt", "Orchid", "Pupa", "Quoll", "Rhea", "Sepal", "Tendril", "Uracil",
    "Vole", "Weevil", "Axolotl", "Barnacle", "Cicada", "Diatom", "Eland", "Firefly", "Guppy", "Hydra", "Impala",
    "Koala", "Lichen", "Mantis", "Nautilus", "Okapi",
)
# fmt: on


def places_of(career: Career, rival: Rival) -> tuple[int, ...]:
    """In those of the season's races that it drove."""
    return tuple(filter(None, (rivals_place(list(result), rival.name) for result in career.current.results)))


def evolved(career: Career, own_lap: np.ndarray | None) -> Career:
    """After the last result. `own_lap` is the player's best on its track. The same two always give the same field."""
    career = seated(career)
    season = career.current
    track = season.cup.track(len(season.results) - 1)
    rng = np.random.default_rng([career.seed, season.number, len(season.results)])
    nemesis = career.nemesis or Nemesis(_nearest_rival(career))
    rivals, births = _with_children(career, nemesis.name, track, rng)

    report("Trying your lap", 0.8)
    by_name = {rival.name: rival for rival in rivals}
    pupils = [by_name[nemesis.name], *(by_name[birth.name] for birth in births)]
    lessons: list[Lesson] | None = None
    if own_lap is not None:
        with unreported(), suppress(InputError):
            lessons = lessons_from(Course(track, season.cup.model), own_lap, pupils)
    taught = {lesson.name: lesson.after for lesson in lessons or ()}
    rivals = [with_line(rival, taught[rival.name]) if rival.name in taught else rival for rival in rivals]

    news = News(
        cup=season.cup_id,
        track=track.id,
        births=tuple(births),
        lessons=tuple(lessons or ()),
        result=season.results[-1],
        had_lap=lessons is not None,
        new_nemesis="" if career.nemesis else nemesis.name,
        field_s=(mean_lap_s(career.rivals, track.id), mean_lap_s(rivals, track.id)),
    )
    gifts = career.gifts | {track.id: _gifts(career, news, rivals)}
    career = replace(career, rivals=tuple(rivals), nemesis=nemesis, news=news, gifts=gifts)
    return with_season(replace(career, births=career.births + len(births)), evolved=len(season.results))


def mean_lap_s(rivals: Sequence[Rival], track_id: str) -> float | None:
    """Of those that lap it cleanly."""
    laps_s = [lap_s for rival in rivals if (lap_s := rival.lines[track_id].best_s)]
    return round(fmean(laps_s), 3) if laps_s else None


def _nearest_rival(career: Career) -> str:
    """The one that finished next ahead of the player in the last race, or next behind if none was ahead."""
    result = list(career.current.results[-1])
    place = own_place(result)
    in_turn = [*reversed(result[: place - 1]), *result[place:]]
    return next(driver.name for driver in in_turn if not driver.is_player and not driver.is_guest)


def _with_children(
    career: Career, nemesis: str, raced: Track, rng: np.random.Generator
) -> tuple[list[Rival], list[Birth]]:
    """The field, the strongest first. Strength is the mean place, and a child is taken to have its second parent's."""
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
    names = distinct(wanted, raced_names | {career.identity.name, career.mate.name})
    children = [
        replace(old[first], name=name, seat=old[seat].seat, parents=(old[first].name, old[second].name))
        for name, seat, (first, second) in zip(names, seats, couples, strict=True)
    ]
    for index, track_id in enumerate(cup.tracks):
        report("Breeding the new rivals", 0.8 * index / len(cup.tracks))
        pairs = [(old[first].lines[track_id], old[second].lines[track_id]) for first, second in couples]
        with unreported():
            children = list(map(with_line, children, _best_of_litters(cup.course(index), pairs, rng)))

    field = list(old)
    for seat, child, (_, second) in zip(seats, children, couples, strict=True):
        field[seat] = child
        strengths[seat] = strengths[second]
    births = [_birth(career, child, old[seat], raced.id) for seat, child in zip(seats, children, strict=True)]
    return [field[i] for i in np.argsort(-strengths, kind="stable")], births


def _best_of_litters(course: Course, pairs: list[tuple[Driver, Driver]], rng: np.random.Generator) -> list[Driver]:
    """For each pair of parents' lines. Where the best child is unsafe or slower than both, it is the first's."""
    genomes = []
    for first, second in pairs:
        mother = first.genome
        father = second.genome if len(second.waypoints) == len(mother) else mother
        genomes += [mutate(crossover(mother, father, rng), rng) for _ in range(LITTER)]
    hard_laps_s = np.reshape(sound_laps_s(course, genomes), (len(pairs), LITTER))
    best = [
        as_line(genomes[LITTER * i + int(hard_laps_s[i].argmin())], 1 + max(parent.generation for parent in pair))
        for i, pair in enumerate(pairs)
    ]
    return [
        child if np.isfinite(laps_s).any() and child.best_s and lap_of(child) <= max(map(lap_of, pair)) else pair[0]
        for (child, _), pair, laps_s in zip(timed(course, best), pairs, hard_laps_s, strict=True)
    ]


def _birth(career: Career, child: Rival, dropped: Rival, track_id: str) -> Birth:
    line = child.lines[track_id]
    parents = {name: career.rival(name).lines[track_id].waypoints for name in child.parents}
    origins = tuple(tuple(name for name in parents if each in parents[name]) for each in line.waypoints)
    first, second = child.parents
    return Birth(
        name=child.name,
        parents=(first, second),
        dropped=dropped.name,
        dropped_places=places_of(career, dropped),
        dropped_lap_s=dropped.lines[track_id].best_s,
        line=line,
        origins=origins,
    )


def _gifts(career: Career, news: News, rivals: Sequence[Rival]) -> tuple[Waypoint, ...]:
    """The player's waypoints that are still in the field."""
    given = {*career.gifts.get(news.track, ())}
    given |= {lesson.after.waypoints[i] for lesson in news.lessons for i in lesson.waypoints}
    return tuple(sorted(given & {waypoint for rival in rivals for waypoint in rival.lines[news.track].waypoints}))
