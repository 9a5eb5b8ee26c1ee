"""From a survey to spline points, with a note of every repair on the way."""

import numpy as np
from scipy.spatial import cKDTree

from assets.files import InputError
from tracks import shaping
from tracks.importing.recording import one_lap, spaced, without_noise, without_repeats, without_strays
from tracks.importing.survey import HEIGHT, LEFT, RIGHT, Survey, X, Y, counted, path_of
from tracks.layout import MAX_LENGTH_M, MAX_WIDTH_M, MIN_LENGTH_M, Point
from tracks.rings import headings, low_pass, meetings, perimeter, plane, respace, runs, steps, turns
from tracks.shaping import Road, blur

DEFAULT_WIDTH_M = 12.0
NARROWEST_M = 6.0
MARGIN_M = 7.0
MODEL_SCALE = 10
STEEPEST = 0.12
MOST_CROSSINGS = 8
_MOST_BULGE_M = 1.5
_LONGEST_RECORDING_M = 2_000_000


def build_points(survey: Survey, width_m: float | None, scale: float | None, reverse: bool) -> list[Point]:
    notes = survey.notes
    rows = without_strays(without_repeats(survey.rows, notes), notes)
    rows = rows * (scale or _guess_scale(survey, rows))
    rows, noise_m = without_noise(rows, notes)
    travelled = np.abs(np.diff(path_of(rows))).sum()
    if not MIN_LENGTH_M / 2 < travelled < _LONGEST_RECORDING_M:
        _check_length(travelled)
    rows = spaced(rows, max(1.0, 2 * noise_m))
    _check_length(min(perimeter(path_of(rows)), MAX_LENGTH_M))
    rows = one_lap(rows, notes)
    source_m = perimeter(path_of(rows))
    _check_length(source_m)
    if np.abs(rows[:, [X, Y]]).max() > 50_000:
        rows[:, [X, Y]] -= rows[0, [X, Y]]
        notes.append("Moved the origin to the start line.")
    if reverse:
        rows = np.roll(rows[::-1], 1, axis=0)[:, [X, Y, LEFT, RIGHT, HEIGHT]]
    if width_m or not survey.has(RIGHT):
        rows[:, [RIGHT, LEFT]] = (width_m or DEFAULT_WIDTH_M) / 2
        if not width_m:
            notes.append(f"It gives no widths, so the road is {DEFAULT_WIDTH_M:g} m wide; --width sets another.")
    road = _road(rows, noise_m, width_m or NARROWEST_M, notes)
    _repair(road, source_m, notes)
    _level(road, notes)
    _place_start(road, notes)
    return shaping.to_points(road, shaping.margins(road, MARGIN_M))


def _check_length(length_m: float) -> None:
    if not MIN_LENGTH_M <= length_m <= MAX_LENGTH_M:
        raise InputError(
            f"it is {length_m:,.0f} m long, and a circuit must be {MIN_LENGTH_M} to {MAX_LENGTH_M:,} m: "
            "if its unit is not the metre, give --scale"
        )


def _guess_scale(survey: Survey, rows: np.ndarray) -> float:
    """Circuits for model cars are published at about a tenth of full size."""
    ring = path_of(rows)
    length, hops = perimeter(ring), np.abs(steps(ring))
    if survey.geographic or length > 1000:
        return 1.0
    if survey.has(RIGHT):
        model = np.median(rows[:, RIGHT] + rows[:, LEFT]) < 4
    else:  # finely and smoothly drawn, with corners that no car could take
        bends = turns(ring)
        smooth = np.median(hops) < 1 and np.median(np.abs(np.diff(bends))) < 0.02
        model = length < MIN_LENGTH_M / 2 or (smooth and np.percentile(np.abs(bends) / (hops + 1e-9), 95) > 1 / 6)
    if not model or length * MODEL_SCALE < MIN_LENGTH_M:
        return 1.0
    survey.notes.append(f"It is at model scale ({length:,.0f} m long): enlarged it {MODEL_SCALE} times; see --scale.")
    return MODEL_SCALE


