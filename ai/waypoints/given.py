"""Waypoints that a player's own code has made."""

import numpy as np

from ai.waypoints.genome import CENTRE, WAYPOINT_GENES, tidy
from ai.waypoints.stored import FEWEST_WAYPOINTS, MOST_WAYPOINTS
from tracks.layout import MAX_COORDINATE_M

_COLUMN_NAMES = ("x", "y", "width", "height", "speed")
_NUMBER_KINDS = "iuf"


def checked_waypoints(given: object, count: int | None = None) -> np.ndarray:
    """A copy that is within a driver file's limits. `count` is how many waypoints it must have.

    A `ValueError` completes the sentence "This genome ...".
    """
    try:
        waypoints = np.asarray(given)
    except (TypeError, ValueError, RuntimeError):
        raise ValueError("is not an array of numbers with rows of equal length") from None
    if waypoints.dtype.kind not in _NUMBER_KINDS:
        raise ValueError("is not an array of numbers")
    fewest, most = (count, count) if count else (FEWEST_WAYPOINTS, MOST_WAYPOINTS)
    if waypoints.shape[1:] != (WAYPOINT_GENES,) or not fewest <= len(waypoints) <= most:
        rows = count or f"{fewest} to {most}"
        raise ValueError(f"has the shape {waypoints.shape}, and needs {rows} rows of {WAYPOINT_GENES} columns")
    if not np.isfinite(waypoints).all():
        row, column = np.argwhere(~np.isfinite(waypoints))[0]
        raise ValueError(f"has {waypoints[row, column]} for the {_COLUMN_NAMES[column]} in row {row}")
    waypoints = waypoints.astype(float)
    waypoints[:, CENTRE] = waypoints[:, CENTRE].clip(-MAX_COORDINATE_M, MAX_COORDINATE_M)
    with np.errstate(over="ignore"):  # rounding a huge size or speed overflows, and is then clipped
        return tidy(waypoints)
