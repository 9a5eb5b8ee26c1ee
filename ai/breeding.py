"""Breeding a field of rivals: champions, and below each a ladder of slower drivers on other lines."""

import time
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from msgspec import structs

from ai.baseline import find_baseline
from ai.fitness import RACING_STYLES, Style, cost
from ai.genome import Genome, tidy
from ai.judging import judge
from ai.library import Driver, Stable, Waypoint, as_waypoints
from ai.line import record_lines
from ai.origins import NoJumpError, smooth_start
from ai.search import Settings
from ai.training import Training, begin
from ai.trial import mean_lap
from ai.workers import Workers
from physics.specs import CarModel
from tracks.track import Track

POPULATION = 64
GENERATIONS, SHARED_GENERATIONS = 50, 28
"""The three styles are one balanced run at first, and then branch."""
SIDE_GENERATIONS, STUNT_GENERATIONS = 9, 10
FEWEST_GENERATIONS = 5
"""A quick breeding overruns its time on a busy machine rather than stop short of these."""
LEANS: dict[Style, float] = {"cautious": 0.6, "balanced": -0.25, "reckless": -0.7}
SIDE_PACE = 0.89
FINAL_SEEDS = range(2000, 2007)
POLISHING_PACES: dict[Style, tuple[float, ...]] = {"cautious": (0.995, 0.985), "reckless": (1.006, 1.013, 1.022)}
RUNGS = (0.85, 0.68, 0.5, 0.3)
"""The share of its champion's gain on the baseline that each slower driver of a style should have."""
SAMPLED = (1, 2, 4, 6, 9, 14)
"""The generations whose leaders may take a place on a ladder."""
VARIETY_M, VARIETY_WORTH = 1.0, 0.15
"""A line this far from all the others, on average, is worth missing a rung by this much."""


def _run(track: Track, model: CarModel, settings: Settings, workers: Workers, start: Genome | None = None) -> Training:
    return Training(track, model, begin(track, model, settings, workers, start), workers)


def _leaders(training: Training, going: Callable[[], bool]) -> list[Driver]:
    leaders = []
    while not training.generation or going():
        training.step()
        if training.generation in SAMPLED:
            leaders.append(training.leader())
    return leaders


def _until(training: Training, generations: int) -> list[Driver]:
    return _leaders(training, lambda: training.generation < generations)


def breed_stable(track: Track, model: CarModel, effort: float = 1.0) -> Stable:
    """A ladder for each racing style, and a stunt driver if there is a jump. `effort` scales the generations."""
    workers, ladders, finalists = Workers(0), [], []
    trunk = _run(track, model, Settings(population=POPULATION), workers)
    ancestors = _until(trunk, round(effort * SHARED_GENERATIONS))
    for seed, style in enumerate(RACING_STYLES):
        settings = structs.replace(trunk.settings, style=style)
        branch = Training(track, model, structs.replace(trunk.checkpoint, settings=settings), workers)
        # A second run starts on another part of the road, so that the ladder is not one line at five speeds.
        start = tidy(smooth_start(track, model, lean=LEANS[style]) * (1, 1, 1, 1, SIDE_PACE))
        side = _run(track, model, structs.replace(settings, seed=1 + seed), workers, start)
        others = _until(branch, round(effort * GENERATIONS)) + _until(side, round(effort * SIDE_GENERATIONS))
        ladders.append([*others, *(each for each in ancestors if each.style == style)])
        finalists += branch.finalists()[:3]
    ladders = [[champion, *rest] for champion, rest in zip(_final(track, model, finalists), ladders, strict=True)]
    try:
        stunt = _run(track, model, Settings(style="stunt", population=POPULATION), workers)
        _until(stunt, round(effort * STUNT_GENERATIONS))
        ladders.append([stunt.champion()])
    except NoJumpError:
        pass
    return polish(track, model, _select(track, model, ladders, workers))


