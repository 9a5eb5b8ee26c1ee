"""Breeding the champions of a track and car, and below each a ladder of slower drivers on other lines."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from msgspec import structs

from ai.library import Driver, Stable, driver_id
from ai.parallel.workers import Workers
from ai.runs.judging import JUDGING_SEEDS, judge, lap_table
from ai.runs.ladders import CHAMPION_VALID_SHARE, ladder_of, stable_of, with_ids
from ai.runs.perfect_lap import breed_perfect_lap
from ai.runs.training import Training
from ai.search.method import Settings
from ai.search.origins import NoJumpError, smooth_start
from ai.trials.fitness import RACING_STYLES, Style, cost
from ai.trials.trial import Outcome
from ai.waypoints.genome import Genome, at_pace, blend
from physics.course import Course

POPULATION = 64
SHARED_GENERATIONS, MIGRATION_GENERATION, GENERATIONS = 70, 95, 120
"""One balanced run branches into the three styles. Each branch may once take a driver from another, and goes on."""
STUNT_GENERATIONS, WET_GENERATIONS, PERFECT_GENERATIONS = 10, 100, 45
MIGRATION_SEEDS, FINAL_SEEDS = range(3000, 3004), range(2000, 2008)
FINALIST_EVERY = 8
"""The leader of every so many generations of a branch is a finalist too, in case the branch goes astray later."""

CROSSING_SHARES, CROSSING_PACES = (0.35, 0.7), (0.995, 0.985)
"""In the last generation: how far a blend goes towards the other champion, and the paces of the slower children."""
CROSSING_SEEDS: dict[Style, range] = {"cautious": range(4000, 4048), "balanced": range(4000, 4020)}

SIDE_POPULATION, SIDE_GENERATIONS, SIDE_PACE = 24, 16, 0.9
"""Each style has a small family of its own for its ladder, which begins at this share of a computed line's speeds."""
LEANS: dict[Style, float] = {"cautious": 0.6, "balanced": 0.0, "reckless": -0.7}
"""Where each such family starts, from -1 on the right of the road to 1 on the left."""
SAMPLED = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 22, 30, 42)
"""The generations whose leaders may take a place on a ladder."""
CONTENDERS = 5
"""How many of a branch's best drivers are timed, in case the very best is unreliable."""

Watch = Callable[[Training], object]


def breed_stable(
    course: Course, effort: float = 1.0, workers: Workers | None = None, watch: Watch = lambda _: None
) -> Stable:
    """A ladder for each racing style, a stunt driver if there is a jump, and a driver for one perfect lap.

    `effort` scales the champions' generations. `watch` sees every racing generation.
    """
    workers = workers or Workers(0)
    trunk = Training(course, Settings(population=POPULATION), workers, holds_finals=False)
    earlier = _sampled_leaders(trunk, round(effort * SHARED_GENERATIONS), watch)
    contenders = _contenders_from(trunk, effort, workers, watch)
    for style in RACING_STYLES:
        earlier += _side_family(course, style, workers, watch)
    earlier = judge(course, earlier, workers, JUDGING_SEEDS[:1])
    promising = [driver for driver in earlier if (driver.mean_s or np.inf) < trunk.checkpoint.baseline_s]
    ladders = [ladder_of(best, promising) for best in contenders]
    with suppress(NoJumpError):
        stunt = Training(course, Settings(style="stunt", population=POPULATION), workers, holds_finals=False)
        _sampled_leaders(stunt, round(effort * STUNT_GENERATIONS))
        ladders.append([stunt.champion()])
    perfect = breed_perfect_lap(course, contenders[-1][0], round(effort * PERFECT_GENERATIONS), workers)
    stable = structs.replace(stable_of(course, ladders, workers), perfect=perfect)
    return with_champions_crossed(course, stable, workers)


def with_champions_crossed(course: Course, stable: Stable, workers: Workers) -> Stable:
    """One last generation for the cautious and the balanced champion, judged on enough laps to meet rare mishaps.

    Each has children that are a little slower. The balanced one also has blends with the other two champions.
    An unreliable child never succeeds.
    """
    champions = [stable.ladder(style)[0] for style in RACING_STYLES if stable.ladder(style)]
    generation = max(each.generation for each in champions) + 1
    heirs = {}
    for parent in (each for each in champions if each.style in CROSSING_SEEDS):
        children = [at_pace(parent.genome, pace) for pace in CROSSING_PACES]
        mates = [each.genome for each in champions if each is not parent and parent.style == "balanced"]
        children += [blend(parent.genome, mate, share) for mate in mates for share in CROSSING_SHARES]
        litter = [parent, *(structs.replace(parent.with_genome(each), generation=generation) for each in children)]
        trials = workers.trials_each(course, [each.genome for each in litter], CROSSING_SEEDS[parent.style])
        laps_s = lap_table(trials)
        costs = laps_s.max(axis=1) if parent.style == "cautious" else laps_s.mean(axis=1)
        valid_shares = np.array([[outcome.valid for outcome in own] for own in trials]).mean(axis=(1, 2))
        fittest_first = np.lexsort((costs, valid_shares < CHAMPION_VALID_SHARE))
        timed = judge(course, [litter[i] for i in fittest_first], workers)
        heirs[parent] = next((each for each in timed if each.valid_share >= CHAMPION_VALID_SHARE), parent)
    drivers = sorted((heirs.get(each, each) for each in stable.drivers), key=lambda each: each.mean_s or np.inf)
    return structs.replace(stable, drivers=with_ids(course, drivers))


