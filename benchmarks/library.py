"""The shipped champions against the baseline, over 100 laps each on conditions that nothing was bred or chosen on."""

from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ai.baseline import find_baseline
from ai.fitness import RACING_STYLES
from ai.library import Stable, shipped_stable
from ai.line import record_lines
from ai.workers import Workers
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from physics.specs import CarModel
from tracks.track import Track

SEEDS = range(5000, 5010)


class Laps(NamedTuple):
    """One driver's valid laps."""

    valid: int
    best_s: float
    mean_s: float
    worst_s: float


class Measured(NamedTuple):
    baseline: Laps
    cautious: Laps
    balanced: Laps
    reckless: Laps
    lines_apart_m: float


def _lines_apart_m(track: Track, model: CarModel, stable: Stable) -> float:
    """How far apart two of its racing lines are, on average over the lap and over every two of them."""
    genomes = [driver.genome for driver in stable.drivers if driver.style != "stunt"]
    offsets_m = [line.along(track, "offset_m") for line in record_lines(track, model, genomes)]
    return float(np.mean([np.abs(first - second).mean() for first, second in combinations(offsets_m, 2)]))


def measure(track: Track, model: CarModel) -> Measured:
    stable = shipped_stable(track.id, model.id)
    assert stable
    champions = [stable.ladder(style)[0].genome for style in RACING_STYLES]
    genomes = [find_baseline(track, model).genome, *champions]
    laps = []
    for outcomes in Workers(0).trials_each(track, model, genomes, SEEDS):
        times_s = [time_s for outcome in outcomes for time_s in outcome.valid_times]
        laps.append(Laps(len(times_s), min(times_s), fmean(times_s), max(times_s)))
    baseline, cautious, balanced, reckless = laps
    return Measured(baseline, cautious, balanced, reckless, _lines_apart_m(track, model, stable))


def main() -> None:
    rows = []
    gains = []
    real_styles = 0  # pairs where reckless has the better best lap, and cautious the better worst
    for pair, (baseline, cautious, balanced, reckless, apart_m) in on_every_pair(measure).items():
        gain = 100 * (1 - balanced.mean_s / baseline.mean_s)
        gains.append(gain)
        best_by_s = cautious.best_s - reckless.best_s
        worst_by_s = reckless.worst_s - cautious.worst_s
        if best_by_s > 0 and worst_by_s > 0:
            real_styles += 1
        valid = f"{cautious.valid}/{balanced.valid}/{reckless.valid}"
        rows.append((*pair, baseline.mean_s, balanced.mean_s, gain, valid, best_by_s, worst_by_s, apart_m))
    header = ("baseline s", "balanced s", "gain %", "valid c/b/r", "reckless best by", "cautious worst by", "apart m")
    print(table(("track", "car", *header), rows))
    print(
        f"Gain: least {min(gains):.1f}%, mean {fmean(gains):.1f}%. "
        f"Styles are real on {real_styles} of {len(rows)} pairs."
    )


if __name__ == "__main__":
    main()
