"""From points as they were recorded to one closed lap: duplicates, strays, noise, extra laps and the closing gap."""

from bisect import bisect_left
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len
from scipy.interpolate import CubicSpline
from scipy.ndimage import maximum_filter1d, median_filter, minimum_filter1d

from assets.files import InputError
from assets.wording import counted
from tracks.importing.laps import SAME_ROAD_M, STEP_M, RecordedLap, Recording, closes, find_lap
from tracks.importing.survey import SizeError, X, Y, path_of, rows_at
from tracks.rings import distances_along, low_pass, perimeter, plane, steps, turns

_SAME_POINT_M = 1e-4
_FEWEST_FOR_STRAYS = 20  # points; in a line with fewer, a long hop is just a long side
_FEWEST_FOR_NOISE = 60
_FEWEST_FOR_PADDING = 10_000  # points; a longer path is padded to a length that has a quick Fourier transform
_FAR_AWAY_M = 5000
_LEAST_NOTED_NOISE_M = 0.05
_FOLLOWED = 0.44
"""`low_pass` takes out a share of white noise's variance that is 1 less this number divided by its reach."""
_LEAP_HOPS = 8
"""A hop this many times as long as those around it is a pause in the recording."""
_STOP_TRAVEL_M, _STOP_ACROSS_M = 80, 16
"""A line that goes so far within so small a square is the drift of a receiver that stands still."""
_JOIN_M = 100  # over which the end of a lap is eased onto its start
_SPARSE_M = (10, 60)  # the usual hop of a slow logger
_STEADY_HOPS = 2.0
"""A logger's hop is seldom this many times the one beside it, as those of a traced line often are."""
_FEWEST_FOR_STEADY = 20  # points
_FILLED_STEP_M = 4
_NOTED_ROUNDING = 0.005  # share of the length that a curve adds


def without_repeats(rows: np.ndarray, notes: list[str]) -> np.ndarray:
    fresh = np.append(True, np.abs(np.diff(path_of(rows))) > _SAME_POINT_M)
    if not fresh.all():
        notes.append(f"Dropped {counted(int((~fresh).sum()), 'duplicate point')}.")
    if fresh.sum() < 4:
        raise InputError(f"it has {counted(int(fresh.sum()), 'different point')}, and a circuit needs at least 4")
    return rows[fresh]


