"""From a survey to spline points, with a note of every repair on the way."""

from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from scipy.ndimage import median_filter
from scipy.spatial import cKDTree

from assets.files import InputError
from assets.wording import counted
from tracks import shaping
from tracks.importing import recording, relief, scales
from tracks.importing.survey import BANKING, HEIGHT, LEFT, RIGHT, SizeError, Survey, WidthError, X, Y, path_of
from tracks.layout import MAX_LENGTH_M, MAX_WIDTH_M, MIN_LENGTH_M, Point
from tracks.rings import Meeting, blur, headings, low_pass, meetings, perimeter, plane, respace, runs, steps, turns
from tracks.shaping import Road

DEFAULT_WIDTH_M = 12.0
NARROWEST_M = 6.0
MARGIN_M = 7.0
MOST_CROSSINGS = 8

_MOST_BULGE_M = 1.5
_LONGEST_RECORDING_M = 20_000_000
_FURTHEST_FROM_ORIGIN_M = 50_000
_MOST_LENGTH_CHANGE = 0.1
_NOTED_LENGTH_CHANGE = 0.02
_MOST_UNSETTLED_MOVE_M = 30
_LEAST_ENLARGING = 1.5  # the smallest enlargement that is worth trying when corners do not fit
_LISTED_PLACES = 8
_START_REACH_M = 30  # a start that is marked further from the road belongs to another circuit


class _TooWideError(SizeError, WidthError):
    """Either the widths alone are wrong, or the unit of the whole file is."""


def build_points(survey: Survey, width_m: float | None, scale: float | None, reverse: bool) -> list[Point]:
    """Without a `scale`, the likeliest is used. A note or a refusal only advises a scale that has been tried."""
    rows = recording.without_repeats(_with_relief(survey), survey.notes)
    cleaned = replace(survey, rows=recording.without_strays(rows, survey.notes))
    return scales.built_to_scale(partial(_points, cleaned, width_m, reverse), cleaned, scale)


def _points(survey: Survey, width_m: float | None, reverse: bool, scale: float, notes: list[str]) -> list[Point]:
    rows, noise_m = _lap(survey, scale, notes)
    source_m = perimeter(path_of(rows))
    origin = 0j
    if np.abs(rows[:, [X, Y]]).max() > _FURTHEST_FROM_ORIGIN_M:
        origin = path_of(rows)[0]
        rows[:, [X, Y]] -= rows[0, [X, Y]]
        notes.append("Moved the origin to the start line.")
    if reverse:
        rows = np.roll(rows[::-1], 1, axis=0)[:, [X, Y, LEFT, RIGHT, HEIGHT, BANKING]]
        rows[:, BANKING] *= -1
    if width_m:
        rows[:, [RIGHT, LEFT]] = width_m / 2
    elif not survey.has(RIGHT):
        rows[:, [RIGHT, LEFT]] = DEFAULT_WIDTH_M / 2
        notes.append(f"It gives no widths, so the road is {DEFAULT_WIDTH_M:g} m wide; --width sets another.")
    road = _road(rows, noise_m, min(width_m or NARROWEST_M, NARROWEST_M), notes)
    _repair(road, source_m, survey, notes)
    relief.level(road, notes)
    _place_start(road, [start * scale - origin for start in survey.starts], notes)
    surfaces = _surfaces_along((road.ring + origin) / scale, survey)
    points = shaping.to_points(road, MARGIN_M, surfaces=surfaces)
    return relief.banked(points, road, path_of(rows), rows[:, BANKING], notes)


def _lap(survey: Survey, scale: float, notes: list[str]) -> tuple[np.ndarray, float]:
    """The rows of one clean lap at full size, and the noise that was smoothed out of them, in metres."""
    rows = survey.rows.copy()
    rows[:, :BANKING] *= scale
    rows, noise_m = recording.without_noise(rows, notes)
    travelled_m = np.abs(np.diff(path_of(rows))).sum()
    if not MIN_LENGTH_M / 2 < travelled_m < _LONGEST_RECORDING_M:
        _check_length(travelled_m)
    rows = recording.spaced(rows, max(1.0, 2 * noise_m))
    _check_length(min(perimeter(path_of(rows)), MAX_LENGTH_M))
    rows = recording.one_lap(recording.without_stops(rows, notes), notes)
    _check_length(perimeter(path_of(rows)))
    return recording.rounded_out(rows, notes), noise_m


