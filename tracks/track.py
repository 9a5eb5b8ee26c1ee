"""A circuit ready to drive on, and finding one by id."""

import math
import os
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from msgspec import structs

from assets.files import InputError, fingerprint
from tracks.barriers import enclosure, footprint, rings
from tracks.centreline import sample_centreline
from tracks.daily import daily_id, daily_layout, day_of
from tracks.edges import EdgeMap, map_edges
from tracks.edits import reverse
from tracks.ground import GroundMap, Terrain
from tracks.importing.reading import read_circuit
from tracks.layout import MAX_NAME, Layout
from tracks.library import own_files, shipped_files
from tracks.pit_lane import PitLane, lay_pit_lane
from tracks.puddles import map_puddles

DEFAULT_TRACK = "foothills"
REVERSED = "-reversed"
"""Ends the id of a track that is driven the other way."""
GRID_SLOTS = 12
GRID_STAGGER_M = 5.0
"""The distance from the start line to pole, and from each slot to the next."""
GRID_SPREAD, WIDEST_GRID_M = 0.48, 3.0
"""A slot lies this share of the road's half width from the centre line, up to a limit."""
CORNER_RADIUS_M, LEAST_CORNER_DEG = 130.0, 20.0
"""A corner is a stretch tighter than this radius, or than twice the track's tightest, that turns at least this far."""


class Pose(NamedTuple):
    x: float
    y: float
    angle: float


def driving_fingerprint(layout: Layout) -> str:
    """Changes with anything that affects driving. An obstacle's `kind` is only its picture, so all count as blocks."""
    obstacles = [structs.replace(obstacle, kind="block") for obstacle in layout.obstacles]
    return fingerprint(layout.points, layout.bumps, obstacles)


class Track:
    """A layout with everything derived from it. The costly parts are worked out on first use."""

    has_open_pits = False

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
        return driving_fingerprint(self.layout)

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

    @cached_property
    def edges(self) -> EdgeMap:
        return map_edges(self.ground, self.barriers, self.obstacles)

    @cached_property
    def puddles(self) -> np.ndarray:
        """The map of the water that steady rain leaves."""
        return map_puddles(self.line, self.ground, seed=int(self.fingerprint, 16))

    @cached_property
    def pit_lane(self) -> PitLane:
        """Where the pit lane lies in a race with stops."""
        return lay_pit_lane(self.line, self.layout)

    @cached_property
    def with_open_pits(self) -> "Track":
        return TrackWithOpenPits(self)

    def sample_at(self, station_m: float) -> int:
        """Index of the centre line's sample nearest to a distance from the start, on any lap."""
        return round(station_m / self.length_m * len(self.line)) % len(self.line)

    def pose_at(self, station_m: float, offset_m: float = 0.0) -> Pose:
        """Facing along the road, `offset_m` to the left of its centre."""
        sample = self.line[self.sample_at(station_m)]
        x, y, along_x, along_y = (float(sample[field]) for field in ("x", "y", "along_x", "along_y"))
        return Pose(float(x - along_y * offset_m), float(y + along_x * offset_m), math.atan2(along_y, along_x))

    def grid_slot(self, slot: int) -> tuple[float, float]:
        """Station and offset of a starting position; slot 0 is pole."""
        station = -GRID_STAGGER_M * (1 + slot)
        spread = min(GRID_SPREAD * self.line[self.sample_at(station)].half_width_m, WIDEST_GRID_M)
        return station, spread if slot % 2 == 0 else -spread

    @cached_property
    def corners(self) -> list[tuple[float, float]]:
        """Entry and exit station of each corner, in lap order. An exit may lie past the lap's length."""
        curvature = self.line["curvature"]
        least_curvature = min(1 / CORNER_RADIUS_M, np.abs(curvature).max() / 2)
        turning = np.sign(curvature) * (np.abs(curvature) > least_curvature)  # 1 left, -1 right, 0 straight
        step_m = self.length_m / len(self.line)
        starts = np.flatnonzero(turning != np.roll(turning, 1))
        if not len(starts):
            return [(0.0, self.length_m)]
        corners: list[tuple[float, float]] = []
        for start, end in zip(starts, [*starts[1:], starts[0] + len(turning)], strict=True):
            turned_rad = abs(curvature.take(range(start, end), mode="wrap").sum()) * step_m
            if turning[start] and turned_rad > math.radians(LEAST_CORNER_DEG):
                corners.append((start * step_m, end * step_m))
        return corners