def without_strays(rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """Drop each point that the line darts out to and straight back from, as when a receiver loses its fix."""
    path = path_of(rows)
    hops = np.abs(np.diff(path))
    usual = np.maximum(median_filter(hops, 9, mode="mirror")[1:], np.median(hops))
    shorter = np.minimum(hops[:-1], hops[1:])
    darts = (shorter > 2 * np.abs(path[2:] - path[:-2])) & (shorter > 5 * usual)
    far_m = max(hops.sum() / 4, 200 * np.median(hops), _FAR_AWAY_M)  # the first and last points have only one hop
    stray = np.concatenate([[hops[0] > far_m], darts, [hops[-1] > far_m]])
    if len(rows) < _FEWEST_FOR_STRAYS or not stray.any():
        return rows
    notes.append(f"Dropped {counted(int(stray.sum()), 'stray point')} far off the line.")
    return without_repeats(rows[~stray], [])


class _Smoothed(NamedTuple):
    path: np.ndarray
    leftward: np.ndarray  # unit vectors
    aside_m: np.ndarray  # of each recorded point, leftwards. Only this error counts, as speed varies the spacing
    noise_m: float  # the standard deviation of the recorded points' sideways jitter
    reach: float  # in points

    def fits(self) -> bool:
        """Whether it is no further from the points than their jitter explains.

        A line that is smoothed over few points follows some of the jitter, and so must lie closer to them.
        """
        removed = np.sqrt(max(1 - _FOLLOWED / self.reach, 0))  # share of the jitter
        return bool(np.sqrt(np.mean(self.aside_m**2)) <= 1.08 * removed * self.noise_m)


def without_noise(rows: np.ndarray, notes: list[str]) -> tuple[np.ndarray, float]:
    """The rows smoothed if they jitter, and the jitter's standard deviation."""
    if not _jitters(path_of(rows)):
        return rows, 0.0
    leaps = _leaps(path_of(rows))  # taken out while smoothing, which would spread each over the road around it
    path = path_of(rows) - leaps
    reaches = np.geomspace(min(len(path) / 40, 300), 0.3, 24)  # in points, the smoothest first
    smoothed = cache(partial(_smoothed, path))
    reach = reaches[bisect_left(reaches[:-1].tolist(), True, key=lambda reach: smoothed(reach).fits())]
    smooth = smoothed(reach)
    if smooth.noise_m > SAME_ROAD_M:
        raise SizeError(
            f"its points scatter by {smooth.noise_m:,.0f} m: check that they are in driving order",
            SAME_ROAD_M / smooth.noise_m,
        )
    # Smoothing cuts the tightest corners. Go back out where the points lie to one side by more than chance.
    aside = low_pass(smooth.aside_m, reach / 2).real
    by_chance = smooth.noise_m * np.sqrt(0.53 / reach)
    restored = smooth.leftward * aside * np.clip(np.abs(aside) / (by_chance + 1e-9) - 2, 0, 1)
    rows = rows.copy()
    rows[:, [X, Y]] = plane(smooth.path + restored + leaps)
    if smooth.noise_m >= _LEAST_NOTED_NOISE_M:
        notes.append(f"Smoothed out about {smooth.noise_m:.2g} m of noise.")
    return rows, smooth.noise_m


def _jitters(path: np.ndarray) -> bool:
    """Independent errors reverse the bend at 73% of points; a line that was traced or computed seldom does.

    Where the errors dwarf the spacing, the line doubles back at most points instead.
    """
    if len(path) < _FEWEST_FOR_NOISE:
        return False
    bends = turns(path)[1:-1]
    usual_rad = np.median(np.abs(bends))
    reversals = np.mean(bends[1:] * bends[:-1] < 0)
    return bool(usual_rad > 1 or (usual_rad > 0.01 and reversals > 0.5))


def _leaps(path: np.ndarray) -> np.ndarray:
    """For each point, the sum of the leaps that pauses in the recording have made before it."""
    hops = np.diff(path)
    usual = median_filter(np.abs(hops), 21, mode="mirror")
    is_leap = np.abs(hops) > np.maximum(_LEAP_HOPS * usual, SAME_ROAD_M)
    return np.append(0, np.cumsum(np.where(is_leap, hops, 0)))


def _smoothed(path: np.ndarray, reach: float) -> _Smoothed:
    padded = path
    if len(path) > _FEWEST_FOR_PADDING:
        padded = np.pad(path, (0, next_fast_len(len(path) - 1) + 1 - len(path)), "reflect", reflect_type="odd")
    chord = np.linspace(padded[0], padded[-1], len(padded))
    mirrored = np.concatenate([padded - chord, (chord - padded)[-2:0:-1]])  # a ring, whose ends are not pulled together
    smooth = (chord + low_pass(mirrored, reach)[: len(padded)])[: len(path)]
    to_local = np.exp(-1j * np.angle(np.gradient(smooth)))
    jitter = np.diff(path, 4) / np.sqrt(70)  # a fourth difference keeps the errors, with 70 times their variance
    noise_m = np.median(np.abs((jitter * to_local[2:-2]).imag)) / 0.6745  # a normal error's median size, in deviations
    return _Smoothed(smooth, 1j * to_local.conj(), ((path - smooth) * to_local).imag, float(noise_m), reach)


def spaced(rows: np.ndarray, least_m: float) -> np.ndarray:
    """Drop points too near the last one kept."""
    path = path_of(rows).tolist()
    kept = [0]
    for i, point in enumerate(path):
        if abs(point - path[kept[-1]]) >= least_m:
            kept.append(i)
    return rows[kept]


def without_stops(rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """Drop the tangles that a receiver draws while it stands still."""
    recording = Recording(path_of(rows))
    line = plane(recording.line)
    window = round(_STOP_TRAVEL_M / STEP_M)
    across = (maximum_filter1d(line, window, axis=0) - minimum_filter1d(line, window, axis=0)).max(axis=1)
    is_stop = across < _STOP_ACROSS_M
    is_stop[: window // 2] = is_stop[-window // 2 :] = False  # these windows are cut short
    stopped = np.interp(recording.travelled, recording.stations, maximum_filter1d(is_stop, window)) > 0.5
    if not stopped.any() or (~stopped).sum() < _FEWEST_FOR_STRAYS:
        return rows
    notes.append(f"Dropped {counted(int(stopped.sum()), 'point')} recorded while standing still.")
    return rows[~stopped]


def one_lap(rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """The rows of a single lap, whose last point leads on to its first."""
    path = path_of(rows)
    travelled = distances_along(path)
    lap = find_lap(path)
    if lap:
        if travelled[-1] - lap.length_m > SAME_ROAD_M:
            which = "the first whole lap" if lap.start_m < lap.length_m else "the first whole lap that is typical"
            laps = travelled[-1] / lap.length_m
            notes.append(f"The recording is {laps:.2f} laps long: kept {which}, of {lap.length_m:,.0f} m.")
        return _cut_out(rows, travelled, lap)
    check_closes(path)
    gap = abs(path[-1] - path[0])
    if gap > max(3 * np.median(np.diff(travelled)), SAME_ROAD_M):
        notes.append(f"Closed the gap of {gap:,.0f} m between the last point and the first.")
    return rows[:-1] if gap < 0.5 else rows


def rounded_out(rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """A lap with a curve through its points, if they are a slow logger's, whose straight hops cut every corner."""
    hops = np.abs(steps(path_of(rows)))
    usual_m = np.median(hops)
    if len(rows) < _FEWEST_FOR_STEADY or not _SPARSE_M[0] < usual_m < _SPARSE_M[1] or not hops.all():
        return rows
    if np.percentile(np.abs(steps(np.log(hops))), 90) > np.log(_STEADY_HOPS):
        return rows
    closed = np.vstack([rows, rows[:1]])
    along = distances_along(path_of(closed))
    counts = np.ceil(hops / _FILLED_STEP_M).astype(int)
    counts[hops > 3 * usual_m] = 1  # a pause or a long straight, which a curve would swing far off
    at = np.interp(np.arange(counts.sum()), np.append(0, counts.cumsum()), along)
    rows = rows_at(at, closed)
    rows[:, [X, Y]] = CubicSpline(along, closed[:, [X, Y]], bc_type="periodic")(at)
    if perimeter(path_of(rows)) > (1 + _NOTED_ROUNDING) * hops.sum():
        notes.append(f"Its points are about {usual_m:.0f} m apart: drew a curve through them.")
    return rows


def check_closes(path: np.ndarray) -> None:
    if not closes(path):
        raise InputError(
            f"it is an open road, not a circuit: after {distances_along(path)[-1]:,.0f} m it ends "
            f"{abs(path[-1] - path[0]):,.0f} m from where it began. Add the points that lead back to the start"
        )


def _cut_out(rows: np.ndarray, travelled: np.ndarray, lap: RecordedLap) -> np.ndarray:
    inside = (travelled > lap.start_m + 0.5) & (travelled < lap.end_m - 0.5)
    at = np.concatenate([[lap.start_m], travelled[inside], [lap.end_m]])
    rows = rows_at(at, rows)
    # The two passes differ a little. Ease the end onto the start, so that the join has no kink.
    ease = np.clip(1 - (lap.end_m - at) / _JOIN_M, 0, 1)[:, None]
    return (rows + (rows[0] - rows[-1]) * ease * ease * (3 - 2 * ease))[:-1]
