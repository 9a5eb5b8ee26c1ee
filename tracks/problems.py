"""What would spoil a race on a circuit, and where. None of it stops the circuit from loading."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from scipy.ndimage import maximum_filter1d

from tracks.barriers import BARRIER_RADIUS_M, footprint
from tracks.centreline import as_ring, beside
from tracks.rings import meetings, neighbours, runs
from tracks.shaping import GRID_M, blur
from tracks.track import GRID_SLOTS, Track

TIGHTEST_M = 7.0
STEEPEST = 0.25
_CAR_ROOM_M = 1.6


class Problem(NamedTuple):
    x: float
    y: float
    text: str


def find_problems(track: Track) -> list[Problem]:
    return [*_along_the_road(track), *_between_stretches(track), *_in_the_way(track)]


def _worst(track: Track, badness: np.ndarray, text: str) -> Iterator[Problem]:
    """One problem for each stretch where `badness` is above zero."""
    for run in runs(maximum_filter1d(badness > 0, 15, mode="wrap")):
        sample = track.line[run[badness[run].argmax()]]
        yield Problem(float(sample.x), float(sample.y), text)


def _along_the_road(track: Track) -> Iterator[Problem]:
    line = track.line
    bend = np.abs(blur(line["curvature"], 1.5))
    yield from _worst(track, bend - 1 / TIGHTEST_M, "Too tight for a car to turn: spread the points out.")
    yield from _worst(track, np.abs(line["grade"]) - STEEPEST, "Too steep: lessen the change in height.")
    if np.roll(bend, GRID_M)[: GRID_M + 15].max() > 1 / 22:
        yield Problem(*track.pose_at(0)[:2], "The grid is in a tight corner: move the start line to a straight.")


def _between_stretches(track: Track) -> Iterator[Problem]:
    line, ring = track.line, as_ring(track.line)
    margin = np.array([line["left_m"], line["right_m"]])
    near = neighbours(ring, line["half_width_m"], 2 * margin.max() + 3)
    facing = ((ring - ring[near.other]) * (line["along_x"] - 1j * line["along_y"])[near.other]).imag < 0
    shortfall = (margin + margin[facing.astype(int), near.other] + 2 * BARRIER_RADIUS_M + 0.8 - near.gap_m).max(axis=0)
    other = np.choose(near.gap_m.argmin(axis=0), near.other)
    crossing = np.zeros(len(line), bool)
    for meeting in meetings(ring, line["half_width_m"], 1.0):
        crossing[meeting.points] |= meeting.crosses
    step = np.abs(line["height_m"] - line["height_m"][other]) * crossing
    once = np.arange(len(line)) < other
    yield from _worst(track, step * once - 1.5, "Roads cross on the level: give both the same height here.")
    for run in runs(shortfall > 0):
        if not crossing[run].any() and once[run].mean() > 0.3:
            worst = run[shortfall[run].argmax()]
            middle, overlap = (ring[worst] + ring[other[worst]]) / 2, near.gap_m[:, worst].min() < 0
            text = "Two stretches overlap: move them apart." if overlap else "No room for a barrier between stretches."
            yield Problem(float(middle.real), float(middle.imag), text)


def _in_the_way(track: Track) -> Iterator[Problem]:
    if not track.layout.obstacles:
        return
    centre = shapely.LinearRing(beside(track.line, 0.0))
    grid = shapely.MultiPoint([track.pose_at(*track.grid_slot(slot))[:2] for slot in range(GRID_SLOTS)])
    shapely.prepare(centre)
    for solid in track.layout.obstacles:
        if shapely.dwithin(grid, footprint(solid), 3.0):
            yield Problem(solid.x, solid.y, "An obstacle stands on the grid: move it.")
        elif shapely.dwithin(centre, footprint(solid), _CAR_ROOM_M):
            yield Problem(
                solid.x, solid.y, "An obstacle blocks the centre line, where new drivers start: move it aside."
            )
