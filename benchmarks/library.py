"""The shipped champions against the baseline, over 100 laps each on conditions that nothing was bred or chosen on."""

from statistics import fmean
from typing import NamedTuple

import numpy as np

from ai.baseline import find_baseline
from ai.fitness import RACING_STYLES
from ai.library import shipped_stable
from ai.line import record_lines
from ai.workers import Workers
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from physics.specs import CarModel
from tracks.track import Track

SEEDS = range(5000, 5010)


class Laps(NamedTuple):
    valid: int
    best_s: float
    mean_s: float
    worst_s: float


def measure(track: Track, model: CarModel) -> tuple[list[Laps], float]:
    """The baseline and each style's champion; and how far apart two of the library's lines are, on average."""
    stable = shipped_stable(track.id, model.id)
    assert stable
    genomes = [find_baseline(track, model).genome, *(stable.ladder(style)[0].genome for style in RACING_STYLES)]
    times = [[t for o in each for t in o.valid_times] for each in Workers(0).trials_each(track, model, genomes, SEEDS)]
    lines = record_lines(track, model, [driver.genome for driver in stable.drivers if driver.style != "stunt"])
    offsets = np.array([line.along(track, "offset_m") for line in lines])
    apart = np.abs(offsets[:, None] - offsets).mean(axis=2)[np.triu_indices(len(lines), 1)]
    return [Laps(len(laps), min(laps), fmean(laps), max(laps)) for laps in times], float(apart.mean())


def main() -> None:
    rows, gains, real = [], [], 0
    for pair, ((baseline, cautious, balanced, reckless), apart_m) in on_every_pair(measure).items():
        gains.append(100 * (1 - balanced.mean_s / baseline.mean_s))
        margins = cautious.best_s - reckless.best_s, reckless.worst_s - cautious.worst_s
        real += min(margins) > 0
        valid = "/".join(str(laps.valid) for laps in (cautious, balanced, reckless))
        rows.append((*pair, baseline.mean_s, balanced.mean_s, gains[-1], valid, *margins, apart_m))
    header = ("baseline s", "balanced s", "gain %", "valid c/b/r", "reckless best by", "cautious worst by", "apart m")
    print(table(("track", "car", *header), rows))
    print(f"Gain: least {min(gains):.1f}%, mean {fmean(gains):.1f}%. Styles are real on {real} of {len(rows)} pairs.")


if __name__ == "__main__":
    main()
