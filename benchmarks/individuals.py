"""Is every rival somebody? Its temperament is guessed from a lap, by a classifier fitted on other tracks."""

import argparse
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ai.rivals.roads import RoadKind, roads_of
from ai.rivals.traits import traits_of
from ai.trials.line import Line, known_lines
from benchmarks.pairs import on_every_pair
from game.cli.report import table
from game.race.field.levels import DIFFICULTIES
from game.race.setup import RaceSetup
from physics.course import Course
from tracks.track import GRID_SLOTS, Track


class Seen(NamedTuple):
    track: str
    temperament: str
    features: np.ndarray
    shows_strength: bool  # the game's words for it name the strength of its nature
    shows_weakness: bool


def features_of(track: Track, lines: list[Line]) -> np.ndarray:
    """For each lap: its speed on each kind of road, its top speed, how far inside it takes corners, and its slip.

    Each is in standard deviations from the mean of these laps, which takes out the track, the car and the level.
    """
    speeds = np.log([line.along(track, "speed_ms") for line in lines])
    roads = roads_of(track, np.exp(speeds.mean(axis=0)))
    leads = speeds - speeds.mean(axis=0)
    leads -= np.median(leads, axis=1, keepdims=True)
    columns = [
        np.median(leads[:, roads == road], axis=1) if road in roads else np.zeros(len(lines)) for road in RoadKind
    ]
    inside = [(track.line["curvature"] * line.along(track, "offset_m")).mean() for line in lines]
    features = np.column_stack([*columns, speeds.max(axis=1), inside, list(map(_slip_rad, lines))])
    return (features - features.mean(axis=0)) / np.maximum(features.std(axis=0), 1e-9)


def _slip_rad(line: Line) -> float:
    points = line.points
    courses = np.diff(points["x"] + 1j * points["y"])
    return float(np.abs(np.angle(courses * np.exp(-1j * points["angle"][1:]))).mean())


def _seen_at_each_level(course: Course) -> list[list[Seen]]:
    track = course.track
    levels = []
    for level in DIFFICULTIES:
        plan = RaceSetup(track, course.model, 1, GRID_SLOTS, level, players=0).plan()
        lines = known_lines(course, [racer.genome for racer in plan.racers])
        traits = traits_of(track, tuple(lines), tuple(entrant.nature for entrant in plan.entrants))
        seen = []
        for entrant, line, features in zip(plan.entrants, lines, features_of(track, lines), strict=True):
            nature, own = entrant.nature, traits[line]
            shown = own.strength == nature.strength, own.weakness == nature.weakness
            seen.append(Seen(track.id, entrant.temperament, features, *shown))
        levels.append(seen)
    return levels


def told_share(laps: list[Seen], neighbours: int = 9) -> float:
    """Each lap takes the temperament of most of its nearest neighbours among the laps of other tracks."""
    features = np.array([lap.features for lap in laps])
    tracks = np.array([lap.track for lap in laps])
    _, labels = np.unique([lap.temperament for lap in laps], return_inverse=True)
    distances = np.linalg.norm(features[:, None] - features, axis=2)
    distances[tracks[:, None] == tracks] = np.inf
    votes = labels[distances.argsort(axis=1)[:, :neighbours]]
    return fmean(np.bincount(own).argmax() == label for own, label in zip(votes, labels, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth pair")
    pairs = on_every_pair(_seen_at_each_level, every=parser.parse_args().every).values()
    rows, told = [], []
    for number, level in enumerate(DIFFICULTIES):
        laps = [lap for levels in pairs for lap in levels[number]]
        shown = fmean(lap.shows_strength for lap in laps), fmean(lap.shows_weakness for lap in laps)
        told.append(told_share(laps))
        rows.append((level, *(100 * share for share in (told[-1], *shown))))
    print(table(("level", "temperament told %", "usual strength %", "usual weakness %"), rows))
    print(f"Over all levels, the temperament is told for {fmean(told):.0%} of laps.")


if __name__ == "__main__":
    main()