class TrackWithOpenPits(Track):
    """A track as it is in a race with stops. Only the barriers and the margin beside the pit lane differ.

    Other races have no pit lane, so moving the lane never puts a driver or a lap record out of date.
    """

    has_open_pits = True

    def __init__(self, usual: Track) -> None:
        super().__init__(usual.id, usual.layout)
        self._usual = usual
        self.line = usual.pit_lane.widened(usual.line)  # type: ignore[assignment]

    @cached_property
    def pit_lane(self) -> PitLane:
        return self._usual.pit_lane

    @cached_property
    def puddles(self) -> np.ndarray:
        return self._usual.puddles

    @cached_property
    def enclosure(self) -> shapely.Polygon:
        parts = shapely.get_parts(enclosure(self.line).difference(self.pit_lane.wall))
        return shapely.geometry.polygon.orient(max(parts, key=shapely.area))

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain(self.line, self.enclosure, self.layout.bumps, self.layout.obstacles, self.pit_lane.paving)


@lru_cache(maxsize=32)
def _build(track_id: str, layout: Layout) -> Track:
    return Track(track_id, layout)


def shipped_track_ids() -> list[str]:
    """Only the circuits that come with the game, the default first: the ones to breed shipped drivers for."""
    return sorted(shipped_files(), key=lambda name: (name != DEFAULT_TRACK, name))


def track_ids() -> list[str]:
    """The shipped circuits (`shipped_track_ids`), then the player's own, less any whose file cannot be read."""
    return [*shipped_track_ids(), *(name for name, path in own_files().items() if not file_problem(path))]


def has_track(track_id: str) -> bool:
    """Whether an id names a track, a reversed track or a day's. Unlike `track_ids`, it reads at most one file."""
    if own_file := own_files().get(track_id):
        return not file_problem(own_file)
    if track_id.endswith(REVERSED):
        forward_id = track_id.removesuffix(REVERSED)
        return (forward_id in own_files() or forward_id in shipped_files()) and has_track(forward_id)
    return track_id in shipped_files() or day_of(track_id) is not None


def track_files() -> dict[str, Path]:
    """Every track file by id, in the order of `track_ids`. Files that cannot be read are included."""
    shipped = shipped_files()
    return {track_id: shipped[track_id] for track_id in shipped_track_ids()} | own_files()


def read_track(track_id: str, path: Path) -> Track:
    """Load one of `track_files`. Unlike `load_track`, it does not list the folders again."""
    return _build(track_id, read_circuit(path).layout)


def load_track(name: str) -> Track:
    """A circuit by id, `ID-reversed` or `daily-DATE`, or by the path of any file that can be imported."""
    files = shipped_files() | own_files()
    if path := files.get(name.lower()):
        return read_track(name.lower(), path)
    if os.path.isfile(name):  # noqa: PTH113 (unlike Path.is_file, it accepts names too long to be a file)
        return read_track(Path(name).stem, Path(name))
    if (forward_id := name.lower().removesuffix(REVERSED)) in files:
        return reversed_track(read_track(forward_id, files[forward_id]))
    if day := day_of(name.lower()):
        return daily_track(day)
    others = f"add {REVERSED} to one of those, or give the path of a track file"
    raise InputError(f"unknown track {name!r}: choose from {', '.join(files)}; {others}")


def daily_track(day: date) -> Track:
    return _build(daily_id(day), daily_layout(day))


@lru_cache(maxsize=32)
def reversed_track(track: Track) -> Track:
    """The same road, driven the other way. It is a track of its own, with its own drivers and records."""
    name = f"{track.name[: MAX_NAME - len(REVERSED)]} reversed"
    return _build(track.id + REVERSED, structs.replace(reverse(track.layout), name=name))


def file_problem(path: Path) -> str:
    """Why a track file cannot be loaded; empty if it can."""
    try:
        status = path.stat()
    except OSError as error:
        return f"{path}: {error.strerror}"
    return _problem(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1024)
def _problem(path: Path, stamp: object) -> str:
    """`stamp` changes when the file does, so that a changed file is read again."""
    try:
        read_circuit(path)
    except InputError as error:
        return str(error)
    return ""
