"""Is it a race? Twelve rivals drive four laps, the quickest first on the grid, on every shipped pair at each level."""

import argparse
from collections import defaultdict
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from ai.rivals.roads import corners_of
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.race.events import LapDone
from game.race.field.levels import DIFFICULTIES, LEVELS
from game.race.race import Race
from game.race.setup import RaceSetup
from physics.course import Course
from physics.units import STEPS_PER_SECOND
from tracks.track import GRID_SLOTS

LAPS = 4
FEWEST_PASSES = 8


class Result(NamedTuple):
    genomes: int
    passes: int  # after each car's first lap
    mistakes: int
    repeaters: int  # rivals that erred at one corner on every lap
    pole_won: bool
    on_waypoints: float
    unfinished: int
    resets: int
    hard_contacts: int


def run(course: Course, level: str, seed: int) -> Result:
    track = course.track
    race = Race(RaceSetup(track, course.model, LAPS, GRID_SLOTS, level, seed, players=0, order="qualifying").plan())
    nearest_corner = corners_of(track, race.pilots.speeds_ms(0)).nearest
    first_lap_passes: dict[int, int] = {}
    laps_erred = defaultdict(set)  # by car and corner
    while not race.over:
        for event in race.step(STEPS_PER_SECOND):
            if isinstance(event, LapDone):
                first_lap_passes.setdefault(event.car, race.scores[event.car].passes)
        for car, erred_m in enumerate(race.pilots.pilots["erred_m"].tolist()):
            lap, station_m = divmod(erred_m, track.length_m)
            if erred_m and 0 <= lap < LAPS:
                laps_erred[car, nearest_corner[track.sample_at(station_m)]].add(lap)
    scores = race.standings()
    return Result(
        genomes=len({racer.genome.waypoints.tobytes() for racer in race.plan.racers}),
        passes=sum(score.passes for score in scores) - sum(first_lap_passes.values()),
        mistakes=sum(score.mistakes for score in scores),
        repeaters=sum(len(laps) == LAPS for laps in laps_erred.values()),
        pole_won=scores[0].index == 0,
        on_waypoints=fmean(score.on_waypoints for score in scores),
        unfinished=sum(score.time_s is None for score in scores),
        resets=sum(score.resets for score in scores),
        hard_contacts=sum(score.hard_contacts for score in scores),
    )


def summary(results: list[Result]) -> dict[str, float | str]:
    car_laps = len(results) * GRID_SLOTS * LAPS
    return {
        "fewest genomes": min(each.genomes for each in results),
        "median passes": median(each.passes for each in results),
        f"{FEWEST_PASSES} or more %": 100 * fmean(each.passes >= FEWEST_PASSES for each in results),
        "mistakes": fmean(each.mistakes for each in results),
        "on every lap": sum(each.repeaters for each in results),
        "pole wins %": 100 * fmean(each.pole_won for each in results),
        "on waypoints %": 100 * fmean(each.on_waypoints for each in results),
        "unfinished": sum(each.unfinished for each in results),
        "resets": f"{sum(each.resets for each in results) / car_laps:.3f}",
        "contacts": f"{sum(each.hard_contacts for each in results) / car_laps:.3f}",
    }


def _at_each(course: Course, levels: list[str], seed: int) -> list[Result]:
    own_seed = int(np.random.default_rng([seed, *f"{course.track.id} {course.model.id}".encode()]).integers(10**6))
    return [run(course, level, own_seed) for level in levels]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=list(DIFFICULTIES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="race only every Nth pair")
    parser.add_argument("--pairs", action="store_true", help="also give each pair's passes and mistakes")
    options = parser.parse_args()
    results = on_every_pair(_at_each, options.levels, options.seed, every=options.every)
    if options.pairs:
        cells = [(*pair, *(f"{each.passes}, {each.mistakes}" for each in own)) for pair, own in results.items()]
        print(table(("track", "car", *options.levels), cells))
    rows = [summary([own[i] for own in results.values()]) for i in range(len(options.levels))]
    print(table(["level", *rows[0]], [[level, *row.values()] for level, row in zip(options.levels, rows, strict=True)]))


if __name__ == "__main__":
    main()
