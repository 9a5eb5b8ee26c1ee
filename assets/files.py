"""Reading and writing Evolap's JSON files: tracks, cars, drivers and settings."""

import codecs
import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

MAX_FILE_BYTES = 20_000_000

T = TypeVar("T")


class InputError(Exception):
    """Something the user supplied cannot be used. The message is one line that names the cause."""


class NewerFormatError(InputError):
    """The data was written by a later release, and must be left untouched."""


def read_json(path: Path, kind: type[T], version: int) -> T:
    """Load `path` as a `kind`, whose newest known format is `version`."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    try:
        text = _decode(raw)
        if not text.strip():
            raise InputError(f"{path}: the file is empty")
        data = json.loads(text, object_pairs_hook=_unique_keys)
        found = data.get("format") if isinstance(data, dict) else None
        if str(found).isdecimal() and int(str(found)) > version:
            raise NewerFormatError(f"{path}: format {found} needs a newer Evolap; this one reads up to {version}")
        return msgspec.convert(data, kind, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno}, column {error.colno}: not JSON ({error.msg})") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply") from error
    except (msgspec.ValidationError, ValueError) as error:
        raise InputError(f"{path}: {error}{_choices(kind, str(error))}") from error


def _choices(kind: type, complaint: str) -> str:
    """The values that are allowed, if the complaint is about a field that has a fixed list of them."""
    field = re.fullmatch(r"Invalid enum value .*\.(\w+)`", complaint)
    for struct in msgspec.json.schema(kind)["$defs"].values() if field else ():
        schema = struct.get("properties", {}).get(field and field[1], {})
        for option in schema.get("anyOf", [schema]):
            if "enum" in option:
                return f": choose from {', '.join(option['enum'])}"
    return ""


def _decode(raw: bytes) -> str:
    encoding = json.detect_encoding(raw)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8" or raw.startswith(codecs.BOM_UTF8):
            raise
        return raw.decode("cp1252")  # what Windows editors call ANSI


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
        text = json.dumps(field, ensure_ascii=False)
        if field and isinstance(field, list | tuple):
            text = "[\n" + ",\n".join(f"    {_line(entry)}" for entry in field) + "\n  ]"
        lines.append(f"  {json.dumps(key)}: {text}")
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _line(entry: Any) -> str:
    roomy = json.dumps(entry, ensure_ascii=False)
    return roomy if len(roomy) < 300 else json.dumps(entry, ensure_ascii=False, separators=(",", ":"))


def write_file(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old content."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def find_file(name: str, folder: Path, noun: str) -> Path:
    """The shipped file with this id, or else the file at this path."""
    shipped = {path.stem: path for path in sorted(folder.glob("*.json"))}
    if name.lower() in shipped:
        return shipped[name.lower()]
    if os.path.isfile(name):  # noqa: PTH113 (unlike Path.is_file, it accepts names too long to be a file)
        return Path(name)
    raise InputError(f"unknown {noun} {name!r}: choose from {', '.join(shipped)}, or give the path of a {noun} file")


def fingerprint(*parts: Any) -> str:
    """A short digest of JSON-like values."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:12]