def _with_relief(survey: Survey) -> np.ndarray:
    """The survey's rows with no holes in their heights, widths or banking."""
    rows = survey.rows.copy()
    path = path_of(rows)
    heights = relief.without_dropouts(rows[:, HEIGHT]) if survey.geographic else rows[:, HEIGHT]
    rows[:, HEIGHT] = relief.filled_in(heights, path, "heights", survey.notes)
    if not survey.has(RIGHT):  # a map may have the widths of only some of its ways
        rows[:, RIGHT] = rows[:, LEFT] = relief.filled_in(rows[:, RIGHT], path, "widths", survey.notes)
    rows[:, BANKING] = relief.filled_in(rows[:, BANKING], path, "banking", survey.notes)
    return rows


def _check_length(length_m: float) -> None:
    if not MIN_LENGTH_M <= length_m <= MAX_LENGTH_M:
        raise SizeError(
            f"it is {length_m:,.0f} m long, and a circuit must be {MIN_LENGTH_M} to {MAX_LENGTH_M:,} m",
            np.clip(length_m, MIN_LENGTH_M, MAX_LENGTH_M) / max(length_m, 1e-9),
        )


def _curve(ring: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A dense curve through a ring's points, and for each point of the curve its fractional index in the ring.

    A spline through unevenly spaced points swings far off a long straight. Here the turn at each point goes mostly
    to its shorter side, and no side bulges by more than a little.
    """
    sides = steps(ring)
    turned = turns(ring)
    length = np.abs(sides) + 1e-9
    share = np.roll(length, 1) ** 2 / (length**2 + np.roll(length, 1) ** 2)
    most_rad = np.minimum(0.4, 4 * _MOST_BULGE_M / length)
    leaving = (-turned * share).clip(-most_rad, most_rad)
    arriving = np.roll(turned * (1 - share), -1).clip(-most_rad, most_rad)
    at = np.interp(np.arange(0, length.sum(), 0.5), np.append(0, np.cumsum(length)), np.arange(len(ring) + 1))
    i = np.minimum(at.astype(int), len(ring) - 1)
    t = at - i
    return ring[i] + sides[i] * (t + 1j * t * (1 - t) * (leaving[i] * (1 - t) - arriving[i] * t)), at


def _road(rows: np.ndarray, noise_m: float, narrowest_m: float, notes: list[str]) -> Road:
    ring, at = _curve(path_of(rows))
    along = (np.interp(at, np.arange(len(rows)), rows[:, k], period=len(rows)) for k in (RIGHT, LEFT, HEIGHT))
    ring, right, left, height = respace(ring, *along)
    spacing_m = np.median(np.abs(steps(path_of(rows))))
    ring = low_pass(ring, min(2 + max(noise_m, 0.1 * spacing_m), 5))
    half_width = blur(right + left, 3) / 2
    if np.median(half_width) > MAX_WIDTH_M / 2:
        width_m = 2 * np.median(half_width)
        raise _TooWideError(
            f"the road is {width_m:,.0f} m wide; the most is {MAX_WIDTH_M}: give --width", MAX_WIDTH_M / width_m
        )
    if half_width.min() < narrowest_m / 2 - 0.01 or half_width.max() > MAX_WIDTH_M / 2 + 0.01:
        notes.append(f"Kept the width between {narrowest_m:g} and {MAX_WIDTH_M} m.")
    road = Road(ring, half_width.clip(narrowest_m / 2, MAX_WIDTH_M / 2), height)
    # A layout's line is the middle of its road, which a survey's need not be.
    off_centre = blur(left - right, 4).clip(-MAX_WIDTH_M, MAX_WIDTH_M) / 2
    road.move(low_pass(1j * headings(ring) * off_centre, 3))
    return road


def _repair(road: Road, source_m: float, survey: Survey, notes: list[str]) -> None:
    """Make room in corners and between stretches."""
    _check_follows_a_road(road, survey)
    close = _close_stretches(road)
    tight = shaping.tight_corners(road)
    before = cKDTree(plane(road.ring))
    if tight:
        _narrow_in_corners(road)
    is_settled = shaping.make_room(road)
    moved_m = before.query(plane(road.ring))[0].max()
    length_m = perimeter(road.ring)
    change = abs(length_m / source_m - 1)
    is_lost = not is_settled and moved_m >= _MOST_UNSETTLED_MOVE_M
    if change > _MOST_LENGTH_CHANGE or is_lost or len(shaping.tight_corners(road)) > 2:
        raise _does_not_fit(2 * float(np.median(road.half_width)))
    if tight:
        notes.append(f"Eased {counted(len(tight), 'corner')} too tight for the road or the cars, at {_places(tight)}.")
    if close:
        places = _places([meeting.points for meeting in close])
        notes.append(f"Parted stretches that ran side by side, to fit a barrier between them, at {places}.")
    if (tight or close) and moved_m > 1:
        notes.append(f"That moved the centre line by at most {moved_m:.1f} m.")
    if crossed := runs(shaping.crossings(road)):
        notes.append(f"It crosses itself, at {_places(crossed)}: made a level crossing, with the barriers open.")
    if change > _NOTED_LENGTH_CHANGE:
        notes.append(f"The repairs changed its length from {source_m:,.0f} to {length_m:,.0f} m.")


def _check_follows_a_road(road: Road, survey: Survey) -> None:
    """A road passes through a new 10 m square about every 8 m; a scribble keeps going over the same ones."""
    metres = len(road.ring)
    squares = len(np.unique((road.ring / 10).round()))
    if metres < MIN_LENGTH_M / 2 or squares < metres / 20 or np.abs(turns(road.ring)).sum() > metres / 8:
        unit = "" if survey.geographic else ", and in metres"
        raise InputError(f"its points do not follow a road: check that they are in driving order{unit}")


def _close_stretches(road: Road) -> list[Meeting]:
    """Where the road runs too near itself without crossing. Refuses a road that meets itself too much."""
    met = meetings(road.ring, road.half_width, shaping.BARRIER_GAP_M)
    close = [meeting for meeting in met if not meeting.crosses]
    if sum((np.abs(meeting.offsets_m) < 3).sum() for meeting in close) > 0.3 * len(road.ring):
        raise InputError("it runs back along itself, so it is an open road and not a circuit: give a closed loop")
    crossings = (len(met) - len(close)) // 2
    if crossings > MOST_CROSSINGS:
        raise InputError(
            f"it crosses itself {crossings} times, and the most is {MOST_CROSSINGS}: "
            "check that its points are one lap in driving order"
        )
    return close


def _narrow_in_corners(road: Road) -> None:
    """A very wide road gives up some width in a tight corner before the corner gives up its shape."""
    radius = 1 / (np.abs(blur(turns(road.ring), 2)) + 1e-9)
    excess = (road.half_width - np.maximum(radius, shaping.LEAST_RADIUS_M)).clip(0)
    road.half_width = road.half_width + shaping.smooth_floor(-excess)


def _does_not_fit(width_m: float) -> InputError:
    if round(width_m) > NARROWEST_M:
        return WidthError(f"a road {width_m:.0f} m wide does not fit its corners: give a smaller --width")
    return SizeError("its corners are too tight for the cars, even on a narrow road", _LEAST_ENLARGING)


def _places(stretches: list[np.ndarray]) -> str:
    stations = sorted({int(stretch[len(stretch) // 2]) // 10 * 10 for stretch in stretches})
    more = " and more" if len(stations) > _LISTED_PLACES else ""
    return f"{', '.join(map(str, stations[:_LISTED_PLACES]))} m{more}"


def _surfaces_along(ring: np.ndarray, survey: Survey) -> list[str]:
    """For each point of a ring, the surface of the survey's nearest way. Empty if the survey has no surfaces."""
    if not survey.surfaces:
        return []
    ways = shapely.STRtree([shapely.LineString(plane(path)).simplify(1) for _, path in survey.surfaces])
    nearest = ways.nearest(shapely.points(plane(ring)))
    # The median keeps a road's own surface where it crosses another way.
    return [survey.surfaces[way][0] for way in median_filter(nearest, 15, mode="wrap")]


def _place_start(road: Road, marked: list[complex], notes: list[str]) -> None:
    """Start at the first marked place that is on the road, and move on from there if a grid does not fit."""
    if on_the_road := [start for start in marked if np.abs(road.ring - start).min() < _START_REACH_M]:
        road.start_at(int(np.abs(road.ring - on_the_road[0]).argmin()))
        notes.append("Took the start line from the map's start node.")
    curvature = shaping.start_trouble(road)  # 1/m
    if curvature[0] > max(1 / 45, 1.5 * curvature.min()):
        good = np.flatnonzero(curvature <= max(1 / 100, 1.2 * curvature.min()))
        moves = (good + len(curvature) // 2) % len(curvature) - len(curvature) // 2
        move = int(moves[np.abs(moves).argmin()])
        road.start_at(move)
        notes.append(f"Moved the start line {abs(move)} m {'on' if move > 0 else 'back'}, to where a grid fits.")
