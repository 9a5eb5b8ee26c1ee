"""Formats that people bring and that are not read: how each is recognised, and the way out."""

import re

from assets.files import InputError

SUFFIXES = (".vbo", ".nmea", ".npz", ".fit", ".tcx", ".shp", ".gpkg", ".pbf", ".xml", ".yaml", ".yml")

_TO_GPX = "convert it to GPX, for example with GPSBabel"
_TO_GEOJSON = "convert it to GeoJSON, for example with QGIS"
TO_CSV = "save the points as CSV, with the headings x and y"
_TRACE = "trace the circuit in a map program, and save the line as KML or GeoJSON"
_BY_SCRIPT = "convert it to CSV with the script {} from the manual's page docs/reference/importing.md"
_FROM_ROS = _BY_SCRIPT.format("ros_to_csv.py")
_SEARCHED_BYTES = 8192

_FORMATS = (  # a pattern for the start of the file, what it is, and the way out
    (rb"(?im)^\[column names\]", "a Racelogic VBO log", "export it as GPX, or as CSV in degrees"),
    (rb"(?m)^([^,$<\n]{1,30}[, ])?\$G[A-Z](RMC|GGA|GLL|GSV|GSA|VTG),", "an NMEA log", _TO_GPX),
    (rb"(?s)\A.{8}\.FIT", "a FIT recording", _TO_GPX),
    (rb"<TrainingCenterDatabase\b", "a TCX recording", _TO_GPX),
    (rb"(?s)\APK\x03\x04.{26}[\w ./-]+\.npy", "an archive of NumPy arrays", "save the one array with numpy.save"),
    (rb"\AMATLAB \d.*MAT-file", "a MATLAB file", TO_CSV),
    (rb"\APAR1", "a Parquet table", TO_CSV),
    (rb"\A\xd0\xcf\x11\xe0", "an Excel workbook or another Office file", "save the circuit as CSV"),
    (rb"\A\x00\x00\x27\x0a", "a shapefile", _TO_GEOJSON),
    (rb"\ASQLite format 3", "a GeoPackage or another SQLite database", _TO_GEOJSON),
    (rb"(?s)\A.{6}OSMHeader", "an OpenStreetMap PBF extract", "export the circuit's area as .osm or GeoJSON"),
    (rb'"type"\s*:\s*"Topology"', "TopoJSON", _TO_GEOJSON),
    (rb"(?i)\A[^{<]*\b(LINESTRING|POLYGON) ?Z? ?\(+-?\d", "well-known text (WKT)", _TO_GEOJSON),
    (rb"\A(\{.*\}\r?\n){2}", "JSON Lines", "save it as CSV, or as one JSON array"),
    (rb"(?s)<params\s[^>]*>.*<attstr\s", "a TORCS or Speed Dreams file", _BY_SCRIPT.format("torcs_to_csv.py")),
    (rb"(?ms)\A(?=.*^image\s*:)(?=.*^resolution\s*:)", "a ROS occupancy map", _FROM_ROS),
    (rb"\AP[25]\s+(#.*\n)*\d+\s+\d+\s", "a PGM picture", f"if it is a ROS occupancy map, {_FROM_ROS}"),
    (rb"(?m)\A[^{<]*^\w+:\s*\n *- [-\[]", "YAML", "save it as JSON or CSV"),
    (rb"\A\s*0\s+SECTION\s", "a DXF drawing", f"export it as SVG, or {TO_CSV}"),
    (rb"\A(\x89PNG|\xff\xd8\xff|GIF8|%PDF-)", "a picture or a PDF", f"{_TRACE}. If it is a ROS map, {_FROM_ROS}"),
    (rb"\A\x1f\x8b", "a gzip archive", "unpack it"),
)


def check_format(raw: bytes) -> None:
    """Refuse, by name, a format that is known and not read."""
    for pattern, name, way_out in _FORMATS:
        if re.search(pattern, raw[:_SEARCHED_BYTES]):
            raise InputError(f"it is {name}, which Evolap does not read: {way_out}")
