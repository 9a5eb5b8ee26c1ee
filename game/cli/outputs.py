"""The check that every `--out` and `--telemetry` passes: a command may replace nothing but an earlier output."""

# ruff: noqa: PTH110, PTH112 (unlike `Path`, `os.path` accepts a name that is too long to exist)

import csv
import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ai import library
from ai.pits import calls
from ai.racecraft import genes
from assets.files import InputError, read_json
from game import printing
from game.cli import article
from game.cli.report import warn
from game.race.laps.ghost_file import GHOST
from game.storage.brains import read_driver_file
from game.storage.exchange import file_stem
from game.storage.populations import read_population
from game.storage.store import FOLDERS, store
from physics.specs import load_car
from tracks import layout
from tracks.track import load_track

_SAVE_FILES = ("settings*.json", "pace*.json", "rivalries*.json", "hosted-laps*.json", "evolap*.sqlite*")
_SAVES = {*FOLDERS, *_SAVE_FILES, "bots", "errors*.log", "display.log"} - {"exports"}
"""Patterns for the names in the data folder that no output may take, whether or not they exist yet."""
_HEAD_BYTES = 100


class _OutputKind(NamedTuple):
    noun: str
    holds: Callable[[Path], object]  # for a file of another kind, it returns False or raises `InputError`


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _has_columns(first: list[str], path: Path) -> bool:
    rows = csv.reader(_head(path).decode("utf-8-sig", errors="replace").splitlines())
    return next(rows, [])[: len(first)] == first


def _holds_days_track(path: Path) -> bool:
    return read_json(path, layout.Layout, layout.FORMAT).about.startswith("The track of the day for ")


_DRIVER = _OutputKind("driver file", read_driver_file)
_TELEMETRY = _OutputKind("telemetry file", partial(_has_columns, ["driver", "lap", "time_s"]))
_KINDS = {
    "train": _DRIVER,
    "queue": _DRIVER,
    "drivers": _DRIVER,
    "evaluate": _TELEMETRY,
    "race": _TELEMETRY,
    "telemetry": _TELEMETRY,
    "ghost": _OutputKind("ghost file", GHOST.read),
    "today": _OutputKind("track of the day", _holds_days_track),
    "history": _OutputKind("history file", partial(_has_columns, ["generation", "best_s", "mean_s"])),
    "plot": _OutputKind("PNG picture", lambda path: _head(path).startswith(b"\x89PNG")),
    "film": _OutputKind("GIF picture", lambda path: _head(path).startswith(b"GIF8")),
    "arena": _OutputKind("population file", read_population),
    "breed": _OutputKind("file of rivals", partial(read_json, kind=library.Stable, version=library.FORMAT)),
    "pit-school": _OutputKind("file of pit genes", partial(read_json, kind=calls.BredPitGenes, version=calls.FORMAT)),
    "school": _OutputKind("racecraft file", partial(read_json, kind=genes.SchooledGenes, version=genes.FORMAT)),
}
"""The kind of file that each command writes."""
_ARTICLE_KINDS = {".json": _DRIVER, ".csv": _OutputKind("table", partial(_has_columns, ["track", "car", "baseline_s"]))}
_PRINTED = _OutputKind("figure of Evolap's", lambda path: printing.CREATOR.encode() in path.read_bytes())


def _kind_of(command: str, path: Path) -> _OutputKind:
    if command in ("plot", "article") and path.suffix.lower().removeprefix(".") in printing.FORMATS:
        return _PRINTED
    return _ARTICLE_KINDS[path.suffix] if command == "article" else _KINDS[command]


@contextmanager
def guarding_outputs(options: Namespace) -> Iterator[None]:
    """Refuse a command whose output would destroy a file. After the command, name the earlier outputs it replaced."""
    given = vars(options).copy()
    out = given.pop("out", None) or given.pop("telemetry", None)
    if not out:
        yield
        return
    if options.command == "arena":
        del given["origin"]  # a population may be carried on in its own file
    values = [each for value in given.values() for each in (value if isinstance(value, list) else [value])]
    inputs = [Path(value) for value in values if value and isinstance(value, str | Path)]
    if shared := given.get("shared"):
        inputs += shared.glob("*.json")
    paths = _files_written(out, options)
    _check_places(paths)
    earlier = {}
    for path in paths:
        if os.path.exists(_real(path)):
            _check_replacing(path, _kind_of(options.command, path), inputs)
            earlier[path] = _stamp(path)
    try:
        yield
    finally:
        for path, stamp in earlier.items():
            if _stamp(path) != stamp:
                warn(f"replaced the earlier {_kind_of(options.command, path).noun} {path}")


def _files_written(out: Path, options: Namespace) -> list[Path]:
    """The files that the command may write over. `experiment` and `tournament` only write under unused names."""
    match options.command:
        case "queue":
            tracks = [load_track(name).id for name in options.tracks]
            cars = [load_car(name).id for name in options.cars]
            return [out / f"{file_stem(*run)}.json" for run in product(tracks, cars, options.styles)]
        case "article":
            return article.files_in(out)
        case "breed":
            return [out / library.stable_path(*pair).name for pair in library.suited_pairs()]
        case "tournament" if _same(out, store().root / "replays"):
            return []
        case "tournament" | "experiment":
            _check_places([out])
            _check_folder(out)
            return []
    return [out]


def _check_places(paths: list[Path]) -> None:
    """Refuse a path among the saves. A save, or a folder of saves, may itself be a link to somewhere else."""
    root = store().root
    tops = [top for pattern in _SAVES for top in root.glob(pattern)]
    linked = [*tops, *(save for top in tops for save in top.rglob("*") if save.is_symlink())]
    for path in paths:
        for place in (_real(path), *_real(path).parents):
            has_save_name = any(fnmatch(place.name.lower(), pattern) for pattern in _SAVES)
            if (has_save_name and _same(place.parent, root)) or any(_same(place, save) for save in linked):
                raise InputError(f"cannot write {path}: the game keeps its saves there; try {root / 'exports'}")
        _check_folder(path.parent)


def _check_folder(folder: Path) -> None:
    for place in (folder, *folder.parents):
        if os.path.exists(place) and not os.path.isdir(place):
            raise InputError(f"cannot write in {place}: that is a file; name a folder")


def _check_replacing(path: Path, kind: _OutputKind, inputs: list[Path]) -> None:
    real = _real(path)
    if real.is_dir():
        raise InputError(f"cannot write {path}: that is a folder; name a file")
    if any(_same(real, read) for read in inputs):
        raise InputError(f"cannot write {path}: this command reads that file; choose another name")
    with suppress(InputError, OSError):
        if real.is_file() and (real.stat().st_size == 0 or kind.holds(real)):  # `mktemp` makes an empty file
            return
    raise InputError(f"cannot write {path}: it exists and is not a {kind.noun}; choose another name, or delete it")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `Path.resolve`, it accepts a loop of links


def _same(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return _real(first) == _real(second)


def _stamp(path: Path) -> tuple[int, int]:
    """Changes when the file is replaced."""
    status = _real(path).stat()
    return status.st_ino, status.st_mtime_ns
