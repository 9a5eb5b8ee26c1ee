"""Heights and banking: filling in what is missing, and keeping them drivable."""

import numpy as np
from msgspec.structs import replace
from scipy.ndimage import maximum_filter1d
from scipy.spatial import cKDTree

from tracks import shaping
from tracks.layout import Point
from tracks.rings import blur, distances_along, headings, perimeter, plane, respace, steps
from tracks.shaping import Road

STEEPEST = 0.12
MOST_BANKING_DEG = 20

_FEWEST_GIVEN = 0.05  # share of the points
_HIGHEST_M = 1e5
_LEAST_DROPOUT_M = 20
_FLAT_M = 0.1
_GROUND_REACH_M = 35
_HEADING_WEIGHT_M = 20  # keeps the two roads of a crossing apart when points are matched


def without_dropouts(heights: np.ndarray) -> np.ndarray:
    """NaN for the zeros that a receiver writes while it has no height, which are far from all of the other heights."""
    is_zero = heights == 0
    others = np.abs(heights[~is_zero & ~np.isnan(heights)])
    if len(np.unique(others)) < 2 or others.min() < max(_LEAST_DROPOUT_M, np.ptp(others) / 2):
        return heights
    return np.where(is_zero, np.nan, heights)


def filled_in(values: np.ndarray, path: np.ndarray, noun: str, notes: list[str]) -> np.ndarray:
    """The values along a path, with those that are missing interpolated. All NaN if there are too few."""
    given = ~np.isnan(values)
    if given.all() or not given.any():
        return values
    if given.mean() < _FEWEST_GIVEN:
        notes.append(f"Dropped the {noun}, given for only {given.sum():,} of {len(values):,} points.")
        return np.full(len(values), np.nan)
    notes.append(f"Filled in the {noun} at {(~given).sum():,} of {len(values):,} points.")
    along = distances_along(path)
    return np.interp(along, along[given], values[given], period=perimeter(path) or 1)


def level(road: Road, notes: list[str]) -> None:
    """Average heights over the ground and not along the road, so that stretches which meet are level."""
    is_absurd = np.abs(road.height).max() >= _HIGHEST_M
    if is_absurd:
        notes.append("Dropped the heights, which are too large to be metres.")
    if is_absurd or np.isnan(road.height).any() or np.ptp(road.height) < _FLAT_M:
        road.height = np.zeros(len(road.ring))
        return
    every = 8  # metres between the heights that are averaged
    distance, nearest = cKDTree(plane(road.ring[::every])).query(plane(road.ring), min(60, len(road.ring) // every))
    weight = np.exp(-0.5 * (distance / _GROUND_REACH_M) ** 2)
    height = blur((blur(road.height, every)[::every][nearest] * weight).sum(axis=1) / weight.sum(axis=1), 15)
    flatten = min(1.0, STEEPEST / (np.abs(steps(height)).max() + 1e-9))
    road.height = (height - height.min()) * flatten
    flattened = f", and flattened them to a slope of {STEEPEST:.0%}" if flatten < 1 else ""
    notes.append(f"Smoothed the heights{flattened}.")


def banked(points: list[Point], road: Road, ring: np.ndarray, banking_deg: np.ndarray, notes: list[str]) -> list[Point]:
    """The road's points, each with the banking that the surveyed ring has there. Crossings stay level."""
    if np.isnan(banking_deg).any() or not banking_deg.any():
        return points
    ring, banking_deg = respace(ring, banking_deg)
    camber = banking_deg[cKDTree(_poses(ring)).query(_poses(road.ring))[1]]
    if np.abs(camber).max() > MOST_BANKING_DEG:
        notes.append(f"Kept the banking within {MOST_BANKING_DEG}°.")
    near_a_crossing = maximum_filter1d(shaping.crossings(road), 100, mode="wrap")
    if near_a_crossing.any():
        notes.append("Dropped the banking around its crossings.")
    camber = blur(np.where(near_a_crossing, 0, camber.clip(-MOST_BANKING_DEG, MOST_BANKING_DEG)), 8)
    stations = cKDTree(plane(road.ring)).query([(point.x, point.y) for point in points])[1]
    return [replace(point, camber_deg=round(float(camber[at]), 1)) for point, at in zip(points, stations, strict=True)]


def _poses(ring: np.ndarray) -> np.ndarray:
    return np.hstack([plane(ring), plane(_HEADING_WEIGHT_M * headings(ring))])
