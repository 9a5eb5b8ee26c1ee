"""Circuits of our own, written as surveys of real ones are."""

import json

import numpy as np
from scipy.spatial import cKDTree

from tracks.centreline import as_ring
from tracks.importing.reading import Options, read_circuit
from tracks.rings import plane
from tracks.track import Track

HEADER = "x_m,y_m,w_tr_right_m,w_tr_left_m"


def bean(count=240, laps=1.0):
    """About 1,050 m, anticlockwise, with corners both ways."""
    t = np.arange(round(count * laps)) * 2 * np.pi / count - 0.6
    return (150 + 45 * np.cos(2 * t) + 18 * np.sin(3 * t)) * np.exp(1j * t)


def eight(count=240):
    """It crosses itself at the origin, at right angles, a quarter and three quarters of the way round."""
    t = np.arange(count) * 2 * np.pi / count
    return 200 * np.cos(t) + 100j * np.sin(2 * t)


def as_csv(ring, right=5.0, left=5.0, header=HEADER):
    rows = np.column_stack([plane(ring), np.broadcast_to(right, len(ring)), np.broadcast_to(left, len(ring))])
    return "\n".join([header, *(",".join(f"{v:.3f}" for v in row[: header.count(",") + 1]) for row in rows)]) + "\n"


def in_degrees(ring, lon=7.4, lat=60.0):
    """At 60° north, a degree of longitude is 55,800 m and one of latitude 111,412 m."""
    east = (lon + ring.real / 55_800 + 180) % 360 - 180
    return np.column_stack([east, lat + ring.imag / 111_412]).round(7).tolist()


def as_geojson(*rings, kind="LineString"):
    shapes = [{"type": kind, "coordinates": [in_degrees(r)] if kind == "Polygon" else in_degrees(r)} for r in rings]
    features = [
        {"type": "Feature", "properties": {"Name": f"Loop {'ABC'[i]}"}, "geometry": s} for i, s in enumerate(shapes)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def as_gpx(ring, heights=None):
    heights = np.zeros(len(ring)) if heights is None else heights
    points = (
        f'<trkpt lat="{y}" lon="{x}"><ele>{z}</ele></trkpt>'
        for (x, y), z in zip(in_degrees(ring), heights, strict=True)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><gpx xmlns="http://www.topografix.com/GPX/1/1">'
        f"<trk><name>Sunday</name><trkseg>{''.join(points)}</trkseg></trk></gpx>"
    )


def as_kml(ring):
    points = "\n".join(f"{x},{y},0" for x, y in in_degrees(ring))
    line = f"<LineString><coordinates>{points}</coordinates></LineString>"
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Placemark>{line}</Placemark></Document></kml>'


def imported(folder, content, name="circuit.csv", **options):
    """The track, and its notes as one text."""
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    layout, notes = read_circuit(path, Options(**options))
    return Track("imported", layout), " ".join(notes)


def furthest_from(track, ring):
    """How far the track strays from a densely drawn curve."""
    return cKDTree(plane(ring)).query(plane(as_ring(track.line)))[0].max()
