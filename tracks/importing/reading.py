"""Reading a circuit from a file of any kind. The kind is told from the content, since names mislead."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from assets.files import MAX_FILE_BYTES, InputError, read_json
from assets.text import decode_text
from tracks import edits
from tracks.centreline import sample_centreline
from tracks.importing.building import build_points
from tracks.importing.maps import read_geojson, read_xml
from tracks.importing.survey import Survey
from tracks.importing.table import read_table
from tracks.layout import FORMAT, MAX_NAME, MAX_WIDTH_M, MIN_WIDTH_M, Layout, checked

SUFFIXES = (".csv", ".tsv", ".txt", ".geojson", ".json", ".gpx", ".kml", ".kmz")
_TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB"


class Options(NamedTuple):
    width_m: float | None = None  # in place of the file's widths
    scale: float | None = None  # metres in one of the file's units
    reverse: bool = False
    pick: str | None = None  # the name or number of one line among several


class Circuit(NamedTuple):
    layout: Layout
    notes: list[str]  # each repair and each guess


AS_GIVEN = Options()


def read_circuit(path: Path, options: Options = AS_GIVEN) -> Circuit:
    """A layout that is sure to load, or an `InputError` that names the file and the cause."""
    if options.width_m is not None and not MIN_WIDTH_M <= options.width_m <= MAX_WIDTH_M:
        raise InputError(f"the width must be {MIN_WIDTH_M} to {MAX_WIDTH_M} m, not {options.width_m:g}")
    if options.scale is not None and not 1e-6 <= options.scale <= 1e6:
        raise InputError(f"the scale must be a positive number up to a million, not {options.scale:g}")
    try:
        text = _read_text(path)
        is_json = text.lstrip()[:1] in "{[" or (path.suffix.lower() == ".json" and "<" not in text[:100])
        if is_json and not re.search(r'"(coordinates|features|geometries)"\s*:', text):
            circuit = Circuit(_adjusted(read_json(path, Layout, FORMAT), options), [])
        else:
            circuit = _built(_survey(text, is_json, options), path, options)
        sample_centreline(circuit.layout.points)
    except InputError as error:
        if str(error).startswith(f"{path}: "):
            raise
        raise InputError(f"{path}: {error}") from error
    return circuit


def holds_circuit(path: Path) -> bool:
    """Whether a file is meant as a circuit, and not as a driver. It may still be a faulty one."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in SUFFIXES
    try:
        return bool(re.search(r'"(points|coordinates|features)"\s*:', _read_text(path)))
    except InputError:
        return False


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(str(error.strerror)) from error
    if len(raw) <= MAX_FILE_BYTES and raw.startswith(b"PK\x03\x04"):
        raw = _unzipped(raw)
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(_TOO_LARGE)
    try:
        text = decode_text(raw).lstrip("\ufeff").rstrip("\0")
    except ValueError as error:
        raise InputError(f"{error}: save the circuit as CSV, GeoJSON, GPX or KML") from error
    if not text.strip():
        raise InputError("the file is empty")
    return text


def _unzipped(raw: bytes) -> bytes:
    """The KML inside a KMZ."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            for name in archive.namelist():
                if name.lower().endswith(".kml"):
                    with archive.open(name) as file:
                        return file.read(MAX_FILE_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise InputError(f"it is a damaged or locked archive ({error})") from error
    raise InputError("it is a workbook or an archive: save the circuit as CSV, or unpack it")


def _survey(text: str, is_json: bool, options: Options) -> Survey:
    if is_json:
        return read_geojson(text, options.pick)
    if text.lstrip().startswith("<"):
        return read_xml(text, options.pick)
    return read_table(text, widths=options.width_m is None)


def _built(survey: Survey, path: Path, options: Options) -> Circuit:
    points = build_points(survey, options.width_m, options.scale, options.reverse)
    name = _printable(survey.name) or _printable(path.stem.replace("_", " ")) or "Imported"
    layout = Layout(name=name, about=f"Imported from {_printable(path.name)}.", points=tuple(points))
    return Circuit(checked(layout), survey.notes)


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))[:MAX_NAME].strip()


def _adjusted(layout: Layout, options: Options) -> Layout:
    if options == AS_GIVEN:
        return layout
    layout = edits.scaled(layout, options.scale) if options.scale else layout
    layout = edits.with_width(layout, options.width_m) if options.width_m else layout
    return checked(edits.reverse(layout) if options.reverse else layout)
