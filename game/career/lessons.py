"""Rivals take corners from the player's best lap."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ai.library import Driver
from ai.trials.imitation import genome_from_lap
from ai.waypoints.genome import Genome
from game.career.lines import as_line, lap_of, sound_laps_s, timed
from game.career.state import Lesson, Rival
from physics.course import Course
from tracks.track import Track

APPROACH_M, EXIT_M = 35.0, 25.0
"""A corner's waypoints are those that are aimed at from this far before it to this far after it."""
LEAST_GAIN_S = 0.05


class _Splice(NamedTuple):
    pupil: int
    corner: int
    waypoints: list[int]


def through_corner(track: Track, points: np.ndarray, corner: int) -> np.ndarray:
    """Those of a lap's `POINT`s, in the order in which they are driven. Corners count from 1."""
    entry_m, exit_m = track.corners[corner - 1]
    onward_m = (points["distance_m"] - entry_m + APPROACH_M) % track.length_m
    order = np.argsort(onward_m, kind="stable")
    return points[order[onward_m[order] <= exit_m - entry_m + APPROACH_M + EXIT_M]]


def apart_m(path: np.ndarray, lap: np.ndarray) -> float:
    """How far some `POINT`s lie from those of a lap, on average."""
    distances_m, _ = KDTree(np.column_stack([lap["x"], lap["y"]])).query(np.column_stack([path["x"], path["y"]]))
    return float(np.mean(distances_m))


def lessons_from(course: Course, own_lap: np.ndarray, pupils: Sequence[Rival]) -> list[Lesson]:
    """Each pupil in turn tries the player's waypoints in every corner that is left, and keeps those that gain most.

    They must be safe, and bring its path nearer to the player's. Raises `InputError` if the lap cannot be copied.
    """
    lines = [pupil.lines[course.track.id] for pupil in pupils]
    copy = genome_from_lap(course, own_lap, len(lines[0].waypoints))
    (_, copys_path), *before = timed(course, [as_line(copy, 0), *lines])
    splices = [
        _Splice(pupil, corner, sorted(set(through_corner(course.track, copys_path.points, corner)["target"].tolist())))
        for pupil, line in enumerate(lines)
        for corner in range(1, len(course.track.corners) + 1)
        if len(line.waypoints) == len(copy)
    ]
    spliced = [_spliced(lines[splice.pupil], copy, splice.waypoints) for splice in splices]
    hard_laps_s = sound_laps_s(course, [line.genome for line in spliced])
    possible = []
    for splice, (line, path), hard_s in zip(splices, timed(course, spliced), hard_laps_s, strict=True):
        old, old_path = before[splice.pupil]
        corner = splice.corner
        if hard_s == math.inf or lap_of(line) >= (old.best_s or 0) - LEAST_GAIN_S:
            continue
        was_m, is_m = (apart_m(through_corner(course.track, each.points, corner), own_lap) for each in (old_path, path))
        if is_m < was_m:
            own_path = through_corner(course.track, own_lap, corner)[["x", "y"]].tolist()
            lesson = Lesson(
                name=pupils[splice.pupil].name,
                corner=corner,
                waypoints=tuple(splice.waypoints),
                before=old,
                after=line,
                own_path=tuple((round(x, 2), round(y, 2)) for x, y in own_path),
            )
            possible.append(lesson)
    return _shared_out(possible, pupils)


def _shared_out(possible: list[Lesson], pupils: Sequence[Rival]) -> list[Lesson]:
    """Different corners, which crossover can later bring together in one child."""
    taken: dict[int, Lesson] = {}
    for pupil in pupils:
        free = (lesson for lesson in possible if lesson.name == pupil.name and lesson.corner not in taken)
        if best := max(free, key=lambda lesson: lesson.gained_s, default=None):
            taken[best.corner] = best
    return list(taken.values())


def _spliced(line: Driver, copy: Genome, waypoints: list[int]) -> Driver:
    table = line.genome.table
    table[waypoints] = copy.table[waypoints]
    return as_line(Genome.from_table(table, line.setup), line.generation)
