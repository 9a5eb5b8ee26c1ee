"""Rivals take corners from a lap that the player drove."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ai.trials.imitation import genome_from_lap
from ai.trials.line import Line, record_lines
from ai.trials.safety import are_safe_to_race
from ai.waypoints.genome import Genome
from physics.course import Course
from tracks.track import Track

APPROACH_M, EXIT_M = 35.0, 25.0
"""A corner's waypoints are those that are aimed at from this far before it to this far after it."""
LEAST_GAIN_S = 0.05


class CopiedCorner(NamedTuple):
    pupil: int  # an index into the genomes that tried the lap
    corner: int  # from 1
    waypoints: tuple[int, ...]
    genome: Genome  # the pupil's, with those waypoints from the lap
    line: Line
    gained_s: float


def through_corner(track: Track, points: np.ndarray, corner: int) -> np.ndarray:
    """The `LinePoint`s of a lap through one corner, in the order in which they are driven. Corners count from 1."""
    entry_m, exit_m = track.corners[corner - 1]
    onward_m = (points["distance_m"] - entry_m + APPROACH_M) % track.length_m
    order = np.argsort(onward_m, kind="stable")
    return points[order[onward_m[order] <= exit_m - entry_m + APPROACH_M + EXIT_M]]


def apart_m(path: np.ndarray, lap: np.ndarray) -> float:
    """How far some `LinePoint`s lie from those of a lap, on average."""
    distances_m, _ = KDTree(np.column_stack([lap["x"], lap["y"]])).query(np.column_stack([path["x"], path["y"]]))
    return float(np.mean(distances_m))


def copy_corners(course: Course, own_lap: np.ndarray, pupils: Sequence[Genome]) -> list[CopiedCorner]:
    """Each pupil in turn tries the player's waypoints in every corner that is left, and keeps those that gain most.

    They must be safe, and bring its path nearer to the player's. Raises `InputError` if the lap cannot be copied.
    """
    track = course.track
    copy = genome_from_lap(course, own_lap, len(pupils[0]))
    copys_line, *before = record_lines(course, [copy, *pupils])
    corners = {
        corner: sorted(set(through_corner(track, copys_line.points, corner)["target"].tolist()))
        for corner in range(1, len(track.corners) + 1)
    }
    tries = [(pupil, corner) for pupil, each in enumerate(pupils) for corner in corners if len(each) == len(copy)]
    spliced = [with_waypoints_of(pupils[pupil], copy, corners[corner]) for pupil, corner in tries]
    lines = record_lines(course, spliced) if spliced else []
    safe = are_safe_to_race(course, spliced)
    possible = []
    for (pupil, corner), genome, line, is_safe in zip(tries, spliced, lines, safe, strict=True):
        old = before[pupil]
        if not (is_safe and old.is_clean_lap and line.is_clean_lap):
            continue
        gained_s = old.lap_s(track.length_m) - line.lap_s(track.length_m)
        was_m, is_m = (apart_m(through_corner(track, each.points, corner), own_lap) for each in (old, line))
        if gained_s > LEAST_GAIN_S and is_m < was_m:
            possible.append(CopiedCorner(pupil, corner, tuple(corners[corner]), genome, line, gained_s))
    return _one_corner_each(possible, len(pupils))


def _one_corner_each(possible: list[CopiedCorner], pupils: int) -> list[CopiedCorner]:
    """Each pupil's best corner that no other has taken. Crossover can later bring the corners together."""
    taken: dict[int, CopiedCorner] = {}
    for pupil in range(pupils):
        free = (each for each in possible if each.pupil == pupil and each.corner not in taken)
        if best := max(free, key=lambda each: each.gained_s, default=None):
            taken[best.corner] = best
    return list(taken.values())


def with_waypoints_of(genome: Genome, other: Genome, waypoints: Sequence[int]) -> Genome:
    table = genome.table
    table[list(waypoints)] = other.table[list(waypoints)]
    return Genome.from_table(table, genome.setup)
