"""Laps as tidy CSV: one row for each car, 20 times a second."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ai.trials.line import STEPS_PER_POINT
from assets.text import as_cell
from game.race.laps.lap import Lap
from game.race.replays.recording import CHANNELS, FRAME_S, POSE, PoseWriter, Replay, as_points, channels_of

COLUMNS = ("driver", "lap", "time_s", "distance_m", "x_m", "y_m", "heading_deg", "offset_m", "speed_m_s", *CHANNELS)


class Trace(NamedTuple):
    """What one car did."""

    driver: str
    points: np.ndarray  # POINT, with `distance_m` from where lap 1 starts
    channels: np.ndarray  # [point, channel]; NaN where it is not known


class Sampler:
    """Keeps every frame of some cars, however long they drive. Call `step` after each step of their world."""

    def __init__(self, cars: np.ndarray) -> None:
        self._writer = PoseWriter(cars)
        self._count = len(cars)
        self._frames: list[np.ndarray] = []
        self._steps = 0

    def step(self, targets: Iterable[int]) -> None:
        """`targets` are each car's waypoint, from 0, or `NOT_RECORDED`. They are only read for a frame."""
        self._steps += 1
        if self._steps % STEPS_PER_POINT == 0:
            frame = np.zeros(self._count, POSE)
            self._writer.write(frame)
            frame["target"] = list(targets)
            self._frames.append(frame)

    def trace(self, driver: str, index: int, until_s: float | None = None) -> Trace:
        poses = np.array([frame[index] for frame in self._frames], POSE)
        return _trace(driver, poses, FRAME_S, until_s)


def _trace(driver: str, poses: np.ndarray, first_s: float, until_s: float | None) -> Trace:
    points = as_points(poses, first_s)
    racing = (points["time_s"] >= 0) & (points["time_s"] <= (math.inf if until_s is None else until_s))
    return Trace(driver, points[racing], channels_of(poses)[racing])


def replay_traces(replay: Replay) -> Iterator[Trace]:
    """From the green light to each car's flag."""
    for index, runner in enumerate(replay.runners):
        flag_s = runner.lap_ends_s[-1] if runner.time_s is not None and runner.lap_ends_s else runner.retired_s
        yield _trace(runner.name, replay.frames[:, index], replay.first_s, flag_s)


def lap_trace(driver: str, lap: Lap) -> Trace:
    unknown = np.full((len(lap.points), len(CHANNELS)), np.nan)
    return Trace(driver, lap.points, unknown if lap.channels is None else lap.channels)


def telemetry_csv(traces: Iterable[Trace], lap_m: float) -> bytes:
    """Lap 0 is all that comes before the first timed crossing of the line. What is not known is left empty."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for driver, points, channels in traces:
        laps = np.maximum(np.maximum.accumulate(points["distance_m"]) // lap_m + 1, 0)
        from_line_m = points["distance_m"] - np.maximum(laps - 1, 0) * lap_m
        places = points["x"], points["y"], np.degrees(points["angle"]) % 360, points["offset_m"]
        table = np.column_stack([laps, points["time_s"], from_line_m, *places, points["speed_ms"], channels])
        name = as_cell(driver)
        for row in table.round(3).tolist():
            writer.writerow([name, *("" if math.isnan(value) else f"{value:z.10g}" for value in row)])
    return text.getvalue().encode(errors="replace")
