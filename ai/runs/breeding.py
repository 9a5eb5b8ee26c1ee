"""Breeding a field of rivals: champions, and below each a ladder of slower drivers on other lines."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, pairwise

import numpy as np
from msgspec import structs

from ai.library import Driver, Stable
from ai.parallel.workers import Workers
from ai.runs import forebears
from ai.runs.judging import JUDGING_SEEDS, baseline_from, judge
from ai.runs.training import Training
from ai.search.method import Settings
from ai.search.origins import NoJumpError
from ai.trials.fitness import RACING_STYLES, Style, total_cost
from ai.trials.line import record_lines
from ai.waypoints.genome import Genome
from physics.course import Course

POPULATION = 64
GENERATIONS, SHARED_GENERATIONS = 82, 56
"""After its slow start, the balanced family goes on as one run, from which the three styles then branch."""
STUNT_GENERATIONS = 10
WET_GENERATIONS = 100
SIDE_GENERATIONS = forebears.GENERATIONS
"""How many generations each family's slow start has."""
FINAL_SEEDS = range(2000, 2007)
RUNGS = (0.85, 0.68, 0.5, 0.3)
"""The share of its champion's gain on the baseline that each slower driver of a style should have."""
SAMPLED = (1, 2, 3, 4, 6, 8, 11, 14, 18, 24, 32, 42, 54)
"""The generations whose leaders may take a place on a ladder."""
VARIETY_M, VARIETY_WORTH = 1.0, 0.15
"""A line this far from all the others, on average, is worth missing a rung by this much."""

CHAMPION_VALID_SHARE = 0.99
"""This share of a champion's laps must be valid, or an earlier leader takes its place."""

_FEWEST_RUNGS = 2

Watch = Callable[[Training], object]


def breed_with_forebears(
    course: Course, effort: float = 1.0, workers: Workers | None = None, watch: Watch = lambda _: None
) -> tuple[Stable, Stable]:
    """A ladder for each racing style, with a stunt driver if there is a jump; and the slower drivers met on the way.

    `effort` scales the generations that follow the slow starts. `watch` sees every racing generation.
    """
    workers = workers or Workers(0)
    families = forebears.raise_families(course, workers, SIDE_GENERATIONS, watch)
    founder = families["balanced"][-1]
    trunk = Training(course, Settings(population=POPULATION), workers, founder.genome, holds_finals=False)
    families["balanced"] += _counted_from_founder(
        founder, _sampled_leaders(trunk, round(effort * SHARED_GENERATIONS), watch)
    )
    finalists = []
    for style in RACING_STYLES:
        fork = structs.replace(trunk.checkpoint, settings=structs.replace(trunk.settings, style=style))
        branch = Training(course, fork, workers, holds_finals=False)
        _sampled_leaders(branch, round(effort * GENERATIONS), watch)
        finalists += _counted_from_founder(founder, branch.finalists())

    earlier = judge(course, list(chain(*families.values())), workers, JUDGING_SEEDS[:1])
    promising = [driver for driver in earlier if (driver.mean_s or np.inf) < trunk.checkpoint.baseline_s]
    ladders = [_ladder_of(champion, promising) for champion in _choose_champions(course, finalists, workers)]
    with suppress(NoJumpError):
        stunt = Training(course, Settings(style="stunt", population=POPULATION), workers, holds_finals=False)
        _sampled_leaders(stunt, round(effort * STUNT_GENERATIONS))
        ladders.append([stunt.champion()])
    stable = _select(course, ladders, workers)
    kept = [structs.replace(each, id=_forebear_id(each)) for each in forebears.staircase(earlier)]
    return stable, structs.replace(stable, drivers=tuple(kept))


def breed_for_the_wet(course: Course) -> Driver:
    """It starts from a computed line, since a run from a dry champion keeps to that one's apexes and their puddles."""
    workers = Workers(0)
    settings = Settings(population=POPULATION, weather="wet")
    training = Training(course, settings, workers, holds_finals=False)
    _sampled_leaders(training, WET_GENERATIONS)
    (champion,) = judge(course, [training.champion()], workers)
    return structs.replace(champion, id=f"{course.track.id}-{course.model.id}-wet-1")


def children_tried(effort: float) -> int:
    """How many genomes the generations that `breed_with_forebears` shows to `watch` have in all."""
    shared = round(effort * SHARED_GENERATIONS)
    branched = round(effort * GENERATIONS) - shared
    each_style = SIDE_GENERATIONS * forebears.POPULATION + branched * POPULATION
    return shared * POPULATION + len(RACING_STYLES) * each_style


def _counted_from_founder(founder: Driver, drivers: list[Driver]) -> list[Driver]:
    """The drivers, with their generations counted from the start of the founder's family."""
    return [structs.replace(driver, generation=founder.generation + driver.generation) for driver in drivers]


