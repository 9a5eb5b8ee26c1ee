"""From points as they were recorded to one closed lap: duplicates, strays, noise, extra laps and the closing gap."""

import numpy as np
from scipy.ndimage import median_filter
from scipy.spatial import cKDTree

from assets.files import InputError
from tracks.importing.survey import X, Y, counted, path_of
from tracks.rings import low_pass, plane

SAME_ROAD_M = 15.0
"""Two passes this close, heading the same way, are on the same road."""
_SHORTEST_LAP_M = 150.0
_ANCHORS = 40


def without_repeats(rows: np.ndarray, notes: list[str]) -> np.ndarray:
    fresh = np.append(True, np.abs(np.diff(path_of(rows))) > 1e-4)
    if not fresh.all():
        notes.append(f"Dropped {counted(int((~fresh).sum()), 'duplicate point')}.")
    if fresh.sum() < 4:
        raise InputError(f"it has {counted(int(fresh.sum()), 'different point')}, and a circuit needs at least 4")
    return rows[fresh]


def without_strays(rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """Drop each point that the line darts out to and straight back from, as when a receiver loses its fix."""
    path = path_of(rows)
    hops = np.abs(np.diff(path))
    usual = median_filter(hops, 9, mode="mirror")
    shorter = np.minimum(hops[:-1], hops[1:])
    stray = (shorter > 2 * np.abs(path[2:] - path[:-2])) & (shorter > 5 * np.maximum(usual[1:], np.median(hops)))
    first, last = (hop > hops.sum() / 4 and hop > 200 * np.median(hops) and hop > 5000 for hop in hops[[0, -1]])
    stray = np.concatenate([[first], stray, [last]])
    if len(rows) < 20 or not stray.any():
        return rows
    notes.append(f"Dropped {counted(int(stray.sum()), 'stray point')} far off the line.")
    return without_repeats(rows[~stray], [])


def without_noise(rows: np.ndarray, notes: list[str]) -> tuple[np.ndarray, float]:
    """The rows smoothed if they jitter, and the jitter's standard deviation."""
    path = path_of(rows)
    hops = np.diff(path)
    bends = np.angle(hops[1:] * hops[:-1].conj())
    # Independent errors reverse the bend at 73% of points; a line that was traced or computed seldom does.
    # Where the errors dwarf the spacing, the line doubles back at most points instead.
    usual, reversals = np.median(np.abs(bends)), np.mean(bends[1:] * bends[:-1] < 0)
    if len(path) < 60 or not (usual > 1 or (usual > 0.01 and reversals > 0.5)):
        return rows, 0.0
    chord = np.linspace(path[0], path[-1], len(path))
    mirrored = np.concatenate([path - chord, (chord - path)[-2:0:-1]])  # a ring, whose ends are not pulled together
    jitter, best, noise = np.diff(path, 4) / np.sqrt(70), path, 0.0
    # The smoothest line that stays among the points. Only sideways errors count, since speed varies the spacing.
    for reach in np.geomspace(min(len(path) / 40, 300), 0.3, 24):
        best = chord + low_pass(mirrored, reach)[: len(path)]
        turned = np.exp(-1j * np.angle(np.gradient(best)))
        noise = float(np.median(np.abs((jitter * turned[2:-2]).imag)) / 0.6745)
        if np.sqrt(np.mean(((path - best) * turned).imag ** 2)) <= 1.08 * noise:
            break
    if noise > SAME_ROAD_M:
        raise InputError(f"its points scatter by {noise:,.0f} m: check that they are in driving order, and --scale")
    # That cuts the tightest corners. Go back out where the points lie to one side by more than chance.
    aside, by_chance = low_pass(((path - best) * turned).imag, reach / 2).real, noise * np.sqrt(0.53 / reach)
    best = best + 1j * turned.conj() * aside * np.clip(np.abs(aside) / (by_chance + 1e-9) - 2, 0, 1)
    rows = rows.copy()
    rows[:, [X, Y]] = plane(best)
    if noise >= 0.05:
        notes.append(f"Smoothed out about {noise:.2g} m of noise.")
    return rows, noise


def spaced(rows: np.ndarray, least_m: float) -> np.ndarray:
    """Drop points too near the last one kept, such as the tangle that a receiver draws while it stands still."""
    path, kept = path_of(rows).tolist(), [0]
    for i, point in enumerate(path):
        if abs(point - path[kept[-1]]) >= least_m:
            kept.append(i)
    return rows[kept]


def one_lap(rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """The rows of a single lap, whose last point leads on to its first."""
    path = path_of(rows)
    travelled = np.append(0.0, np.cumsum(np.abs(np.diff(path))))
    total = travelled[-1]
    if lap := _find_lap(path, travelled):
        start, end = lap
        if total - (end - start) > SAME_ROAD_M:
            laps = total / (end - start)
            notes.append(f"The recording is {laps:.2f} laps long: kept the first whole lap, of {end - start:,.0f} m.")
        inside = (travelled > start + 0.5) & (travelled < end - 0.5)
        at = np.concatenate([[start], travelled[inside], [end]])
        rows = np.column_stack([np.interp(at, travelled, column) for column in rows.T])
        # The two passes differ a little. Ease the end onto the start, so that the join has no kink.
        ease = np.clip(1 - (end - at) / 100, 0, 1)[:, None]
        return (rows + (rows[0] - rows[-1]) * ease * ease * (3 - 2 * ease))[:-1]
    gap, hops = abs(path[-1] - path[0]), np.diff(travelled)
    if gap > max(0.02 * total, min(1.5 * hops.max(), 0.85 * total)):
        raise InputError(
            f"it is an open road, not a circuit: after {total:,.0f} m it ends {gap:,.0f} m from where it began. "
            "Add the points that lead back to the start"
        )
    if gap > max(3 * np.median(hops), SAME_ROAD_M):
        notes.append(f"Closed the gap of {gap:,.0f} m between the last point and the first.")
    return rows[:-1] if gap < 0.5 else rows


def _find_lap(path: np.ndarray, travelled: np.ndarray) -> tuple[float, float] | None:
    """Where along the line its first lap starts and ends, if it goes on past that lap."""
    total = travelled[-1]
    at = np.linspace(0, total, int(np.clip(total / 2, 8, 400_000)))
    line = np.interp(at, travelled, path)
    along = np.exp(1j * np.angle(np.interp(at + 6, travelled, path) - np.interp(at - 6, travelled, path)))
    for anchor in np.linspace(0, len(at) / 2, _ANCHORS).astype(int):  # later ones skip the way from the paddock
        seen = (line - line[anchor]) * along[anchor].conj()
        back = (np.abs(seen) < SAME_ROAD_M) & (at > at[anchor] + _SHORTEST_LAP_M)
        back &= (along * along[anchor].conj()).real > 0.7
        for first in np.flatnonzero(back & ~np.roll(back, 1))[:5]:
            passing = first + np.flatnonzero(back[first : first + 20])
            end = passing[np.abs(seen[passing].real).argmin()]
            length, rest = at[end] - at[anchor], total - at[end]
            if rest < 1 and seen[end].real < 0.5:
                return None
            again = line[end : 2 * end - anchor]
            retraced = np.mean(cKDTree(plane(line[anchor:end])).query(plane(again))[0] < SAME_ROAD_M)
            repeats = retraced > 0.85 and (not anchor or rest > 0.3 * length)
            leaves = not anchor and rest < 0.3 * length and abs(path[-1] - path[0]) > 0.02 * total
            if repeats or leaves:
                return float(at[anchor]), min(at[end] - seen[end].real, total)
            if not anchor and retraced < 0.5 and _is_loop(line[end:], path, travelled, at[end]):
                raise InputError(
                    f"it holds several circuits: the line closes after {length:,.0f} m, and then goes on elsewhere "
                    f"for {rest:,.0f} m. Keep one circuit in the file"
                )
    return None


def _is_loop(rest: np.ndarray, path: np.ndarray, travelled: np.ndarray, from_m: float) -> bool:
    """Whether what follows a lap ends where it begins, which may be after a leap to somewhere else."""
    after = np.searchsorted(travelled, from_m)
    return len(rest) > _SHORTEST_LAP_M / 2 and np.abs(path[after : after + 8] - path[-1]).min() < 4 * SAME_ROAD_M
