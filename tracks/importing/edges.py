"""The centre line and the widths of a road that is given by its two edges."""

import numpy as np
import shapely
from scipy.spatial import Delaunay, QhullError

from assets.files import InputError
from tracks.importing.recording import check_closes
from tracks.importing.survey import BANKING, HEIGHT, LEFT, RIGHT, X, Y, blank_rows, path_of
from tracks.rings import headings, leftward, perimeter, plane, respace

_MOST_SLANT = 1.25
"""Points face each other if they are at most this many times as far apart as the edges are."""
_LEAST_USED = 0.8  # share of the points that the road must pass between
_LONGEST_RUNG = 8  # times the usual line across the road; a longer one means that some road is missing
_MOST_POINTS = 20_000  # on an edge that is filled in
_LEAST_BANKING_DEG = 0.5


def between_edges(first: np.ndarray, second: np.ndarray, notes: list[str]) -> np.ndarray:
    """The road's rows. Each edge is rows in order round the circuit, and the road runs the way that the first does."""
    if min(len(first), len(second)) < 4:
        raise InputError("one of its edges has fewer than 4 points: give both edges all the way round")
    apart = distances_between(path_of(first), path_of(second))
    if not np.median(apart) > 0:
        raise InputError("its two edges are the same line: keep one, headed x and y")
    if not _face_each_other(first, second, apart):
        step = float(np.median(apart)) / 3
        first, second = _rungs(_respaced(first, step), _respaced(second, step), "edges")
    notes.append("Took the centre line and the widths from its two edges.")
    return _middle(first, second)


def between_cones(left: np.ndarray, right: np.ndarray, notes: list[str]) -> np.ndarray:
    """The road's rows. The cones may come in any order."""
    left, right = _rungs(left, right, "rows of cones")
    if np.median(_across_m(left, right)) < 0:
        left, right = left[::-1], right[::-1]
    notes.append("Took the centre line and the widths from its two rows of cones.")
    return _middle(left, right)


def distances_between(path: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The distances from about 200 points of one path to another path."""
    return shapely.distance(shapely.points(plane(_sampled(path))), shapely.LineString(plane(other)))


def _sampled(values: np.ndarray) -> np.ndarray:
    return values[:: len(values) // 200 + 1]


def _face_each_other(first: np.ndarray, second: np.ndarray, apart: np.ndarray) -> bool:
    if len(first) != len(second):
        return False
    across = _sampled(np.abs(path_of(first) - path_of(second)))
    return bool(np.mean(across <= _MOST_SLANT * apart) > 0.9)


def _respaced(edge: np.ndarray, step: float) -> np.ndarray:
    """A closed edge with a point at every step."""
    check_closes(path_of(edge))
    count = int(np.clip(perimeter(path_of(edge)) / step, 8, _MOST_POINTS))
    return np.column_stack(respace(path_of(edge), *edge.T, count=count)[1:])


def _rungs(first: np.ndarray, second: np.ndarray, noun: str) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of lines across the road, in order round it, from the first point of `first` onwards.

    In a Delaunay triangulation, the triangles with corners on both edges pave the road. Each has two sides that cross
    it, and shares each with a neighbour.
    """
    import networkx  # type: ignore[import-untyped]  # slow to import, and seldom needed

    rows = np.vstack([first, second])
    refusal = InputError(f"its two {noun} do not enclose one road: both must go all the way round, without crossing")
    try:
        triangles = np.sort(Delaunay(plane(path_of(rows) - path_of(rows).mean())).simplices)
    except QhullError as error:
        raise refusal from error
    paving = networkx.Graph()
    for low, middle, high in triangles.tolist():
        if low < len(first) <= high:
            paving.add_edge((low, high), (middle, high) if middle < len(first) else (low, middle))
    rungs = np.array(max(networkx.cycle_basis(paving), key=len, default=[]))
    if len(np.unique(rungs)) < _LEAST_USED * len(np.unique(path_of(rows))):
        raise refusal
    lengths = np.abs(np.diff(path_of(rows)[rungs]))
    if lengths.max() > _LONGEST_RUNG * np.median(lengths):
        raise refusal
    if np.sign(np.diff(rungs[:, 0])).sum() < 0:
        rungs = rungs[::-1]
    ends = rows[np.roll(rungs, -int(rungs[:, 0].argmin()), axis=0)]
    ends = (ends + np.roll(ends, -1, axis=0)) / 2  # neighbouring rungs slant opposite ways
    return ends[:, 0], ends[:, 1]


def _across_m(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How far the first edge is to the left of the second, square to the road."""
    return leftward(path_of(first) - path_of(second), headings(path_of(first) + path_of(second)))


def _middle(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The rows of the road between pairs of points that face each other."""
    across_m = _across_m(first, second)
    rows = blank_rows(len(first))
    middle = (np.fmin(first, second) + np.fmax(first, second)) / 2  # one edge's height, where the other has none
    rows[:, [X, Y, HEIGHT]] = middle[:, [X, Y, HEIGHT]]
    rows[:, RIGHT] = rows[:, LEFT] = np.abs(across_m) / 2
    rise = (first[:, HEIGHT] - second[:, HEIGHT]) * np.sign(across_m)
    banking = np.degrees(np.arctan2(rise, np.abs(across_m)))
    if (np.abs(banking) > _LEAST_BANKING_DEG).any():
        rows[:, BANKING] = banking
    return rows
