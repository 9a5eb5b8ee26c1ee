"""Time and memory against a circuit's length: importing it, baking it, finding its baseline and racing on it.

Each length is a generated circuit, saved as a CSV with a point every 5 m, and is measured in a process of its own.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pygame

from ai.parallel.workers import Workers
from ai.trials.baseline import find_baseline
from assets.folders import data_folder
from benchmarks.memory import peak_mb
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.cli.report import table
from game.race.setup import RaceSetup
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from physics.course import Course
from physics.specs import load_car
from tracks.generator import generate
from tracks.importing.reading import read_circuit
from tracks.library import add_track
from tracks.track import Track, load_track

RACED_S = 30


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def circuit_file(km: float) -> Path:
    """It is written in the data folder."""
    line = Track("long", generate(1, 1000 * km)).line[::5]
    path = data_folder() / f"long-{round(1000 * km)}.csv"
    columns = np.column_stack([line["x"], line["y"], line["half_width_m"], line["half_width_m"]])
    np.savetxt(path, columns, "%.3f", ",", header="x_m,y_m,w_tr_right_m,w_tr_left_m")
    return path


def measure(path: Path) -> dict[str, float]:
    pygame.display.init()
    app = load_game(pygame.Window("Evolap", (1280, 720)))
    model = load_car("road")
    figures = {"import_s": _seconds(lambda: add_track(read_circuit(path).layout, path.stem))}
    track = load_track(path.stem)
    before_mb = peak_mb()
    figures["bake_s"] = _seconds(lambda: track.ground)
    figures["baseline_s"] = _seconds(lambda: find_baseline(Course(track, model)))
    figures["race_load_s"] = _seconds(lambda: (app.start_race(RaceSetup(track, model)), app.frame(FRAME_S)))  # type: ignore[func-returns-value]
    racing = app.screen
    player = ScriptedPlayer(Course(track, model))
    frames = []
    assert isinstance(racing, RaceScreen)
    while racing.race.time_s < RACED_S:
        for event in player.play(racing.race.cars[-1], racing.scene.view):
            pygame.event.post(event)
        frames.append(1000 * _seconds(lambda: app.frame(FRAME_S)))
    app.close()
    figures |= {"median_frame_ms": float(np.median(frames)), "p99_frame_ms": float(np.percentile(frames, 99))}
    return {"length_m": track.length_m, **figures, "peak_mb": peak_mb(), "added_mb": peak_mb() - before_mb}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--km", type=float, nargs="+", default=[2.5, 7, 25])
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    rows = []
    with scratch_game():
        for km in options.km:
            path = circuit_file(km)
            with Workers(1) as worker:
                rows.append({name: round(value, 2) for name, value in worker.map(measure, [(path,)])[0].items()})
    print(json.dumps(rows) if options.json else table(list(rows[0]), (list(row.values()) for row in rows)))


if __name__ == "__main__":
    main()
