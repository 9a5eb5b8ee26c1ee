"""Five minutes of training on the Norisring, against a point mass on its published minimum-curvature line."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from benchmarks.training import train

SHARED = ROOT.parent / "shared"
CIRCUIT = SHARED / "circuits" / "Norisring.csv"
PUBLISHED_LINE = SHARED / "circuits" / "Norisring-line.csv"
REFERENCE_TOOL = SHARED / "tools" / "reference_lap.py"
CAR = "road"


def reference_lap_s(car: str) -> float:
    """The lap of a point mass with the car's measured limits."""
    with tempfile.TemporaryDirectory() as folder:
        cars = Path(folder) / "cars.json"
        cars.write_bytes(subprocess.check_output([sys.executable, ROOT / "main.py", "cars", "--json"]))
        return json.loads(subprocess.check_output([sys.executable, REFERENCE_TOOL, PUBLISHED_LINE, cars, car]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    options = parser.parse_args()
    if not CIRCUIT.is_file():
        sys.exit(f"Skipped: it needs the public circuit data and the reference tool in {SHARED}.")
    with scratch_game():
        reference_s = reference_lap_s(CAR)
        run = train("--track", CIRCUIT, "--car", CAR, "--seconds", options.seconds)
    print(
        f"{run['generations']} generations in {run['wall_s']:.0f} s. Baseline {run['baseline_s']:.2f} s, champion "
        f"{run['champion_s']:.2f} s, reference {reference_s:.2f} s: {run['champion_s'] / reference_s - 1:+.1%}"
    )


if __name__ == "__main__":
    main()
