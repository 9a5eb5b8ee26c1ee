"""The line that a genome drives when alone, recorded from a flying lap."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ai.genome import Genome
from ai.trial import Stint, Trials
from assets.files import fingerprint
from physics.cache import keep, recall
from physics.specs import CarModel
from physics.state import record
from tracks.track import Track

STEPS_PER_POINT = 6

POINT = record(
    [(name, "f8") for name in ("x", "y", "angle", "speed_ms", "time_s", "distance_m", "offset_m")] + [("target", "i8")]
)


@dataclass(frozen=True, eq=False)
class Line:
    points: np.ndarray  # POINT, 20 a second; `distance_m` counts from the start line
    complete: bool  # False if the genome never got round, and the points show how far it did get
    clean: bool = True  # with no cut and no contact

    def along(self, track: Track, field: str) -> np.ndarray:
        """A field of the points, at each sample of the centre line."""
        return np.interp(track.line["station_m"], np.maximum.accumulate(self.points["distance_m"]), self.points[field])

    @property
    def began_s(self) -> float:
        """When a complete line crossed the start line, just before its first point."""
        first = self.points[0]
        return float(first.time_s - first.distance_m / max(first.speed_ms, 1))

    def lap_s(self, track: Track) -> float:
        """Of a complete line, from start line to start line."""
        last = self.points[-1]
        return float(last.time_s + (track.length_m - last.distance_m) / max(last.speed_ms, 1) - self.began_s)

    @cached_property
    def aimed_at(self) -> set[int]:
        """The waypoints that shape the line. The others are junk."""
        return set(self.points["target"].tolist())


def record_lines(track: Track, model: CarModel, genomes: Sequence[Genome], seed: int = 0) -> list[Line]:
    work = recording(Trials(track, model, genomes, [seed] * len(genomes), Stint(laps=1)), 1000)
    try:
        while True:
            next(work)
    except StopIteration as done:
        return done.value


def known_lines(track: Track, model: CarModel, genomes: Sequence[Genome]) -> list[Line]:
    """`record_lines`, but a clean line is only ever driven once, which shortens launching and loading a race."""
    keys = [f"line-{fingerprint(track.fingerprint, model.fingerprint, genome.tolist())}" for genome in genomes]
    distinct = dict(zip(keys, genomes, strict=True))
    lines = {key: Line(rows.view(POINT), True) for key in distinct if (rows := recall(key)) is not None}
    if missing := [key for key in distinct if key not in lines]:
        for key, line in zip(missing, record_lines(track, model, [distinct[key] for key in missing]), strict=True):
            lines[key] = line
            if line.complete and line.clean:
                keep(key, line.points.view(float))
    return [lines[key] for key in keys]


def recording(trials: Trials, points_at_a_time: int) -> Generator[None, None, list[Line]]:
    """Drive one-lap trials to their end, pausing after every few points."""
    cars, length_m = trials.world.cars[: trials.world.count], trials.world.track.length_m
    sources = {name: cars[name] for name in ("x", "y", "angle", "speed_ms", "time_s")}
    sources |= {name: cars["lap"][name] for name in ("distance_m", "offset_m")} | {"target": trials.entrants["target"]}
    frames = []
    while trials.running:
        for _ in range(STEPS_PER_POINT):
            trials.step()
        frames.append(np.array([sources[name] for name in POINT.names or ()]))
        if len(frames) % points_at_a_time == 0:
            yield
    lines = []
    for outcome, fields in zip(trials.finish(), np.transpose(frames, (2, 1, 0)), strict=True):
        points = np.zeros(fields.shape[1], POINT)
        for name, values in zip(POINT.names or (), fields, strict=True):
            points[name] = values
        points = points[points["time_s"] < outcome.simulated_s]  # it was parked after that
        if outcome.finished:
            points = points[points["distance_m"] >= length_m]
            points["distance_m"] -= length_m
        lines.append(Line(points, outcome.finished, bool(outcome.valid.all()) and not outcome.barrier_hits))
    return lines
