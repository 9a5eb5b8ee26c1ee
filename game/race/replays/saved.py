"""Replay files: a zip of a JSON header and three arrays. See docs/maintaining/formats.md."""

import contextlib
import io
import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.lib.recfunctions import require_fields

from ai.trials.line import Line, LinePoint
from ai.waypoints.genome import Genome
from assets.files import InputError, parse_json, when_free
from game.race.plan import ENDLESS, Light
from game.race.replays.recording import (
    MOST_LINES,
    MOST_POSES,
    POSE,
    POSE_WITHOUT_AIM,
    POSE_WITHOUT_STRATEGY,
    POSE_WITHOUT_TELEMETRY,
    TELEMETRY,
    RecordedEntrant,
    Replay,
)
from game.storage.exchange import unused_stem
from game.storage.store import Kind, store, unique_stem
from game.storage.twins import identical_track
from physics.car_file import Spec
from physics.road.sky import Shower, Sky
from physics.sampler import FRAME_S
from physics.specs import CarModel
from physics.state import COMPOUNDS
from tracks.layout import Layout
from tracks.surfaces import Surface
from tracks.track import GRID_SLOTS, Track

FORMAT = 6
SUFFIX = ".replay"
RECENT = 20
"""This many races stay in the folder, and as many time trials. A replay that the player keeps does not count."""
MOST_BYTES = 250_000_000
_OWN_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")
_POINT_FIELDS = LinePoint.dtype.names or ()
_EARLIER_POSES = {
    1: POSE_WITHOUT_AIM,
    2: POSE_WITHOUT_AIM,
    3: POSE_WITHOUT_TELEMETRY,
    4: POSE_WITHOUT_STRATEGY,
    5: POSE_WITHOUT_STRATEGY,
}
_WAYPOINT_FIELDS = 5
_LARGEST_NUMBER = 1e8
_PARTS = 100
"""Poses are written in parts, since the game's frames cannot go on while a long race's are copied."""

Count = Annotated[int, Meta(ge=1)]


class Summary(Struct, kw_only=True):
    """All that a list of replays needs."""

    format: Count
    recorded: str
    track_name: str
    car_name: str
    laps: Count
    runners: Annotated[tuple[RecordedEntrant, ...], Meta(min_length=1, max_length=GRID_SLOTS)]
    first_s: Annotated[float, Meta(ge=-10, le=1e8)]
    frames: Annotated[int, Meta(ge=1, le=MOST_POSES)]
    frame_s: Annotated[float, Meta(ge=FRAME_S, le=1e4)] = FRAME_S  # before format 5 it was always this

    @property
    def is_trial(self) -> bool:
        return self.laps == ENDLESS


class _StoredCar(Struct):
    id: str
    spec: Spec


class ReplayHeader(Summary, kw_only=True):
    track_id: str
    track: Layout
    car_id: str
    car: Spec  # the first on the grid
    plans: Annotated[tuple[tuple[Count, Count, bool], ...], Meta(max_length=MOST_LINES)]  # waypoints, points, complete
    captions: tuple[str, ...]
    other_cars: Annotated[tuple[_StoredCar, ...], Meta(max_length=GRID_SLOTS)] = ()  # format 1 had none
    dust_seed: Annotated[int, Meta(ge=0)] | None = None  # formats 1 and 2 had no dust
    shower: Shower | None = None  # these three came with format 6
    light: Light = "day"
    has_stops: bool = False

    def __post_init__(self) -> None:
        if any(runner.model > len(self.other_cars) for runner in self.runners):
            raise ValueError("an entrant's car is missing")


def replay_folder() -> Path:
    return store().root / "replays"


def new_replay_path() -> Path:
    return replay_folder() / f"{unique_stem()}{SUFFIX}"


def save_replay(path: Path, replay: Replay) -> None:
    """Save a replay, and delete the oldest races or time trials if there are now too many."""
    store().write(path, REPLAY, replay)
    for old, room in room_left(saved_replays()).items():
        if room < 0 and old != path:
            store().remove(old, SUMMARY)


def room_left(replays: Sequence[tuple[Path, Summary]]) -> dict[Path, int]:
    """For each replay that is not kept for good, how many more of its kind can be saved before it has to go."""
    room: dict[Path, int] = {}
    for is_trial in (False, True):
        paths = [path for path, about in replays if about.is_trial == is_trial and _OWN_NAME.fullmatch(path.stem)]
        room |= {path: RECENT - count for count, path in enumerate(sorted(paths, reverse=True), 1)}
    return room


def keep_for_good(path: Path) -> None:
    """The game only ever deletes replays that still have the names that it gave them."""
    try:
        when_free(lambda: path.rename(path.with_stem(unused_stem(path.parent, f"{path.stem}-kept", SUFFIX))))
    except OSError as error:
        raise InputError(f"cannot rename {path}: {error.strerror}") from error


def load_replay(path: Path) -> Replay | None:
    return store().read(path, REPLAY)


def saved_replays() -> list[tuple[Path, Summary]]:
    """The saved replays, the newest first."""
    found = store().read_all(replay_folder(), SUFFIX, SUMMARY)
    return sorted(found.items(), key=lambda pair: pair[1].recorded)[::-1]