def _curve(ring: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A dense curve through the points, and for each of its own the fractional index of the point that it is at.

    A spline through unevenly spaced points swings far off a long straight. Here the turn at each point goes mostly
    to its shorter side, and no side bulges by more than a little.
    """
    ahead, turned = steps(ring), turns(ring)
    length = np.abs(ahead) + 1e-9
    share = np.roll(length, 1) ** 2 / (length**2 + np.roll(length, 1) ** 2)
    most = np.minimum(0.4, 4 * _MOST_BULGE_M / length)
    leaving, arriving = (-turned * share).clip(-most, most), np.roll(turned * (1 - share), -1).clip(-most, most)
    at = np.interp(np.arange(0, length.sum(), 0.5), np.append(0, np.cumsum(length)), np.arange(len(ring) + 1))
    i = np.minimum(at.astype(int), len(ring) - 1)
    t = at - i
    return ring[i] + ahead[i] * (t + 1j * t * (1 - t) * (leaving[i] * (1 - t) - arriving[i] * t)), at


def _road(rows: np.ndarray, noise_m: float, narrowest_m: float, notes: list[str]) -> Road:
    ring, at = _curve(path_of(rows))
    along = (np.interp(at, np.arange(len(rows)), rows[:, k], period=len(rows)) for k in (RIGHT, LEFT, HEIGHT))
    ring, right, left, height = respace(ring, *along)
    spacing = np.median(np.abs(steps(path_of(rows))))
    ring = low_pass(ring, min(2 + max(noise_m, 0.1 * spacing), 5))
    half_width = blur(right + left, 3) / 2
    if np.median(half_width) > MAX_WIDTH_M / 2:
        raise InputError(
            f"the road is {2 * np.median(half_width):,.0f} m wide; the most is {MAX_WIDTH_M}: give --width"
        )
    narrowest_m = min(narrowest_m, NARROWEST_M)
    if half_width.min() < narrowest_m / 2 - 0.01 or half_width.max() > MAX_WIDTH_M / 2 + 0.01:
        notes.append(f"Kept the width between {narrowest_m:g} and {MAX_WIDTH_M} m.")
    road = Road(ring, half_width.clip(narrowest_m / 2, MAX_WIDTH_M / 2), height)
    # A layout's line is the middle of its road, which a survey's need not be.
    off_centre = blur(left - right, 4).clip(-MAX_WIDTH_M, MAX_WIDTH_M) / 2
    road.move(low_pass(1j * headings(ring) * off_centre, 3))
    return road


def _repair(road: Road, source_m: float, notes: list[str]) -> None:
    metres, squares = len(road.ring), len(np.unique((road.ring / 10).round()))
    # A road passes through a new 10 m square about every 8 m; a scribble keeps going over the same ones.
    if metres < MIN_LENGTH_M / 2 or squares < metres / 20 or np.abs(turns(road.ring)).sum() > metres / 8:
        raise InputError("its points do not follow a road: check that they are one lap in driving order, and --scale")
    met = meetings(road.ring, road.half_width, shaping.BARRIER_GAP_M)
    close = [meeting for meeting in met if not meeting.crosses]
    if sum((np.abs(meeting.offsets_m) < 3).sum() for meeting in close) > 0.3 * len(road.ring):
        raise InputError("it runs back along itself, so it is an open road and not a circuit: give a closed loop")
    if (crossing := (len(met) - len(close)) // 2) > MOST_CROSSINGS:
        raise InputError(
            f"it crosses itself {crossing} times, and the most is {MOST_CROSSINGS}: "
            "check that its points are one lap in driving order"
        )
    tight, before = shaping.tight_corners(road), cKDTree(plane(road.ring))
    # A very wide road gives up some width in a tight corner before the corner gives up its shape.
    radius = 1 / (np.abs(blur(turns(road.ring), 2)) + 1e-9)
    excess = (road.half_width - np.maximum(radius, shaping.LEAST_RADIUS_M)).clip(0)
    road.half_width = road.half_width + shaping.under(-excess) * bool(tight)
    settled = shaping.make_room(road)
    moved, length = before.query(plane(road.ring))[0].max(), perimeter(road.ring)
    if abs(length / source_m - 1) > 0.1 or not (settled or moved < 30) or len(shaping.tight_corners(road)) > 2:
        raise InputError(
            f"a road {2 * np.median(road.half_width):.0f} m wide does not fit its corners: "
            "give a smaller --width or a larger --scale"
        )
    if tight:
        notes.append(f"Eased {counted(len(tight), 'corner')} too tight for the road or the cars, at {_places(tight)}.")
    if close:
        places = _places([meeting.points for meeting in close])
        notes.append(f"Parted stretches that ran side by side, to fit a barrier between them, at {places}.")
    if (tight or close) and moved > 1:
        notes.append(f"That moved the centre line by at most {moved:.1f} m.")
    if crossed := runs(shaping.crossings(road)):
        notes.append(f"It crosses itself, at {_places(crossed)}: made a level crossing, with the barriers open.")
    if abs(length / source_m - 1) > 0.02:
        notes.append(f"The repairs changed its length from {source_m:,.0f} to {length:,.0f} m.")


def _places(stretches: list[np.ndarray]) -> str:
    stations = sorted({int(stretch[len(stretch) // 2]) // 10 * 10 for stretch in stretches})
    return ", ".join(map(str, stations[:8])) + (" m and more" if len(stations) > 8 else " m")


def _level(road: Road, notes: list[str]) -> None:
    """Average heights over the ground and not along the road, so that stretches which meet are level."""
    if not np.abs(road.height).max() < 1e5 or np.ptp(road.height) < 0.1:  # NaN where there are none
        road.height = np.zeros(len(road.ring))
        return
    distance, nearest = cKDTree(plane(road.ring[::8])).query(plane(road.ring), min(60, len(road.ring) // 8))
    weight = np.exp(-0.5 * (distance / 35) ** 2)
    height = blur((blur(road.height, 8)[::8][nearest] * weight).sum(axis=1) / weight.sum(axis=1), 15)
    flatten = min(1.0, STEEPEST / (np.abs(steps(height)).max() + 1e-9))
    road.height = (height - height.min()) * flatten
    notes.append(
        "Smoothed the heights" + (f", and flattened them to a slope of {STEEPEST:.0%}." if flatten < 1 else ".")
    )


def _place_start(road: Road, notes: list[str]) -> None:
    trouble = shaping.start_trouble(road)
    if trouble[0] > max(1 / 45, 1.5 * trouble.min()):
        good = np.flatnonzero(trouble <= max(1 / 100, 1.2 * trouble.min()))
        moves = (good + len(trouble) // 2) % len(trouble) - len(trouble) // 2
        move = int(moves[np.abs(moves).argmin()])
        road.start_at(move)
        notes.append(f"Moved the start line {abs(move)} m {'on' if move > 0 else 'back'}, to where a grid fits.")
