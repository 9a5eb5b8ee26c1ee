"""What would spoil a race on a circuit, and where. Only a cliff also stops the circuit's file from loading."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from scipy.ndimage import maximum_filter1d

from tracks.barriers import BARRIER_RADIUS_M, footprint
from tracks.centreline import as_ring, beside
from tracks.rings import LEFT_ROW, RIGHT_ROW, Neighbours, at_crossings, blur, leftward, neighbours, runs
from tracks.shaping import GRID_M
from tracks.slopes import CLIFF_SLOPE, REMEDY, steepest_ground
from tracks.track import GRID_SLOTS, Track

TIGHTEST_M = 7.0
STEEPEST = 0.25
"""The steepest road that is not reported, as its rise per metre."""
_BEND_SMOOTHING_M = 1.5
_JOINED_M = 15
"""Faults of one kind this close together are one problem."""
_TIGHTEST_GRID_M = 22
"""The least radius of the road from the back of the grid to `_PAST_THE_LINE_M`."""
_PAST_THE_LINE_M = 15
_BETWEEN_BARRIERS_M = 0.8
"""Two stretches whose barriers leave less land than this between them become one open area."""
_SEARCH_PAST_MARGINS_M = 3
_CROSSING_GAP_M = 1.0
_HIGHEST_STEP_M = 1.5
"""The most that the heights of two roads may differ where they cross."""
_LEAST_EARLIER_SHARE = 0.3
"""A run is reported if this share of it comes before the stretch that it is near, so that a pair is reported once."""
_GRID_ROOM_M = 3.0
_CAR_ROOM_M = 1.6
"""The room that an obstacle must leave round a grid slot, and beside the centre line."""


class Problem(NamedTuple):
    x: float
    y: float
    text: str


def find_problems(track: Track) -> list[Problem]:
    slope, at = steepest_ground(track.layout)
    cliffs = [Problem(at.real, at.imag, f"Too steep for the track to load: {REMEDY}.")] if slope > CLIFF_SLOPE else []
    return [*cliffs, *_along_the_road(track), *_between_stretches(track), *_in_the_way(track)]


def _worst(track: Track, badness: np.ndarray, text: str) -> Iterator[Problem]:
    """One problem for each stretch where `badness` is above zero."""
    for run in runs(maximum_filter1d(badness > 0, _JOINED_M, mode="wrap")):
        sample = track.line[run[badness[run].argmax()]]
        yield Problem(float(sample.x), float(sample.y), text)


def _along_the_road(track: Track) -> Iterator[Problem]:
    line = track.line
    bend = np.abs(blur(line["curvature"], _BEND_SMOOTHING_M))
    yield from _worst(track, bend - 1 / TIGHTEST_M, "Too tight for a car to turn: spread the points out.")
    yield from _worst(track, np.abs(line["grade"]) - STEEPEST, "Too steep: lessen the change in height.")
    on_the_grid = np.roll(bend, GRID_M)[: GRID_M + _PAST_THE_LINE_M]
    if on_the_grid.max() > 1 / _TIGHTEST_GRID_M:
        start = track.pose_at(0)
        yield Problem(start.x, start.y, "The grid is in a tight corner: move the start line to a straight.")


def _between_stretches(track: Track) -> Iterator[Problem]:
    line = track.line
    ring = as_ring(line)
    margins_m = np.array([line["left_m"], line["right_m"]])
    near = neighbours(ring, line["half_width_m"], 2 * margins_m.max() + _SEARCH_PAST_MARGINS_M)
    other = near.nearest()
    comes_first = np.arange(len(line)) < other
    crossing = at_crossings(ring, line["half_width_m"], _CROSSING_GAP_M)

    step_m = np.where(crossing & comes_first, np.abs(line["height_m"] - line["height_m"][other]), 0.0)
    yield from _worst(track, step_m - _HIGHEST_STEP_M, "Roads cross on the level: give both the same height here.")

    shortfall_m = _barrier_shortfall_m(line, margins_m, near)
    for run in runs(shortfall_m > 0):
        if not crossing[run].any() and comes_first[run].mean() > _LEAST_EARLIER_SHARE:
            worst = run[shortfall_m[run].argmax()]
            middle = (ring[worst] + ring[other[worst]]) / 2
            overlap = near.gap_m[:, worst].min() < 0
            text = "Two stretches overlap: move them apart." if overlap else "No room for a barrier between stretches."
            yield Problem(float(middle.real), float(middle.imag), text)


def _barrier_shortfall_m(line: np.ndarray, margins_m: np.ndarray, near: Neighbours) -> np.ndarray:
    """At each sample, how much more room the two margins and barriers between it and another stretch would need."""
    ring = as_ring(line)
    along = line["along_x"] + 1j * line["along_y"]
    facing_side = np.where(leftward(ring - ring[near.other], along[near.other]) < 0, RIGHT_ROW, LEFT_ROW)
    needed_m = margins_m + margins_m[facing_side, near.other] + 2 * BARRIER_RADIUS_M + _BETWEEN_BARRIERS_M
    return (needed_m - near.gap_m).max(axis=0)


def _in_the_way(track: Track) -> Iterator[Problem]:
    if not track.layout.obstacles:
        return
    centre_line = shapely.LinearRing(beside(track.line, 0.0))
    shapely.prepare(centre_line)
    slots = [track.pose_at(*track.grid_slot(slot)) for slot in range(GRID_SLOTS)]
    grid = shapely.MultiPoint([(slot.x, slot.y) for slot in slots])
    for obstacle in track.layout.obstacles:
        outline = footprint(obstacle)
        if shapely.dwithin(grid, outline, _GRID_ROOM_M):
            yield Problem(obstacle.x, obstacle.y, "An obstacle stands on the grid: move it.")
        elif shapely.dwithin(centre_line, outline, _CAR_ROOM_M):
            text = "An obstacle blocks the centre line, where new drivers start: move it aside."
            yield Problem(obstacle.x, obstacle.y, text)
