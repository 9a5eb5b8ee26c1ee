"""Laps as tidy CSV: one row for each car, 20 times a second."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from assets.text import csv_heading, csv_numbers
from game.race.laps.lap import Lap
from game.race.replays.recording import CHANNELS, Replay, as_points, channels_of
from physics.sampler import FRAME_S
from physics.state import COMPOUNDS

_WHERE = ("lap", "time_s", "distance_m", "x_m", "y_m", "heading_deg", "offset_m")
COLUMNS = ("driver", *_WHERE, "speed_m_s", *CHANNELS, "water_share", "in_pit_lane", "tyres")
_ROWS_PER_PIECE = 2000


class Trace(NamedTuple):
    """What one car did."""

    driver: str
    points: np.ndarray  # `LinePoint`s, with `distance_m` from where lap 1 starts
    channels: np.ndarray  # [point, channel]; NaN where it is not known
    strategy: np.ndarray  # [point, its water, whether it is in the pit lane, and its compound]


def trace_of(
    driver: str, poses: np.ndarray, first_s: float, frame_s: float = FRAME_S, until_s: float | None = None
) -> Trace:
    """A trace from one car's `POSE`s, without the countdown."""
    points = as_points(poses, first_s, frame_s)
    racing = (points["time_s"] >= 0) & (points["time_s"] <= (math.inf if until_s is None else until_s))
    strategy = np.column_stack([poses["water"], poses["lap.pitting"], poses["compound"]])
    return Trace(driver, points[racing], channels_of(poses)[racing], strategy[racing])


def replay_traces(replay: Replay) -> Iterator[Trace]:
    """Each car's trace, from the green light to its flag."""
    for index, runner in enumerate(replay.runners):
        flag_s = runner.lap_ends_s[-1] if runner.time_s is not None and runner.lap_ends_s else runner.retired_s
        yield trace_of(runner.name, replay.frames[:, index], replay.first_s, replay.frame_s, flag_s)


def lap_trace(driver: str, lap: Lap) -> Trace:
    unknown = np.full((len(lap.points), len(CHANNELS)), np.nan)
    dry_on_standard_tyres = np.zeros((len(lap.points), 3))
    return Trace(driver, lap.points, unknown if lap.channels is None else lap.channels, dry_on_standard_tyres)


def telemetry_csv(traces: Sequence[Trace], lap_m: float) -> Iterator[bytes]:
    """The file, in pieces. Lap 0 is all that comes before the first timed crossing of the line.

    What is not known is left empty.
    """
    yield csv_heading(COLUMNS, (trace.driver for trace in traces))
    for trace in traces:
        table = _table(trace, lap_m)
        changes = np.flatnonzero(np.diff(table[:, -1])) + 1
        for piece in np.split(table, np.union1d(changes, range(0, len(table), _ROWS_PER_PIECE)).astype(int)):
            if len(piece):
                yield csv_numbers(trace.driver, piece[:, :-1].tolist(), COMPOUNDS[int(piece[0, -1])])


def _table(trace: Trace, lap_m: float) -> np.ndarray:
    _, points, channels, strategy = trace
    laps = np.maximum(np.maximum.accumulate(points["distance_m"]) // lap_m + 1, 0)
    from_line_m = points["distance_m"] - np.maximum(laps - 1, 0) * lap_m
    places = points["x"], points["y"], np.degrees(points["angle"]) % 360, points["offset_m"]
    table = np.column_stack([laps, points["time_s"], from_line_m, *places, points["speed_ms"], channels, strategy])
    return table.round(3)
