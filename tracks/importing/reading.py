"""Reading a circuit from a file of any kind. The kind is told from the content, since names mislead."""

import io
import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from charset_normalizer.utils import any_specified_encoding
from msgspec.structs import replace

from assets.files import MAX_FILE_BYTES, InputError, read_bytes, read_json, within_limit
from assets.text import WESTERN, decode_text
from tracks import edits
from tracks.importing import formats
from tracks.importing.arrays import NUMPY_MAGIC, numpy_as_csv, read_arrays
from tracks.importing.building import NARROWEST_M, build_points
from tracks.importing.drawings import read_drawing
from tracks.importing.maps import read_geojson, read_xml
from tracks.importing.markup import parse_xml
from tracks.importing.survey import MapLoop, Survey, WidthError
from tracks.importing.table import read_table
from tracks.layout import FORMAT, MAX_NAME, MAX_WIDTH_M, MIN_WIDTH_M, Layout, checked, one_line
from tracks.points import with_value_everywhere
from tracks.slopes import check_slopes

SUFFIXES = (".csv", ".tsv", ".txt", ".geojson", ".json", ".gpx", ".kml", ".kmz", ".osm", ".svg", ".npy")

_MAP_FIELD = re.compile(r'"(coordinates|features|geometries|elements)"\s*:')
_TRACK_FIELD = re.compile(r'"points"\s*:|"format"\s*:\s*\d')
_FOREIGN_POINTS = re.compile(r'"points"\s*:\s*\[\s*\[|"(lat|latitude)"\s*:', re.IGNORECASE)
_CIRCUIT_FIELD = re.compile(
    r'"points"\s*:|"(x|lat|latitude|left\w*|inner\w*|blue\w*|cones\w*)"\s*:\s*[\[{]', re.IGNORECASE
)


class Options(NamedTuple):
    width_m: float | None = None  # in place of the file's widths
    scale: float | None = None  # metres in one of the file's units
    reverse: bool = False
    pick: str | None = None  # the name or number of one line or loop among several


class Circuit(NamedTuple):
    layout: Layout
    notes: list[str]  # each repair and each guess
    loops: tuple[MapLoop, ...] = ()  # of a map from which the likeliest loop was taken; that one comes first


AS_GIVEN = Options()


def read_circuit(path: Path, options: Options = AS_GIVEN) -> Circuit:
    """A layout that is sure to load, or an `InputError` that names the file and the cause.

    For a map with several plausible circuits, the error is a `tracks.importing.loops.SeveralLoopsError`.
    """
    if options.width_m is not None and not MIN_WIDTH_M <= options.width_m <= MAX_WIDTH_M:
        raise InputError(f"the width must be {MIN_WIDTH_M} to {MAX_WIDTH_M} m, not {options.width_m:g}")
    if options.scale is not None and not 1e-6 <= options.scale <= 1e6:
        raise InputError(f"the scale must be a positive number up to a million, not {options.scale:g}")
    try:
        circuit = _read(path, options)
        check_slopes(circuit.layout)
    except InputError as error:
        if not str(error).startswith(f"{path}: "):
            error.args = (f"{path}: {error}",)
        raise
    return circuit


def holds_circuit(path: Path) -> bool:
    """Whether a file is meant as a circuit, and not as a driver. It may still be a faulty one."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in SUFFIXES + formats.SUFFIXES
    try:
        text = _as_text(read_bytes(path), path)
    except InputError:
        return False
    return bool(_CIRCUIT_FIELD.search(text) or _MAP_FIELD.search(text))


def _read(path: Path, options: Options) -> Circuit:
    raw = read_bytes(path)
    try:
        text = _as_text(raw, path)
    except InputError:
        formats.check_format(raw)
        raise
    if _is_own_track(text, path):
        return Circuit(_adjusted(read_json(path, Layout, FORMAT), options), [])
    formats.check_format(text.encode(errors="replace"))
    try:
        return _imported(text, path, options)
    except WidthError:
        # If another width does not help, what stops this second try is the real cause.
        _imported(text, path, options._replace(width_m=NARROWEST_M))
        raise


def _as_text(raw: bytes, path: Path) -> str:
    if raw.startswith(NUMPY_MAGIC):
        return numpy_as_csv(raw)
    if raw.startswith(b"PK\x03\x04"):
        raw = within_limit(_root_document(raw), path)
    try:
        text = decode_text(raw, _code_pages(raw)).lstrip("\ufeff").rstrip("\0")
    except ValueError as error:
        raise InputError(f"{error}: save the circuit as CSV, GeoJSON, GPX or KML, in UTF-8") from error
    if not text.strip():
        raise InputError("the file is empty")
    return text


def _code_pages(raw: bytes) -> tuple[str, ...]:
    """The code page that an XML file declares, or else the usual code pages."""
    declaration = re.match(rb"\s*<\?xml[^>]*>", raw)
    declared = any_specified_encoding(declaration[0]) if declaration else None
    return WESTERN if declared is None or declared.startswith(("utf", "ascii")) else (declared,)


def _root_document(raw: bytes) -> bytes:
    """The KML inside a KMZ: doc.kml, or else the first that is least deep in folders."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            names = [name for name in archive.namelist() if name.lower().endswith(".kml")]
            if not names:
                raise InputError("it is a workbook or an archive: save the circuit as CSV, or unpack it")
            with archive.open(min(names, key=lambda name: (name.count("/"), name.lower() != "doc.kml"))) as file:
                return file.read(MAX_FILE_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise InputError(f"it is a damaged or locked archive ({error})") from error


def _is_json(text: str, path: Path) -> bool:
    if text.lstrip()[:1] in "{[":
        return True
    is_meant_as_json = path.suffix.lower() == ".json" or bool(_MAP_FIELD.search(text[:1000]))
    return is_meant_as_json and "<" not in text[:100]


def _is_own_track(text: str, path: Path) -> bool:
    """Whether it is meant as a file of Evolap's, though it may be a faulty one."""
    if not _is_json(text, path) or not _TRACK_FIELD.search(text):
        return False
    return not _MAP_FIELD.search(text) and not _FOREIGN_POINTS.search(text)


def _parsed(text: str, path: Path, options: Options) -> Survey:
    needs_widths = options.width_m is None
    if text.lstrip().startswith("<"):
        root = parse_xml(text)
        return read_drawing(root, options.pick, options.scale) if root.tag == "svg" else read_xml(root, options.pick)
    if not _is_json(text, path):
        return read_table(text, needs_widths)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: not JSON ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise InputError("not usable JSON: it is nested too deeply, or a number is too long") from error
    return read_geojson(document, options.pick) if _MAP_FIELD.search(text) else read_arrays(document, needs_widths)


def _imported(text: str, path: Path, options: Options) -> Circuit:
    survey = _parsed(text, path, options)
    points = build_points(survey, options.width_m, options.scale, options.reverse)
    name = one_line(survey.name) or one_line(path.stem.replace("_", " ")) or "Imported"
    layout = Layout(name=name[:MAX_NAME], about=f"Imported from {path.name[:MAX_NAME]}.", points=tuple(points))
    return Circuit(checked(layout), survey.notes, survey.loops)


def _adjusted(layout: Layout, options: Options) -> Layout:
    if options == AS_GIVEN:
        return layout
    if options.scale:
        layout = edits.scaled(layout, options.scale)
    if options.width_m:
        layout = replace(layout, points=with_value_everywhere(layout.points, "width_m", options.width_m))
    if options.reverse:
        layout = edits.reverse(layout)
    return checked(layout)