def _contenders_from(trunk: Training, effort: float, workers: Workers, watch: Watch) -> list[list[Driver]]:
    """For each racing style, the best few of its own branch by its own measure, the champion first."""
    course = trunk.course

    def branch_from(training: Training, style: Style, parent: Genome) -> Training:
        settings = structs.replace(training.settings, style=style)
        fork = structs.replace(training.checkpoint.keeping([parent]), settings=settings)
        return Training(course, fork, workers, holds_finals=False)

    branches = [branch_from(trunk, style, trunk.leader().genome) for style in RACING_STYLES]
    pool = [each for branch in branches for each in _finalists(branch, round(effort * MIGRATION_GENERATION), watch)]
    trials = workers.trials_each(course, [driver.genome for driver in pool], MIGRATION_SEEDS)
    contenders = []
    for style, branch in zip(RACING_STYLES, branches, strict=True):
        branch = branch_from(branch, style, _fittest_first(pool, trials, style)[0].genome)
        finalists = _finalists(branch, round(effort * GENERATIONS), watch)
        finals = workers.trials_each(course, [driver.genome for driver in finalists], FINAL_SEEDS)
        contenders.append(_fittest_first(finalists, finals, style)[:CONTENDERS])
    return contenders


def _finalists(branch: Training, generations: int, watch: Watch) -> list[Driver]:
    """Train a branch up to a generation, or for one more if it is there already, and return its finalists."""
    leaders = []
    for leader in branch.evolve(max(generations, branch.generation + 1)):
        watch(branch)
        leaders.append(leader)
    return list(dict.fromkeys([*branch.finalists(), *leaders[::FINALIST_EVERY]]))


def _fittest_first(drivers: list[Driver], trials: list[list[Outcome]], style: Style) -> list[Driver]:
    """A reckless driver is judged by its middle trial, since it is bred for one good lap and not for finishing."""
    overall = np.median if style == "reckless" else np.mean
    costs = [overall([cost(each, style) for each in outcomes]) for outcomes in trials]
    return [drivers[i] for i in np.argsort(costs, kind="stable")]


def _side_family(course: Course, style: Style, workers: Workers, watch: Watch) -> list[Driver]:
    (start,) = workers.map(smooth_start, [(course, None, LEANS[style])])
    settings = Settings(style=style, population=SIDE_POPULATION, seed=1 + RACING_STYLES.index(style))
    family = Training(course, settings, workers, at_pace(start, SIDE_PACE), holds_finals=False)
    return _sampled_leaders(family, SIDE_GENERATIONS, watch)


def breed_for_the_wet(course: Course) -> Driver:
    """A run from a computed line. A run from the dry champion would keep to its apexes, where the puddles are."""
    workers = Workers(0)
    settings = Settings(population=POPULATION, weather="wet")
    training = Training(course, settings, workers, holds_finals=False)
    _sampled_leaders(training, WET_GENERATIONS)
    (champion,) = judge(course, [training.champion()], workers)
    return structs.replace(champion, id=driver_id(course, "wet-1"))


def children_tried(effort: float) -> int:
    """About how many genomes the generations that `breed_stable` shows to `watch` have in all."""
    shared = round(effort * SHARED_GENERATIONS)
    branched = round(effort * GENERATIONS) - shared
    return shared * POPULATION + len(RACING_STYLES) * (SIDE_GENERATIONS * SIDE_POPULATION + branched * POPULATION)


def breed_quickly(course: Course, workers: Workers, generations: int, start: Genome | None, watch: Watch) -> Stable:
    """One balanced ladder. From a `start`, only the waypoints evolve, since the editor keeps nothing else."""
    settings = Settings(population=POPULATION * max(workers.count, 1), technique="all" if start is None else "none")
    training = Training(course, settings, workers, start, holds_finals=False)
    leaders = _sampled_leaders(training, generations, watch)
    return stable_of(course, [[training.champion(), *leaders]], workers)


def _sampled_leaders(training: Training, generations: int, watch: Watch = lambda _: None) -> list[Driver]:
    """Train up to a generation, and return the leaders of the `SAMPLED` ones. A new run always tries one."""
    leaders = []
    for leader in training.evolve(max(generations, 1)):
        watch(training)
        if leader.generation in SAMPLED:
            leaders.append(leader)
    return leaders
