"""Processor time to import a lap timer's recording, against its number of rows.

Each recording goes round a generated 3 km circuit at 10 rows a second, with half a metre of noise.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from tracks.centreline import as_ring
from tracks.generator import generate
from tracks.importing.reading import read_circuit
from tracks.track import Track

ROW_SPACING_M = 3.5
NOISE_M = 0.5
LATITUDE, EAST_M_PER_DEGREE, NORTH_M_PER_DEGREE = 60, 55_800, 111_412


def recording(circuit: Track, rows: int, kind: str) -> str:
    stations = np.arange(rows) * ROW_SPACING_M
    path = np.interp(stations, circuit.line["station_m"], as_ring(circuit.line), period=circuit.length_m)
    path += np.random.default_rng(0).normal(0, NOISE_M, (rows, 2)) @ [1, 1j]
    fixes = zip(path.real / EAST_M_PER_DEGREE, LATITUDE + path.imag / NORTH_M_PER_DEGREE, strict=True)
    if kind == "gpx":
        points = "\n".join(f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}"><ele>100.0</ele></trkpt>' for lon, lat in fixes)
        return f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>"
    lines = (f"{row / 10},{lat:.7f},{lon:.7f},100.0,126.0" for row, (lon, lat) in enumerate(fixes))
    return "\n".join(["Time,Latitude,Longitude,Altitude (m),Speed", *lines])


def measure(circuit: Track, rows: int, kind: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"recording.{kind}"
        path.write_text(recording(circuit, rows, kind), "utf-8")
        began = time.process_time()
        layout = read_circuit(path).layout
        seconds = time.process_time() - began
    error = Track("imported", layout).length_m / circuit.length_m - 1
    return {"kind": kind, "rows": rows, "cpu_s": round(seconds, 2), "length_error_percent": round(100 * error, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    circuit = Track("circuit", generate(1, 3000))
    results = [measure(circuit, rows, kind) for kind in ("csv", "gpx") for rows in options.rows]
    if options.json:
        print(json.dumps(results))
        return
    for result in results:
        print("{kind} {rows:>9,} rows {cpu_s:6.2f} s, length {length_error_percent:+.2f}%".format(**result))


if __name__ == "__main__":
    main()
