"""The shipped champions against the baseline, over 100 laps each on conditions that nothing was bred or chosen on."""

from itertools import combinations
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from ai.library import Stable, shipped_stable
from ai.parallel.workers import Workers
from ai.runs.judging import lap_table
from ai.trials.baseline import find_baseline
from ai.trials.fitness import RACING_STYLES
from ai.trials.line import record_lines
from ai.trials.trial import Outcome
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from physics.course import Course

SEEDS = range(5000, 5010)


class Laps(NamedTuple):
    """One driver's. The times and the slip are of the laps that were valid."""

    valid: int
    best_s: float
    mean_s: float
    worst_s: float
    erred: int  # with a mistake, or never finished
    slip_deg: float  # the median of each lap's largest


class Measured(NamedTuple):
    baseline: Laps
    cautious: Laps
    balanced: Laps
    reckless: Laps
    lines_apart_m: float
    dustless_baseline_s: float
    perfect_s: float | None
    styles_laps_s: np.ndarray  # the `lap_table` of the three champions


def _lines_apart_m(course: Course, stable: Stable) -> float:
    """How far apart two of its racing lines are, on average over the lap and over every two of them."""
    genomes = [driver.genome for driver in stable.drivers if driver.style != "stunt"]
    offsets_m = [line.along(course.track, "offset_m") for line in record_lines(course, genomes)]
    return float(np.mean([np.abs(first - second).mean() for first, second in combinations(offsets_m, 2)]))


def laps_of(outcomes: list[Outcome]) -> Laps:
    times_s = [time_s for outcome in outcomes for time_s in outcome.valid_times]
    erred = sum(int((outcome.erred | np.isnan(outcome.times)).sum()) for outcome in outcomes)
    slip_deg = median(slip for outcome in outcomes for slip in outcome.slips_deg[outcome.valid].tolist())
    return Laps(len(times_s), min(times_s), fmean(times_s), max(times_s), erred, slip_deg)


def measure(course: Course) -> Measured:
    stable = shipped_stable(course.track.id, course.model.id)
    assert stable
    champions = [stable.ladder(style)[0].genome for style in RACING_STYLES]
    genomes = [find_baseline(course).genome, *champions]
    trials = Workers(0).trials_each(course, genomes, SEEDS)
    baseline, cautious, balanced, reckless = map(laps_of, trials)
    perfect_s = stable.perfect.best_s if stable.perfect else None
    others = _lines_apart_m(course, stable), find_baseline(course).lap_s, perfect_s
    return Measured(baseline, cautious, balanced, reckless, *others, lap_table(trials[1:]))


def _gain(pair: Measured) -> float:
    return 100 * (1 - pair.balanced.mean_s / pair.baseline.mean_s)


def _reckless_lead(pair: Measured) -> float:
    return 100 * (1 - pair.reckless.best_s / pair.cautious.best_s)


def _best_at_own_measure(pair: Measured) -> list[bool]:
    """For each style. A spoilt lap counts as slower than the slowest lap that any of the three drove."""
    laps_s = pair.styles_laps_s
    measures = laps_s.max(axis=1), laps_s.mean(axis=1), laps_s.min(axis=1)
    return [bool(own[style] < np.delete(own, style).min()) for style, own in enumerate(measures)]


def _row(pair: Measured) -> dict[str, object]:
    styles = pair.cautious, pair.balanced, pair.reckless
    return {
        "baseline s": pair.baseline.mean_s,
        "baseline valid": pair.baseline.valid,
        "balanced s": pair.balanced.mean_s,
        "gain %": _gain(pair),
        "valid c/b/r": "/".join(str(laps.valid) for laps in styles),
        "erred c/b/r": "/".join(str(laps.erred) for laps in styles),
        "reckless best by %": _reckless_lead(pair),
        "cautious worst by s": pair.reckless.worst_s - pair.cautious.worst_s,
        "slip °": pair.balanced.slip_deg,
        "apart m": pair.lines_apart_m,
    }


def main() -> None:
    measured = on_every_pair(measure)
    pairs = list(measured.values())
    rows = [(*ids, *_row(pair).values()) for ids, pair in measured.items()]
    print(table(("track", "car", *_row(pairs[0])), rows))
    print(f"Gain: least {min(map(_gain, pairs)):.1f}%, mean {fmean(map(_gain, pairs)):.1f}%.")
    dustless = fmean(1 - pair.balanced.mean_s / pair.dustless_baseline_s for pair in pairs)
    print(f"Against a baseline that is spared the dust, the mean gain is {dustless:.1%}.")
    print(f"Reckless's best lap is a median {median(map(_reckless_lead, pairs)):.2f}% quicker than cautious's.")
    for style in RACING_STYLES:
        print(f"{style.capitalize()} errs on {fmean(getattr(pair, style).erred for pair in pairs):.1f}% of all laps.")
    counts = {
        "The baseline has 100 valid laps": sum(pair.baseline.valid == 100 for pair in pairs),
        "Balanced has 99 valid laps": sum(pair.balanced.valid >= 99 for pair in pairs),
        "Reckless errs on 3 to 30 laps": sum(3 <= pair.reckless.erred <= 30 for pair in pairs),
        "Cautious errs on at most 1": sum(pair.cautious.erred <= 1 for pair in pairs),
    }
    claims = "Cautious has the best worst lap", "Balanced has the best mean", "Reckless has the best lap"
    counts |= zip(claims, np.sum(list(map(_best_at_own_measure, pairs)), axis=0).tolist(), strict=True)
    leads = [1 - pair.perfect_s / pair.balanced.mean_s for pair in pairs if pair.perfect_s]
    print(f"On {len(leads)} pairs, the perfect lap is a median {median(leads):.1%} under the balanced mean.")
    for claim, count in counts.items():
        print(f"{claim} on {count} of {len(pairs)} pairs.")


if __name__ == "__main__":
    main()
