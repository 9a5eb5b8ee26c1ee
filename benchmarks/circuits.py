"""Whether real and generated circuits keep their length, and whether the baseline laps them in every car.

The real ones are read from ../shared/circuits beside the project, or from the files given.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from ai.trials.baseline import find_baseline
from ai.trials.trial import Stint, run_trials
from assets.files import InputError
from assets.folders import ROOT
from physics.course import Course
from physics.specs import load_car, shipped_car_ids
from tracks.generator import generate
from tracks.importing.reading import read_circuit
from tracks.importing.scales import MODEL_SCALE
from tracks.rings import perimeter
from tracks.track import Track

SAMPLES = ROOT.parent / "shared" / "circuits"
UNSEEN_SEED, UNSEEN_LAPS = 77, 2


def source_length_m(path: Path) -> float:
    """Found without the importer: the polygon's perimeter, or the length that the publisher states."""
    if path.suffix == ".geojson":
        return float(json.loads(path.read_bytes())["features"][0]["properties"]["length"])
    return perimeter(np.loadtxt(path, delimiter=",", usecols=(0, 1)) @ [1, 1j])


def lap(track: Track, source_m: float | None) -> dict[str, Any]:
    """For each car, the baseline's share of grip, and whether it is also clean under conditions that it never met."""
    row: dict[str, Any] = {"track": track.id, "length_m": round(track.length_m)}
    row["length_error_percent"] = source_m and round(100 * (track.length_m / source_m - 1), 2)
    for model in map(load_car, shipped_car_ids()):
        try:
            baseline = find_baseline(Course(track, model))
        except InputError:
            row[model.id] = None
            continue
        (again,) = run_trials(Course(track, model), [baseline.genome], [UNSEEN_SEED], Stint(UNSEEN_LAPS))
        row[model.id] = {"grip": baseline.grip_share, "waypoints": len(baseline.genome), "clean_again": again.clean}
    return row


def _describe(car: str, result: dict[str, Any] | None) -> str:
    if result is None:
        return f"{car} FAILS"
    warning = "" if result["clean_again"] else " (!)"
    return f"{car} {result['grip']:.0%} of grip, {result['waypoints']} waypoints{warning}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--generated", type=int, default=50)
    parser.add_argument("--no-samples", action="store_true")
    parser.add_argument("--workers", type=int, default=cores())
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    files = options.files or [path for kind in ("*.csv", "*.geojson") for path in sorted(SAMPLES.glob(kind))]
    if not files:
        print(f"no real circuits: {SAMPLES} is absent", file=sys.stderr)
    jobs: list[tuple[Track, float | None]] = []
    for path in [] if options.no_samples else files:
        try:
            layout, notes, _ = read_circuit(path)
        except InputError as error:
            print(error, file=sys.stderr)
            continue
        scale = MODEL_SCALE if any("model scale" in note for note in notes) else 1
        jobs.append((Track(path.stem, layout), scale * source_length_m(path)))
    jobs += [(Track(f"seed-{seed}", generate(seed)), None) for seed in range(options.generated)]
    with Workers(options.workers) as workers:
        rows = workers.map(lap, jobs)
    laps = [row[car] for row in rows for car in shipped_car_ids()]
    summary = {
        "pairs": len(laps),
        "with_ten_clean_laps": sum(map(bool, laps)),
        "clean_under_other_conditions": sum(each["clean_again"] for each in laps if each),
        "worst_length_error_percent": max((abs(row["length_error_percent"] or 0) for row in rows), default=0),
    }
    if options.json:
        print(json.dumps(summary | {"circuits": rows}))
        return
    for row in rows:
        cars = [_describe(car, row[car]) for car in shipped_car_ids()]
        drift = "" if row["length_error_percent"] is None else f"{row['length_error_percent']:+.2f}%"
        print(f"{row['track']:16}{row['length_m']:6} m {drift:7} {'; '.join(cars)}")
    print("\n".join(f"{name:30} {value}" for name, value in summary.items()))


if __name__ == "__main__":
    main()
