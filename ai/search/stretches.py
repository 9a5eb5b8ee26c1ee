"""What `tuned` reads from its children's splits: the stretch of road that judges each waypoint, and its speeds."""

import numpy as np

from ai.trials.trial import Outcome
from ai.trials.trial_step import SPLIT_M, Split

LAPS = 2  # of `FRESH_THEN_WORN`
STRETCH_BEFORE_M, STRETCH_AFTER_M = 40.0, 80.0
"""A waypoint's stretch begins this far before the waypoint, and ends at least this far after it."""
BRAKING_MS2 = 3.0
"""Where the car slows this hard, a stretch's end counts from the end of the braking, where late braking shows."""
HEADROOM, FOOTROOM_MS = 1.12, 3.0
"""A target may be this many times the speed reached, and this far under it. Further off, a change has no effect."""
_APPROACH_SPLITS = 4  # over which the speed reached before a waypoint is taken


def stretches_of(stations: np.ndarray, speeds_ms: np.ndarray, after_s: float) -> np.ndarray:
    """Two rows: where the road that judges each waypoint begins and ends, in metres from the start line.

    `speeds_ms` is a lap, split by split.
    """
    onward_ms = np.tile(speeds_ms, LAPS + 1)
    slowing_ms2 = -np.diff(onward_ms) * onward_ms[:-1] / SPLIT_M
    off_the_brake = np.flatnonzero(slowing_ms2 < BRAKING_MS2)
    released = off_the_brake[np.searchsorted(off_the_brake, stations // SPLIT_M)]
    times_s = np.cumsum(SPLIT_M / onward_ms)
    ends_m = SPLIT_M * np.searchsorted(times_s, times_s[released] + after_s)
    return np.array([stations - STRETCH_BEFORE_M, np.maximum(ends_m, SPLIT_M * released + STRETCH_AFTER_M)])


def end_splits(splits: np.ndarray, stretches: np.ndarray) -> np.ndarray:
    """Two rows: the splits at which each stretch is entered and left."""
    return np.clip(stretches // SPLIT_M, 0, splits.shape[1] - 1).astype(int)


def gains_s(splits: np.ndarray, stretches: np.ndarray, merit: np.ndarray) -> np.ndarray:
    """On each stretch of the first lap, how much quicker than the mean the quarter with most merit was."""
    enter, leave = end_splits(splits, stretches)
    lost_s = centred(splits["time_s"][:, leave] - splits["time_s"][:, enter])
    favoured = merit.argsort(axis=0)[-max(len(merit) // 4, 1) :]
    return -np.take_along_axis(lost_s, favoured, axis=0).mean(axis=0)


def splits_table(outcomes: list[Outcome], count: int) -> np.ndarray:
    """`Split`s as [child, place]; NaN beyond where a child got to."""
    # numpy copies plain numbers far faster than records.
    numbers = np.full((len(outcomes), count * len(Split.dtype.descr)), np.nan)
    for row, outcome in zip(numbers, outcomes, strict=True):
        reached = outcome.splits[:count].view(float)
        row[: len(reached)] = reached
    return numbers.view(Split.dtype)


def column_means(values: np.ndarray) -> np.ndarray:
    """The mean of each column, without its NaNs; 0 for a column that is all NaN."""
    return np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)


def centred(values: np.ndarray) -> np.ndarray:
    """The values less the mean of their column, with 0 for NaN."""
    return np.nan_to_num(values - column_means(values))


def typical_speeds(splits: np.ndarray, length_m: float) -> np.ndarray | None:
    """The median speeds of the children that got round, as [lap, place]. None if no child did."""
    got_round = ~np.isnan(splits["time_s"][:, -1])
    if not got_round.any():
        return None
    speeds = SPLIT_M / np.median(np.diff(splits["time_s"][got_round]), axis=0)
    places = np.arange(round(length_m / SPLIT_M))
    return np.array([speeds.take(places + round(lap * length_m / SPLIT_M), mode="clip") for lap in range(LAPS)])


def useful_speed_range(speeds: np.ndarray, stations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest target speed for each waypoint. Beyond them a pedal is flat, so a change does nothing."""
    places = (stations // SPLIT_M).astype(int) - np.arange(_APPROACH_SPLITS)[:, None]
    approach = speeds.take(places, axis=1, mode="wrap")
    return approach.min(axis=(0, 1)) - FOOTROOM_MS, HEADROOM * approach.max(axis=(0, 1))