def read_summary(path: Path) -> Summary:
    with _opened(path) as archive:
        return parse_json(archive.read("header.json"), f"{path}, in its header", Summary, FORMAT)


def read_replay(path: Path) -> Replay:
    with _opened(path) as archive:
        header = parse_json(archive.read("header.json"), f"{path}, in its header", ReplayHeader, FORMAT)
        frames = _read_frames(archive, header)
        lines = _read_lines(archive, header)
    models = CarModel(header.car_id, header.car), *(CarModel(car.id, car.spec) for car in header.other_cars)
    own_track = identical_track(header.track_id, header.track)  # whose ground may be baked already
    return Replay(
        track=own_track or Track(header.track_id, header.track),
        models=models,
        laps=header.laps,
        runners=header.runners,
        first_s=header.first_s,
        frames=frames,
        lines=lines,
        captions=header.captions,
        dust_seed=header.dust_seed,
        frame_s=header.frame_s,
        sky=Sky(header.shower) if header.shower else None,
        light=header.light,
        has_stops=header.has_stops,
    )


def _encode(replay: Replay) -> bytes:
    first, *others = replay.models
    header = ReplayHeader(
        format=FORMAT,
        recorded=time.strftime("%Y-%m-%d %H:%M"),
        track_name=replay.track.name,
        car_name="Mixed grid" if others else first.name,
        laps=replay.laps,
        runners=replay.runners,
        first_s=replay.first_s,
        frames=len(replay.frames),
        frame_s=replay.frame_s,
        track_id=replay.track.id,
        track=replay.track.layout,
        car_id=first.id,
        car=first.spec,
        plans=tuple((len(genome), len(line.points), bool(line.complete)) for genome, line in replay.lines),
        captions=replay.captions,
        other_cars=tuple(_StoredCar(model.id, model.spec) for model in others),
        dust_seed=replay.dust_seed,
        shower=replay.sky.shower if replay.sky else None,
        light=replay.light,
        has_stops=replay.has_stops,
    )
    lines = [np.column_stack([line.points[name] for name in _POINT_FIELDS]) for _, line in replay.lines]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", msgspec.json.encode(header))
        with archive.open("frames", "w") as frames:
            frames.writelines(part.tobytes() for part in np.array_split(replay.frames, _PARTS))
        archive.writestr("waypoints", b"".join(genome.waypoints.astype("<f4").tobytes() for genome, _ in replay.lines))
        archive.writestr("lines", b"".join(line.astype("<f4").tobytes() for line in lines))
    return content.getvalue()


REPLAY = Kind(FORMAT, read_replay, _encode)
SUMMARY = Kind(FORMAT, read_summary)
"""The same files, for reading only their headers."""


def _read_frames(archive: zipfile.ZipFile, header: ReplayHeader) -> np.ndarray:
    pose = _EARLIER_POSES.get(header.format, POSE)
    content = io.BytesIO()
    with archive.open("frames") as stored:
        shutil.copyfileobj(stored, content)  # in parts, as they are written
    frames = np.frombuffer(content.getbuffer(), pose).reshape(header.frames, len(header.runners))
    frames = require_fields(frames, POSE)
    for name in POSE.names or ():
        if name not in TELEMETRY:
            _check_range(frames[name])
        elif name not in (pose.names or ()):
            frames[name] = np.nan
    limits = {
        "plan": len(header.plans),
        "caption": len(header.captions),
        "wheels.surface": len(Surface),
        "compound": len(COMPOUNDS),
    }
    for name, limit in limits.items():
        if frames[name].max() >= limit:
            raise ValueError(f"`{name}` is out of range")
    return frames


def _read_lines(archive: zipfile.ZipFile, header: ReplayHeader) -> list[tuple[Genome, Line]]:
    waypoints = _read_rows(archive, "waypoints", sum(count for count, _, _ in header.plans), _WAYPOINT_FIELDS)
    points = _read_rows(archive, "lines", sum(length for _, length, _ in header.plans), len(_POINT_FIELDS))
    plans = []
    for count, length, complete in header.plans:
        line = np.zeros(length, LinePoint.dtype)
        for name, values in zip(_POINT_FIELDS, points[:length].T, strict=True):
            line[name] = values
        plans.append((Genome.plain(waypoints[:count].astype(float)), Line(line, complete)))
        waypoints = waypoints[count:]
        points = points[length:]
    return plans


def _read_rows(archive: zipfile.ZipFile, name: str, rows: int, columns: int) -> np.ndarray:
    values = np.frombuffer(archive.read(name), "<f4").reshape(rows, columns)
    _check_range(values)
    return values


def _check_range(values: np.ndarray) -> None:
    if not (np.abs(values.astype(np.float32)) < _LARGEST_NUMBER).all():  # which NaN fails too
        raise ValueError("a number is out of range")


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with path.open("rb") as file:
            try:
                with zipfile.ZipFile(file) as archive:
                    if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                        raise ValueError(f"larger than the limit of {MOST_BYTES // 1_000_000} MB")
                    yield archive
            except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError) as error:
                raise InputError(f"{path}: not a whole replay ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
