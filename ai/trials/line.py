"""The line that a genome drives when alone, recorded from a flying lap."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ai.trials.trial import CLEAN_LAP, Outcome, Stint, Trials
from ai.waypoints.genome import Genome
from assets.files import fingerprint
from assets.progress import report
from assets.records import TypedRecord, zeros
from physics.compiling.cache import keep, recall
from physics.course import Course
from tracks.track import Track

STEPS_PER_POINT = 6
_POINTS_PER_REPORT = 100


class LinePoint(TypedRecord):
    x: float
    y: float
    angle: float
    speed_ms: float
    time_s: float
    distance_m: float
    offset_m: float  # left of the centre line
    target: int  # the waypoint being aimed at


POINT = LinePoint.dtype
_FIELDS = POINT.names or ()


@dataclass(frozen=True, eq=False)
class Line:
    points: np.ndarray  # POINT, 20 a second; `distance_m` counts from the start line
    complete: bool  # False if the genome never got round, and the points show how far it did get
    clean: bool = True  # with no cut and no contact

    def along(self, track: Track, field: str) -> np.ndarray:
        """A field of the points, at each sample of the centre line."""
        passed_m = np.maximum.accumulate(self.points["distance_m"])
        return np.interp(track.line["station_m"], passed_m, self.points[field])

    @property
    def began_s(self) -> float:
        """When a complete line crossed the start line, just before its first point."""
        first = self.points[0]
        return float(first.time_s - first.distance_m / max(first.speed_ms, 1))

    def lap_s(self, track: Track) -> float:
        """Of a complete line, from start line to start line."""
        last = self.points[-1]
        ended_s = last.time_s + (track.length_m - last.distance_m) / max(last.speed_ms, 1)
        return float(ended_s - self.began_s)

    @cached_property
    def aimed_at(self) -> set[int]:
        """The waypoints that shape the line. The others are junk."""
        return set(self.points["target"].tolist())


def record_lines(course: Course, genomes: Sequence[Genome], seed: int = 0) -> list[Line]:
    trials = Trials(course, genomes, [seed] * len(genomes), CLEAN_LAP)
    return lines_of(trials)


def lines_of(trials: Trials) -> list[Line]:
    """Drive one-lap trials."""
    work = recording(trials, _POINTS_PER_REPORT)
    try:
        while True:
            next(work)
            report("Driving the lap", trials.share_done)
    except StopIteration as done:
        return done.value


def record_first_laps(course: Course, genomes: Sequence[Genome], seed: int, stint: Stint) -> list[Line]:
    """The lap that a trial discards, which is where most that fail do so."""
    trials = Trials(course, genomes, [seed] * len(genomes), stint)
    entrants = trials.entrants
    sources = [_source(trials, field) for field in _FIELDS]
    frames = [np.array(sources)]
    while (~entrants["done"] & (entrants["laps"] == 0)).any():
        for _ in range(STEPS_PER_POINT):
            trials.step()
        frames.append(np.array(sources))
        report("Driving the lap", trials.share_done * (stint.laps + 1))
    lines = []
    for table, laps in zip(np.transpose(frames, (2, 1, 0)), entrants["laps"].tolist(), strict=True):
        points = _as_points(table)
        points = points[np.diff(points["time_s"], prepend=-1) > 0]  # its clock stops when it is parked
        if laps:
            points = points[(points["distance_m"] >= 0) & (points["distance_m"] < course.track.length_m)]
        lines.append(Line(points, complete=laps > 0))
    return lines


def known_lines(course: Course, genomes: Sequence[Genome]) -> list[Line]:
    """`record_lines`, but a clean line is only ever driven once, which shortens launching and loading a race."""
    keys = [
        f"line-{fingerprint(course.track.fingerprint, course.model.fingerprint, genome.table.tolist())}"
        for genome in genomes
    ]
    lines = {}
    undriven = {}
    for key, genome in dict(zip(keys, genomes, strict=True)).items():
        rows = recall(key)
        if rows is None:
            undriven[key] = genome
        else:
            lines[key] = Line(rows.view(POINT), complete=True)
    if undriven:
        for key, line in zip(undriven, record_lines(course, list(undriven.values())), strict=True):
            lines[key] = line
            if line.complete and line.clean:
                keep(key, line.points.view(float))
    return [lines[key] for key in keys]


def recording(trials: Trials, points_at_a_time: int) -> Generator[None, None, list[Line]]:
    """Drive one-lap trials to their end, pausing after every few points."""
    sources = [_source(trials, field) for field in _FIELDS]
    frames = []
    while trials.running:
        for _ in range(STEPS_PER_POINT):
            trials.step()
        frames.append(np.array(sources))
        if len(frames) % points_at_a_time == 0:
            yield
    tables = np.transpose(frames, (2, 1, 0))  # [car, field, frame]
    length_m = trials.world.track.length_m
    return [_line(table, outcome, length_m) for table, outcome in zip(tables, trials.finish(), strict=True)]


def _source(trials: Trials, field: str) -> np.ndarray:
    """A live view of one field of `LinePoint`, for every car."""
    if field == "target":
        return trials.entrants[field]
    if field in ("distance_m", "offset_m"):
        return trials.world.cars["lap"][field]
    return trials.world.cars[field]


def _as_points(table: np.ndarray) -> np.ndarray:
    points = zeros(LinePoint, table.shape[1])
    for field, values in zip(_FIELDS, table, strict=True):
        points[field] = values
    return points


def _line(table: np.ndarray, outcome: Outcome, length_m: float) -> Line:
    """From one car's [field, frame]: its timed lap, or all that it drove if it did not finish."""
    points = _as_points(table)
    points = points[points["time_s"] < outcome.simulated_s]  # it was parked after that
    if outcome.finished:
        points = points[points["distance_m"] >= length_m]
        points["distance_m"] -= length_m
    clean = bool(outcome.valid.all()) and not outcome.barrier_hits
    return Line(points, outcome.finished, clean)
