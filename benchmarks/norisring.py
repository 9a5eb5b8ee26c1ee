"""Five minutes of training on the Norisring, against a point mass on its published minimum-curvature line."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from benchmarks.search import train

SHARED = ROOT.parent / "shared"


def reference_s(car: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        cars = Path(folder) / "cars.json"
        cars.write_bytes(subprocess.check_output([sys.executable, ROOT / "main.py", "cars", "--json"]))
        tool, line = SHARED / "tools" / "reference_lap.py", SHARED / "circuits" / "Norisring-line.csv"
        return json.loads(subprocess.check_output([sys.executable, tool, line, cars, car]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    circuit = SHARED / "circuits" / "Norisring.csv"
    seconds = parser.parse_args().seconds
    if not circuit.is_file():
        sys.exit(f"Skipped: it needs the public circuit data and the reference tool in {SHARED}.")
    with scratch_game():
        reference, run = reference_s("road"), train("--track", circuit, "--car", "road", "--seconds", seconds)
    print(
        f"{run['generations']} generations in {run['wall_s']:.0f} s. Baseline {run['baseline_s']:.2f} s, champion "
        f"{run['champion_s']:.2f} s, reference {reference:.2f} s: {run['champion_s'] / reference - 1:+.1%}"
    )


if __name__ == "__main__":
    main()