def _ladder_of(champion: Driver, promising: list[Driver]) -> list[Driver]:
    """A champion and the promising drivers of its style. If those are too few, the balanced drivers join them."""
    others = [driver for driver in promising if driver.style == champion.style]
    if sum(driver.valid_share == 1 for driver in others) < _FEWEST_RUNGS:
        others += [structs.replace(each, style=champion.style) for each in promising if each.style == "balanced"]
    return [champion, *others]


def _forebear_id(driver: Driver) -> str:
    return f"{driver.track}-{driver.car}-{driver.style}-generation-{driver.generation}"


def breed_quickly(course: Course, workers: Workers, generations: int, start: Genome | None, watch: Watch) -> Stable:
    """One balanced ladder. From a `start`, only the waypoints evolve, since the editor keeps nothing else."""
    settings = Settings(population=POPULATION * max(workers.count, 1), technique="all" if start is None else "none")
    training = Training(course, settings, workers, start, holds_finals=False)
    leaders = _sampled_leaders(training, generations, watch)
    return _select(course, [[training.champion(), *leaders]], workers)


def _sampled_leaders(training: Training, generations: int, watch: Watch = lambda _: None) -> list[Driver]:
    """Train up to a generation, and return the leaders of the `SAMPLED` ones. A new run always tries one."""
    leaders = []
    for leader in training.evolve(max(generations, 1)):
        watch(training)
        if leader.generation in SAMPLED:
            leaders.append(leader)
    return leaders


def _choose_champions(course: Course, finalists: list[Driver], workers: Workers) -> list[Driver]:
    """For each racing style, the fittest of its own branch by its own measure."""
    trials = workers.trials_each(course, [driver.genome for driver in finalists], FINAL_SEEDS)
    costs = {driver: total_cost(outcomes, driver.style) for driver, outcomes in zip(finalists, trials, strict=True)}
    return [min((each for each in finalists if each.style == style), key=costs.__getitem__) for style in RACING_STYLES]


def _select(course: Course, ladders: Sequence[Sequence[Driver]], workers: Workers) -> Stable:
    """Time everyone together, and keep each ladder's champion and the driver that best fills each rung."""
    found = baseline_from(workers, course)
    candidates = [driver for ladder in ladders for driver in ladder]
    *timed, baseline = judge(course, [*candidates, Driver.of(found.genome)], workers)
    baseline_s = baseline.mean_s or found.lap_s
    bounds = np.cumsum([0, *map(len, ladders)]).tolist()  # of each ladder in `timed`; its champion is first
    timed = [driver for start, end in pairwise(bounds) for driver in _with_reliable_champion(timed[start:end])]
    (offsets,) = workers.map(_offsets, [(course, [driver.genome for driver in timed])])
    gains_s = np.array([baseline_s - (driver.mean_s or np.inf) for driver in timed])

    picked = [champion for champion in bounds[:-1] if timed[champion].mean_s]
    for champion, end in pairwise(bounds):
        sound = [i for i in range(champion, end) if timed[i].valid_share == 1 and 0 < gains_s[i] < gains_s[champion]]
        for rung in RUNGS:
            unpicked = [i for i in sound if i not in picked]
            if unpicked:
                miss = np.abs(gains_s[unpicked] / gains_s[champion] - rung)
                variety = _variety(offsets[unpicked], offsets[picked])
                picked.append(unpicked[int((miss - VARIETY_WORTH * variety).argmin())])

    picked.sort(key=lambda i: -gains_s[i])
    return Stable(baseline_s=baseline_s, drivers=_with_ids(course, [timed[i] for i in picked]))


def _with_reliable_champion(ladder: list[Driver]) -> list[Driver]:
    """The ladder, led by its fastest reliable driver if the champion is unreliable. Reckless ladders are exempt."""
    reliable = [driver for driver in ladder if driver.valid_share >= CHAMPION_VALID_SHARE]
    if not reliable or reliable[0] is ladder[0] or ladder[0].style == "reckless":
        return ladder
    best = min(reliable, key=lambda driver: driver.mean_s or np.inf)
    return [best, *(driver for driver in ladder if driver is not best)]


def _variety(lines: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From 0 to 1, how unlike each line is to the nearest of the others. Both are [line, sample] of offsets."""
    apart_m = np.abs(lines[:, None] - others).mean(axis=2).min(axis=1)
    return np.minimum(apart_m / VARIETY_M, 1)


def _with_ids(course: Course, fastest_first: list[Driver]) -> tuple[Driver, ...]:
    """Each driver named by its style and its rank in that style."""
    ranks: Counter[Style] = Counter()
    named = []
    for driver in fastest_first:
        ranks[driver.style] += 1
        named.append(
            structs.replace(driver, id=f"{course.track.id}-{course.model.id}-{driver.style}-{ranks[driver.style]}")
        )
    return tuple(named)


def _offsets(course: Course, genomes: Sequence[Genome]) -> np.ndarray:
    """[genome, sample]: how far left of the centre line each drives."""
    return np.array([line.along(course.track, "offset_m") for line in record_lines(course, genomes)])
