"""Frame times in the lab at 720p while the workers train. It can also remake the lab's pictures."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pygame

from ai.search import Settings
from benchmarks.scratch import scratch_game
from game.app import FRAME_RATE, App
from game.drawing.stage import FOLLOW, WHOLE_LAP
from game.screens.lab.actions import start_training
from game.screens.lab.compare import CompareScreen
from game.screens.lab.watch import TrainingScreen
from game.screens.loading import load_game
from game.training.run import Assignment
from physics.specs import load_car
from tracks.track import load_track

EACH_VIEW_S = 10
COMPARING_S = 4
MOST_FRAMES = 300 * FRAME_RATE
"""In one wait, before the lab counts as stuck."""
HAIRPIN = 5
"""The number of that corner on Foothills."""
SHOTS = {"follow": FOLLOW, "whole_lap": WHOLE_LAP, "corner": HAIRPIN}
PICTURE_STRETCH_M = (280, 285)
"""The lab's picture is taken when the champion is here."""
PERCENTILES = {"median": 50, "p99": 99, "worst": 100}


def _play(app: App, until: Callable[[], object]) -> np.ndarray:
    """Milliseconds of wall time, and of this thread's processor time, for each frame."""
    clock = pygame.Clock()
    times_s = []
    while not until():
        wall_s = time.perf_counter()
        processor_s = time.thread_time()
        app.frame(1 / FRAME_RATE)
        times_s.append((time.perf_counter() - wall_s, time.thread_time() - processor_s))
        clock.tick(FRAME_RATE)
        assert len(times_s) < MOST_FRAMES, app.notice or "the lab is stuck"
    return 1000 * np.array(times_s).reshape(-1, 2)


def _play_for(app: App, seconds: float) -> np.ndarray:
    end = time.perf_counter() + seconds
    return _play(app, lambda: time.perf_counter() > end)


def _change_view(app: App, screen: TrainingScreen, shot: int) -> np.ndarray:
    screen.shot = shot
    return _play(app, lambda: screen.theatre.stage and screen.theatre.stage.shot == shot)


def _save_lab_picture(app: App, screen: TrainingScreen, path: Path) -> None:
    start_m, end_m = PICTURE_STRETCH_M
    _change_view(app, screen, FOLLOW)
    _play(app, lambda: start_m < screen.theatre.pack.distance_m < end_m)
    pygame.image.save(app.surface, path)


def measure(pictures: Path | None) -> dict[str, np.ndarray]:
    pygame.display.init()
    app = load_game(pygame.Window("Evolap", (1280, 720)))
    track = load_track("foothills")
    model = load_car("road")
    start_training(app, [Assignment(track, model, Settings())])
    screen = app.screen
    training = app.lab.training
    assert isinstance(screen, TrainingScreen)
    assert training

    times = {}
    while_painting = []
    for name, shot in SHOTS.items():
        while_painting.append(_change_view(app, screen, shot))
        _play(app, lambda: screen.theatre.of_population)
        times[name] = _play_for(app, EACH_VIEW_S)
    assert training.alive
    if pictures:
        _save_lab_picture(app, screen, pictures / "lab.jpg")

    assert training.state.leader
    comparing = CompareScreen(app, screen, track, model, [training.state.leader], [])
    app.show(comparing)
    while_painting.append(_play(app, lambda: comparing.duel))
    times["compare"] = _play_for(app, COMPARING_S)
    if pictures:
        pygame.image.save(app.surface, pictures / "compare.jpg")
    app.close()
    return times | {"changing_view": np.concatenate(while_painting)}


def _summary(frames_ms: np.ndarray) -> dict[str, float]:
    wall_ms, processor_ms = frames_ms.T
    return {
        f"{prefix}{name}_ms": round(float(np.percentile(times_ms, percentile)), 1)
        for prefix, times_ms in (("", wall_ms), ("cpu_", processor_ms))
        for name, percentile in PERCENTILES.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with scratch_game():
        times = measure(options.pictures)
    figures = {name: _summary(frames_ms) for name, frames_ms in times.items()}
    if options.json:
        print(json.dumps(figures))
    else:
        for name, row in figures.items():
            print(f"{name:14} {row}")


if __name__ == "__main__":
    main()
