"""The line that a genome drives when alone, recorded from a flying lap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np

from ai.trials.trial import ONE_LAP, GenomeTrials, Outcome, Stint, Trials
from ai.waypoints.genome import Genome
from assets.progress import report
from assets.records import TypedRecord
from physics.compiling.cache import keep, recall
from physics.course import Course
from physics.sampler import STEPS_PER_FRAME, Sampler
from tracks.track import Track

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


@dataclass(frozen=True, eq=False)
class Line:
    points: np.ndarray  # `LinePoint`s, 20 a second; `distance_m` counts from the start line
    complete: bool  # False if the genome never got round, and the points show how far it did get
    clean: bool = True  # with no cut and no contact

    def along(self, track: Track, field: str) -> np.ndarray:
        """A field of the points, at each sample of the centre line."""
        return along_track(track, self.points, field)

    @property
    def is_clean_lap(self) -> bool:
        """Whether the genome got round with no cut and no contact."""
        return self.complete and self.clean

    @property
    def began_s(self) -> float:
        """When a complete line crossed the start line, just before its first point."""
        first = self.points[0]
        return float(first.time_s - first.distance_m / max(first.speed_ms, 1))

    def lap_s(self, length_m: float) -> float:
        """The lap time of a complete line."""
        last = self.points[-1]
        ended_s = last.time_s + (length_m - last.distance_m) / max(last.speed_ms, 1)
        return float(ended_s - self.began_s)

    @cached_property
    def aimed_at(self) -> set[int]:
        """The waypoints that shape the line. The others are junk."""
        return set(self.points["target"].tolist())


def along_track(track: Track, points: np.ndarray, field: str) -> np.ndarray:
    """A field of one lap's `LinePoint`s, at each sample of the centre line."""
    passed_m = np.maximum.accumulate(points["distance_m"])
    return np.interp(track.line["station_m"], passed_m, points[field])


def record_lines(course: Course, genomes: Sequence[Genome]) -> list[Line]:
    """Each genome's flying lap on a swept road."""
    return lines_of(GenomeTrials(course.swept, genomes, [0] * len(genomes), ONE_LAP))


def lines_of(trials: Trials) -> list[Line]:
    """Drive one-lap trials, and return the line of each."""
    paths = _sample_to_the_end(trials)
    length_m = trials.world.track.length_m
    return [_timed_lap(points, outcome, length_m) for points, outcome in zip(paths, trials.finish(), strict=True)]


def record_trial(course: Course, genome: Genome, seed: int) -> np.ndarray:
    """The `LinePoint`s of a full trial, with its dust and wear. `distance_m` runs on from the discarded lap."""
    trials = GenomeTrials(course, [genome], [seed])
    (points,) = _sample_to_the_end(trials)
    (outcome,) = trials.finish()
    return points[points["time_s"] < outcome.simulated_s]  # it was parked after that


def record_first_laps(course: Course, genomes: Sequence[Genome], seed: int, stint: Stint) -> list[Line]:
    """The lap that a trial discards, which is where most failures happen."""
    trials = GenomeTrials(course, genomes, [seed] * len(genomes), stint)
    states = trials.states

    def goes_on() -> bool:
        return bool((~states["done"] & (states["laps"] == 0)).any())

    paths = _sample(trials, goes_on, lambda: trials.share_done * (stint.laps + 1))
    lines = []
    for points, laps in zip(paths, states["laps"].tolist(), strict=True):
        points = points[np.diff(points["time_s"], prepend=-1) > 0]  # a parked car's clock stands still
        if laps:
            points = points[(points["distance_m"] >= 0) & (points["distance_m"] < course.track.length_m)]
        lines.append(Line(points, complete=laps > 0))
    return lines


def known_lines(course: Course, genomes: Sequence[Genome]) -> list[Line]:
    """`record_lines`, but a clean line is only ever driven once, which shortens launching and loading a race."""
    swept = course.swept
    names = [genome.table.tobytes() + genome.setup.settings.tobytes() for genome in genomes]
    lines = {}
    undriven = {}
    for name, genome in dict(zip(names, genomes, strict=True)).items():
        if line := _lines_in_use.get((swept, name)) or _recalled(swept, genome):
            lines[name] = line
        else:
            undriven[name] = genome
    if undriven:
        for (name, genome), line in zip(undriven.items(), record_lines(course, list(undriven.values())), strict=True):
            lines[name] = line
            if line.is_clean_lap:
                keep(_key(swept, genome), line.points.view(float))
    _lines_in_use.update({(swept, name): line for name, line in lines.items()})
    return [lines[name] for name in names]


_lines_in_use: WeakValueDictionary[tuple[Course, bytes], Line] = WeakValueDictionary()
"""Races that overlap share their lines, and so the guides that are made from them."""


def _key(course: Course, genome: Genome) -> str:
    return f"line-{course.fingerprint(genome.table.tolist(), genome.setup)}"


def _recalled(course: Course, genome: Genome) -> Line | None:
    rows = recall(_key(course, genome))
    return None if rows is None else Line(rows.view(LinePoint.dtype), complete=True)


def _sample_to_the_end(trials: Trials) -> np.ndarray:
    return _sample(trials, lambda: trials.running > 0, lambda: trials.share_done)


def _sample(trials: Trials, goes_on: Callable[[], bool], share_done: Callable[[], float]) -> np.ndarray:
    """Drive, and return `LinePoint`s as [car, point], the first from before any step."""
    cars = trials.world.cars
    owners = {"target": trials.states, "distance_m": cars["lap"], "offset_m": cars["lap"]}
    live_fields = {field: owners.get(field, cars)[field] for field in LinePoint.dtype.names or ()}

    def write(frame: np.ndarray) -> None:
        for field, values in live_fields.items():
            frame[field] = values

    sampler = Sampler(LinePoint.dtype, len(cars), write)
    sampler.take()
    while goes_on():
        trials.step(STEPS_PER_FRAME)
        sampler.take()
        if len(sampler.frames) % _POINTS_PER_REPORT == 0:
            report("Driving the lap", share_done())
    return sampler.frames.T


def _timed_lap(points: np.ndarray, outcome: Outcome, length_m: float) -> Line:
    """From one car's points: its timed lap, or all that it drove if it did not finish."""
    points = points[(points["time_s"] > 0) & (points["time_s"] < outcome.simulated_s)]  # it was parked after that
    if outcome.finished:
        points = points[points["distance_m"] >= length_m]
        points["distance_m"] -= length_m
    return Line(points, outcome.finished, outcome.has_no_hit_or_cut)
