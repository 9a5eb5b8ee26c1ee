"""Reading and writing Evolap's JSON files: tracks, cars, drivers and settings."""

import hashlib
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from assets.text import decode_text

MAX_FILE_BYTES = 20_000_000
ROOMY_LINE_CHARACTERS = 300
"""An entry of a list that is longer than this is written without spaces."""
IN_USE_PAUSES_S = (0.02, 0.05, 0.1, 0.2, 0.5)
"""How long `when_free` waits before each new try."""
DRAFT_NAME = re.compile(r"\..+\.\d+\.tmp")
"""Matches the temporary file that `write_file` leaves behind if it is killed."""

T = TypeVar("T")
Migration = Callable[[dict[str, Any]], dict[str, Any]]
"""Turns the fields of one format into those of the next."""


class InputError(Exception):
    """Something the user supplied cannot be used. The message is one line that names the cause."""


class NewerFormatError(InputError):
    """The data was written by a later release, and must be left untouched."""


class WriteError(InputError):
    """Nothing could be written, for a reason that may pass: a full disk, a lock or a missing permission."""


def read_json(path: Path, kind: type[T], version: int, migrations: Sequence[Migration] = ()) -> T:
    """Load `path` as a `kind`, whose newest known format is `version`. `migrations` start at format 1."""
    return parse_json(read_bytes(path), path, kind, version, migrations)


def read_bytes(path: Path, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    """A file's content. Raises `InputError` if the file cannot be read, or is too large."""
    try:
        with path.open("rb") as file:
            return within_limit(file.read(most_bytes + 1), path, most_bytes)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def within_limit(raw: bytes, source: Path | str, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    if len(raw) > most_bytes:
        raise InputError(f"{source}: larger than the limit of {most_bytes // 1_000_000} MB")
    return raw


def parse_json(raw: bytes, source: Path | str, kind: type[T], version: int, migrations: Sequence[Migration] = ()) -> T:
    """As `read_json`, for bytes. Errors name the `source` that they came from."""
    within_limit(raw, source)
    try:
        text = decode_text(raw)
        if not text.strip():
            raise InputError(f"{source}: the file is empty")
        data = json.loads(text, object_pairs_hook=_unique_keys, parse_float=_number)
        if isinstance(data, dict):
            data = _migrated(source, data, version, migrations)
        return msgspec.convert(data, kind, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}: line {error.lineno}, column {error.colno}: not JSON ({error.msg})") from error
    except RecursionError as error:
        raise InputError(f"{source}: nested too deeply") from error
    except (msgspec.ValidationError, ValueError) as error:
        raise InputError(f"{source}: {error}{_choices(kind, str(error))}") from error


def fields_in(path: Path) -> set[str]:
    """The names at the top of a JSON file, which tell what it is meant as. Any other file has none."""
    try:
        return set(read_json(path, dict[str, object], sys.maxsize))
    except InputError:
        return set()


def refuse_newer(source: Path | str, found: int, version: int) -> None:
    if found > version:
        raise NewerFormatError(f"{source}: format {found} needs a newer Evolap; this one reads up to {version}")


def _migrated(
    source: Path | str, fields: dict[str, Any], version: int, migrations: Sequence[Migration]
) -> dict[str, Any]:
    stated = str(fields.get("format", 1))
    if not stated.isdecimal():  # which the conversion will refuse, with its place in the file
        return fields
    found = max(int(stated), 1)
    refuse_newer(source, found, version)
    for reached, migrate in enumerate(migrations[found - 1 :], found + 1):
        fields = migrate(fields) | {"format": reached}
    return fields


def _choices(kind: type, complaint: str) -> str:
    """The values that are allowed, if the complaint is about a field that has a fixed list of them."""
    field = re.fullmatch(r"Invalid enum value .*\.(\w+)`", complaint)
    if not field:
        return ""
    for struct in msgspec.json.schema(kind)["$defs"].values():
        schema = struct.get("properties", {}).get(field[1], {})
        for option in schema.get("anyOf", [schema]):
            if "enum" in option:
                return f": choose from {', '.join(option['enum'])}"
    return ""


def _number(text: str) -> float:
    """A call of a Python function lets other threads run. With plain `float`, a large file would stall the game."""
    return float(text)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the field `{key}` is given twice")
        fields[key] = value
    return fields


def to_json(value: Any) -> bytes:
    """JSON with one line for each field and for each entry of a list, so that files read and diff well."""
    lines = []
    for key, field in msgspec.to_builtins(value).items():
        if field and isinstance(field, list | tuple):
            text = "[\n" + ",\n".join(f"    {_line(entry)}" for entry in field) + "\n  ]"
        else:
            text = json.dumps(field, ensure_ascii=False)
        lines.append(f"  {json.dumps(key)}: {text}")
    # Half of a surrogate pair has no UTF-8. Escaped, it is still JSON.
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace")


def _line(entry: Any) -> str:
    roomy = json.dumps(entry, ensure_ascii=False)
    if len(roomy) < ROOMY_LINE_CHARACTERS:
        return roomy
    return json.dumps(entry, ensure_ascii=False, separators=(",", ":"))


def write_file(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old content. It may come in pieces."""
    if not path.name or os.path.isdir(path):  # noqa: PTH112 (accepts names too long to be a folder)
        raise InputError(f"cannot write {path}: that is a folder; name a file")
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            when_free(lambda: draft.replace(path))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror}") from error


def when_free(change: Callable[[], object]) -> None:
    """Replace, rename or delete a file. Windows refuses while a virus scanner or another thread has it open."""
    for pause_s in IN_USE_PAUSES_S:
        try:
            change()
            return
        except PermissionError:
            time.sleep(pause_s)
    change()


def remove_file(path: Path) -> None:
    try:
        when_free(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise WriteError(f"cannot remove {path}: {error.strerror}") from error


def json_files(folder: Path) -> dict[str, Path]:
    """A folder's JSON files, sorted by their names in lower case. Hidden files and missing folders are ignored."""
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return {}
    found = {path.stem.lower(): path for path in paths if path.suffix.lower() == ".json" and path.name[0] != "."}
    return dict(sorted(found.items()))


def find_file(name: str, folder: Path, noun: str, own: Mapping[str, Path] | None = None) -> Path:
    """The file with this id, shipped in `folder` or among the player's `own`, or else the file at this path."""
    files = {**json_files(folder), **(own or {})}
    if name.lower() in files:
        return files[name.lower()]
    if os.path.isfile(name):  # noqa: PTH113 (unlike Path.is_file, it accepts names too long to be a file)
        return Path(name)
    raise InputError(f"unknown {noun} {name!r}: choose from {', '.join(files)}, or give the path of a {noun} file")


def fingerprint(*parts: Any) -> str:
    """A short digest of JSON-like values."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:12]
