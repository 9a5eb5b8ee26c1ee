"""A circuit ready to drive on, and the shipped ones by id."""

import math
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from assets.files import InputError, find_file, fingerprint, read_json
from assets.folders import CIRCUITS
from tracks.barriers import enclosure, footprint, rings
from tracks.centreline import beside, sample_centreline
from tracks.ground import GroundMap, Terrain
from tracks.layout import FORMAT, Layout

DEFAULT_TRACK = "foothills"
GRID_SLOTS = 12


class Pose(NamedTuple):
    x: float
    y: float
    angle: float


class Track:
    """A layout with everything derived from it. The costly parts are worked out on first use."""

    def __init__(self, track_id: str, layout: Layout) -> None:
        self.id = track_id
        self.layout = layout
        self.name = layout.name
        self.line, self.length_m = sample_centreline(layout.points)

    def __reduce__(self) -> tuple[object, tuple[str, Layout]]:
        """Send only the layout to worker processes, which bake each track once."""
        return _build, (self.id, self.layout)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that affects driving."""
        return fingerprint(self.layout.points, self.layout.bumps, self.layout.obstacles)

    @cached_property
    def enclosure(self) -> shapely.Polygon:
        return enclosure(self.line)

    @cached_property
    def barriers(self) -> list[np.ndarray]:
        return rings(self.enclosure)

    @cached_property
    def obstacles(self) -> list[np.ndarray]:
        """The corners of each obstacle."""
        return [np.array(footprint(obstacle).exterior.coords)[:-1] for obstacle in self.layout.obstacles]

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain(self.line, self.enclosure, self.layout.bumps, self.layout.obstacles)

    @cached_property
    def ground(self) -> GroundMap:
        return self.terrain.bake()

    def sample_at(self, station_m: float) -> int:
        """Index of the centre line's sample nearest to a distance from the start, on any lap."""
        return round(station_m / self.length_m * len(self.line)) % len(self.line)

    def pose_at(self, station_m: float, offset_m: float = 0.0) -> Pose:
        """Facing along the road, `offset_m` to the left of its centre."""
        sample = self.line[self.sample_at(station_m)]
        x, y = beside(sample, offset_m)
        return Pose(float(x), float(y), math.atan2(sample.along_y, sample.along_x))

    def grid_slot(self, slot: int) -> tuple[float, float]:
        """Station and offset of a starting position; slot 0 is pole."""
        station = -5.0 - 5.0 * slot
        spread = min(0.48 * self.line[self.sample_at(station)].half_width_m, 3.0)
        return station, spread if slot % 2 == 0 else -spread

    @cached_property
    def corners(self) -> list[tuple[float, float]]:
        """Entry and exit station of each corner, in lap order. An exit may lie past the lap's length."""
        curvature = self.line["curvature"]
        turning = np.sign(curvature) * (np.abs(curvature) > min(1 / 130, np.abs(curvature).max() / 2))
        step = self.length_m / len(self.line)
        starts = np.flatnonzero(turning != np.roll(turning, 1))
        if not len(starts):
            return [(0.0, self.length_m)]
        return [
            (start * step, end * step)
            for start, end in zip(starts, [*starts[1:], starts[0] + len(turning)], strict=True)
            if turning[start] and abs(curvature.take(range(start, end), mode="wrap").sum()) * step > math.radians(20)
        ]


@lru_cache(maxsize=12)
def _build(track_id: str, layout: Layout) -> Track:
    return Track(track_id, layout)


def track_ids() -> list[str]:
    """The shipped circuits, the default first."""
    return sorted((path.stem for path in CIRCUITS.glob("*.json")), key=lambda name: (name != DEFAULT_TRACK, name))


def load_track(name: str) -> Track:
    """A shipped circuit by id, or a track file by path."""
    path = find_file(name, CIRCUITS, "track")
    layout = read_json(path, Layout, FORMAT)
    try:
        return _build(path.stem, layout)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
