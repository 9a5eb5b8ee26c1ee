"""Fifteen laps of Endurance from Easy, with no player: does the field get quicker, and stay different?"""

import argparse
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.race.modes.endurance import EnduranceSetup
from game.race.modes.rules import race_from
from physics.course import Course
from tracks.track import GRID_SLOTS

LAPS = 15


class Result(NamedTuple):
    """Each is a percentage."""

    after_lap_2: float  # by which the field's mean lap has fallen in the last
    in_last_five: float
    best_laps_span: float


def run(course: Course) -> Result:
    setup = EnduranceSetup(course.track, course.model, LAPS, GRID_SLOTS, "easy", players=0, remembers=False)
    race = race_from(setup.plan())
    list(race.run())
    laps_s = np.array([[time_s for time_s, _ in score.laps] for score in race.scores])
    means_s, bests_s = laps_s.mean(axis=0), laps_s.min(axis=1)
    after_lap_2, in_last_five = (100 * (1 - means_s[-1] / means_s[[1, -5]])).tolist()
    return Result(after_lap_2, in_last_five, float(100 * (bests_s.max() / bests_s.min() - 1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=5, metavar="N", help="race only every Nth pair (default: 5)")
    results = on_every_pair(run, every=parser.parse_args().every)
    columns = list(zip(*results.values(), strict=True))
    rows: list[tuple[object, ...]] = [(*pair, *result) for pair, result in results.items()]
    rows += [("median", "", *map(median, columns)), ("least", "", *map(min, columns))]
    print(table(("track", "car", "fall after lap 2 %", "in the last five %", "best laps span %"), rows))


if __name__ == "__main__":
    main()