def polish(track: Track, model: CarModel, stable: Stable) -> Stable:
    """Try the champions' lines a touch slower for cautious and faster for reckless, each by its own fitness.

    The search only sees two laps, and finds the line better than it finds how much margin ten laps need.
    """
    champions = [stable.ladder(style)[0] for style in RACING_STYLES]
    drivers = list(stable.drivers)
    for style, paces in POLISHING_PACES.items():
        (held,) = (champion for champion in champions if champion.style == style)
        genomes = [held.genome, *(tidy(c.genome * (1, 1, 1, 1, pace)) for c in champions for pace in paces)]
        trials = Workers(0).trials_each(track, model, genomes, FINAL_SEEDS)
        sound = [i for i, each in enumerate(trials) if (mean_lap(each) or np.inf) < 1.015 * (held.mean_s or 0)]
        winner = min([0, *sound], key=lambda i: sum(cost(outcome, style) for outcome in trials[i]))
        polished = structs.replace(held, waypoints=as_waypoints(genomes[winner]))
        (drivers[drivers.index(held)],) = judge(track, model, [polished], Workers(0))
    return structs.replace(stable, drivers=tuple(sorted(drivers, key=lambda driver: driver.mean_s or np.inf)))


def _final(track: Track, model: CarModel, finalists: list[Driver]) -> list[Driver]:
    """A different champion for each racing style: the fittest by its measure, from whichever branch."""
    trials = Workers(0).trials_each(track, model, [driver.genome for driver in finalists], FINAL_SEEDS)
    entered, champions = list(range(len(finalists))), {}
    for style in ("cautious", "reckless", "balanced"):
        winner = min(entered, key=lambda i: sum(cost(outcome, style) for outcome in trials[i]))
        entered.remove(winner)
        champions[style] = structs.replace(finalists[winner], style=style)
    return [champions[style] for style in RACING_STYLES]


def breed_quickly(
    track: Track,
    model: CarModel,
    workers: Workers,
    seconds: float,
    report: Callable[[float, float | None, float], object] = lambda *_: None,
    start: Genome | None = None,
) -> Stable:
    """One balanced ladder in about this time. `report` is told the share done, the best lap and the baseline's."""
    began = time.monotonic()
    training = _run(track, model, Settings(population=POPULATION * max(workers.count, 1)), workers, start)
    first = time.monotonic()

    def going() -> bool:
        now, checkpoint = time.monotonic(), training.checkpoint
        judging_s = 1.8 * training.judging_s * (now - first) / checkpoint.simulated_s
        report(min((now - began) / seconds, 1.0), checkpoint.history[-1].best_s, checkpoint.baseline_s)
        return now + judging_s < began + seconds or training.generation < FEWEST_GENERATIONS

    leaders = _leaders(training, going)
    return _select(track, model, [[training.champion(), *leaders]], workers)


def _select(track: Track, model: CarModel, ladders: Sequence[Sequence[Driver]], workers: Workers) -> Stable:
    """Time everyone together, and keep the first of each ladder and whoever best fills each rung below it."""
    baseline = Driver(waypoints=workers.map(_baseline_waypoints, [(track, model)])[0])
    *timed, baseline = judge(track, model, [*(driver for ladder in ladders for driver in ladder), baseline], workers)
    baseline_s = baseline.mean_s or find_baseline(track, model).lap_s
    (offsets,) = workers.map(_offsets, [(track, model, [driver.genome for driver in timed])])
    gains = np.array([baseline_s - (driver.mean_s or np.inf) for driver in timed])
    firsts = np.cumsum([0, *map(len, ladders)]).tolist()
    picked = [i for i in firsts[:-1] if timed[i].mean_s]
    for first, end in pairwise(firsts):
        for rung in RUNGS:
            sound = [i for i in range(first, end) if timed[i].valid_share == 1 and 0 < gains[i] < gains[first]]
            if fresh := [i for i in sound if i not in picked]:
                apart = np.abs(offsets[fresh][:, None] - offsets[picked]).mean(axis=2).min(axis=1)
                miss = np.abs(gains[fresh] / gains[first] - rung) - VARIETY_WORTH * np.minimum(apart / VARIETY_M, 1)
                picked.append(fresh[int(miss.argmin())])
    drivers = [timed[i] for i in sorted(picked, key=lambda i: -gains[i])]
    ranks = [[d.style for d in drivers[: i + 1]].count(driver.style) for i, driver in enumerate(drivers)]
    named = (structs.replace(d, id=f"{track.id}-{model.id}-{d.style}-{n}") for d, n in zip(drivers, ranks, strict=True))
    return Stable(baseline_s=baseline_s, drivers=tuple(named))


def _baseline_waypoints(track: Track, model: CarModel) -> tuple[Waypoint, ...]:
    return as_waypoints(find_baseline(track, model).genome)


def _offsets(track: Track, model: CarModel, genomes: Sequence[Genome]) -> np.ndarray:
    return np.array([line.along(track, "offset_m") for line in record_lines(track, model, genomes)])
