"""Replay files: a zip of a JSON header and three arrays. See docs/saves.md."""

import contextlib
import io
import re
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ai.line import POINT, Line
from assets.files import InputError, NewerFormatError, write_file
from assets.folders import data_folder
from game.race.recording import MOST_FRAMES, MOST_PLANS, POSE, Replay, Runner
from game.storage.saves import Report, read_save, saves_in, unique_stem
from physics.specs import CarModel, Spec
from tracks.layout import Layout
from tracks.surfaces import Surface
from tracks.track import GRID_SLOTS, Track, load_track, track_ids

FORMAT = 1
SUFFIX = ".replay"
KEPT = 20
"""Of the files that still have the names that the game gave them."""
MOST_BYTES = 100_000_000
_OWN_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")
_POINT_FIELDS = POINT.names or ()

Count = Annotated[int, Meta(ge=1)]


class _Versioned(Struct):
    format: Count


class Summary(_Versioned):
    """All that a list of replays needs."""

    recorded: str
    track_name: str
    car_name: str
    laps: Count
    runners: Annotated[tuple[Runner, ...], Meta(min_length=1, max_length=GRID_SLOTS)]
    first_s: Annotated[float, Meta(ge=-10, le=1e8)]
    frames: Annotated[int, Meta(ge=1, le=MOST_FRAMES)]


class Header(Summary):
    track_id: str
    track: Layout
    car_id: str
    car: Spec
    plans: Annotated[tuple[tuple[Count, Count, bool], ...], Meta(max_length=MOST_PLANS)]  # waypoints, points, complete
    captions: tuple[str, ...]


H = TypeVar("H", bound=Summary)


def replay_folder() -> Path:
    return data_folder() / "replays"


def new_replay_path() -> Path:
    return replay_folder() / f"{unique_stem()}{SUFFIX}"


def save_replay(path: Path, replay: Replay) -> None:
    track, model, plans = replay.track, replay.model, replay.plans
    about = (FORMAT, time.strftime("%Y-%m-%d %H:%M"), track.name, model.name, replay.laps, replay.runners)
    sizes = tuple((len(genome), len(line.points), bool(line.complete)) for genome, line in plans)
    setting = (track.id, track.layout, model.id, model.spec)
    header = Header(*about, replay.first_s, len(replay.frames), *setting, sizes, replay.captions)
    lines = [np.column_stack([line.points[name] for name in _POINT_FIELDS]) for _, line in plans]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", msgspec.json.encode(header))
        archive.writestr("frames", replay.frames.view(np.uint8).tobytes())
        archive.writestr("waypoints", b"".join(genome.astype("<f4").tobytes() for genome, _ in plans))
        archive.writestr("lines", b"".join(line.astype("<f4").tobytes() for line in lines))
    write_file(path, content.getvalue())
    for old in [each for each in saves_in(path.parent, SUFFIX) if _OWN_NAME.fullmatch(each.stem)][:-KEPT]:
        if old != path and read_save(old, read_summary) is not None:
            with contextlib.suppress(OSError):
                old.unlink()


def saved_replays(report: Report) -> list[tuple[Path, Summary]]:
    """The newest first."""
    found = [(path, read_save(path, read_summary, report)) for path in saves_in(replay_folder(), SUFFIX)]
    return sorted(((path, about) for path, about in found if about), key=lambda pair: pair[1].recorded)[::-1]


def read_summary(path: Path) -> Summary:
    with _opened(path) as archive:
        return _header(path, archive, Summary)


def read_replay(path: Path) -> Replay:
    with _opened(path) as archive:
        header = _header(path, archive, Header)
        frames = np.frombuffer(archive.read("frames"), POSE).reshape(header.frames, len(header.runners))
        waypoints = np.frombuffer(archive.read("waypoints"), "<f4").reshape(sum(plan[0] for plan in header.plans), 5)
        points = np.frombuffer(archive.read("lines"), "<f4")
        points = points.reshape(sum(plan[1] for plan in header.plans), len(_POINT_FIELDS))
        numbers = [waypoints, points, *(frames[name] for name in POSE.names or ())]
        if not all((np.abs(values.astype(np.float32)) < 1e8).all() for values in numbers):
            raise ValueError("a number is out of range")
        limits = {"plan": len(header.plans), "caption": len(header.captions), "wheels.surface": len(Surface)}
        if beyond := [name for name, limit in limits.items() if frames[name].max() >= limit]:
            raise ValueError(f"`{beyond[0]}` is out of range")
        plans = []
        for count, length, complete in header.plans:
            line = np.zeros(length, POINT)
            for name, values in zip(_POINT_FIELDS, points[:length].T, strict=True):
                line[name] = values
            plans.append((waypoints[:count].astype(float), Line(line, complete)))
            waypoints, points = waypoints[count:], points[length:]
    track, model = _track(header), CarModel(header.car_id, header.car)
    return Replay(track, model, header.laps, header.runners, header.first_s, frames, plans, header.captions)


def _track(header: Header) -> Track:
    """The one that is loaded already if it has not changed since, for the sake of its baked ground."""
    if header.track_id in track_ids():
        with contextlib.suppress(InputError):
            if (track := load_track(header.track_id)).layout == header.track:
                return track
    return Track(header.track_id, header.track)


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


def _header(path: Path, archive: zipfile.ZipFile, kind: type[H]) -> H:
    text = archive.read("header.json")
    try:
        if (found := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise NewerFormatError(f"{path}: format {found} needs a newer Evolap; this one reads up to {FORMAT}")
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise ValueError(error) from error
