"""Circuits of our own, written as surveys of real ones are."""

import json
from functools import cache

import numpy as np
from scipy.spatial import cKDTree

from tracks.centreline import as_ring
from tracks.generator import generate
from tracks.importing.maps import read_geojson
from tracks.importing.reading import Options, read_circuit
from tracks.rings import headings, plane, respace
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
    layout, notes, _ = read_circuit(path, Options(**options))
    return Track("imported", layout), " ".join(notes)


def furthest_from(track, ring):
    """How far the track strays from a densely drawn curve."""
    return cKDTree(plane(ring)).query(plane(as_ring(track.line)))[0].max()


@cache
def generated_ring(seed):
    """A point each metre."""
    return as_ring(Track("generated", generate(seed)).line)


def kart_track(pitch_m=9.0):
    """Six straights of 120 m side by side, joined by hairpins, and a way back round the outside. A point each metre."""
    turn = pitch_m / 2 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 12))
    hairpins = [(-turn.conj() if i % 2 else turn + 120) + 1j * pitch_m * (i + 0.5) for i in range(5)]
    way_back = -20 + 2.5j * pitch_m - 5 * turn
    return respace(np.concatenate([[60], *hairpins, way_back]))[0]


def pit_lane(ring, aside_m=22.0, length_m=240):
    """How far a pit lane is from each point of a ring with a point each metre. It lies outside the first point."""
    from_start = np.abs((np.arange(len(ring)) + len(ring) // 2) % len(ring) - len(ring) // 2)
    share = np.clip((length_m / 2 - from_start) / 60, 0, 1)
    outward = -1j * np.sign((ring.conj() * np.roll(ring, -1)).imag.sum())
    return outward * headings(ring)[0] * aside_m * share * share * (3 - 2 * share)


def session(ring, rng, pit_m=22.0):
    """A lap timer's recording on a ring with a point each metre: from the paddock or from anywhere, with pit stops."""
    count = len(ring)
    laps = int(rng.integers(4, 9))
    metres = np.arange(laps * count)
    in_pits = np.isin((metres + count // 2) // count, [0, laps, rng.integers(1, laps)])
    line = np.tile(ring, laps) + in_pits * np.tile(pit_lane(ring, pit_m, min(240, count // 4)), laps)
    if rng.random() < 0.5:
        outward = (line[0] - ring[0]) / pit_m
        line = np.concatenate([line[0] + outward * np.arange(150, 0, -1), line, line[-1] + outward * np.arange(1, 90)])
    else:
        line = line[rng.integers(count) : -rng.integers(1, count // 2)]
    spacing_m = rng.choice([1.0, 2.5, 6.0])
    at = np.cumsum(spacing_m * (1 + 0.4 * np.sin(np.arange(len(line) / spacing_m) * spacing_m / 70)))
    at = np.sort(np.concatenate([at[at < len(line)], np.repeat(rng.uniform(0, len(line), 2), 150)]))  # two stops
    paused = int(rng.integers(len(at)))
    at = np.delete(at, np.s_[paused : paused + int(rng.uniform(0, count / 5) / spacing_m)])
    points = np.interp(at, np.arange(len(line)), line)
    drift = 1.5 * np.exp(1j * at / rng.uniform(300, 900))
    return points + drift + rng.normal(0, rng.uniform(0, 1), (len(at), 2)) @ [1, 1j]


def in_pieces(ring, rng, tagged):
    """A ring with a point each metre as shuffled ways, each with its tags, with gaps and a pit lane."""
    count = len(ring)
    cuts = np.sort(rng.choice(np.arange(160, count - 160, 60), rng.integers(3, 9), replace=False))
    raceway = {"highway": "raceway"} if tagged else {}
    ways = []
    for first, last in zip(cuts, [*cuts[1:], cuts[0] + count], strict=True):
        last -= rng.choice([0, 0, rng.integers(2, 25)])
        at = np.union1d(np.arange(first, last, 6), [last, *(m for m in (count - 120, count + 120) if first < m < last)])
        ways.append((ring[at % count], raceway))
    lane = (ring + pit_lane(ring))[np.arange(-120, 121, 6)]
    ways.append((lane, raceway | {"raceway": "pitlane"} if tagged else {}))
    return [(ways[i][0][:: rng.choice([1, -1])], ways[i][1]) for i in rng.permutation(len(ways))]


def as_features(ways):
    """GeoJSON of pairs of a line and its tags. A list of lines is a polygon."""

    def geometry(line):
        if isinstance(line, list):
            return {"type": "Polygon", "coordinates": [in_degrees(closed(ring)) for ring in line]}
        return {"type": "LineString", "coordinates": in_degrees(line)}

    features = [{"type": "Feature", "properties": tags, "geometry": geometry(line)} for line, tags in ways]
    return json.dumps({"type": "FeatureCollection", "features": features})


def surveyed(ways, pick=None):
    return read_geojson(json.loads(as_features(ways)), pick)


def closed(ring):
    return np.append(ring, ring[0])
