"""Frame times in the lab at 720p while the workers train. It can also remake the lab's pictures."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pygame

from ai.search.method import Settings
from benchmarks.scratch import scratch_game
from game.app import App
from game.drawing.stage import FOLLOW, WHOLE_LAP
from game.pacing import USUAL_HZ
from game.screens.kit.training import start_training
from game.screens.lab.compare import CompareScreen
from game.screens.lab.inside.screen import InsideScreen
from game.screens.lab.timeline import LIVE
from game.screens.lab.watch import TrainingScreen
from game.screens.loading import load_game
from game.training.run import Assignment
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

EACH_VIEW_S = 10
COMPARING_S = 4
MOST_FRAMES = 300 * USUAL_HZ
"""In one wait, before the lab counts as stuck."""
HAIRPIN = 5
"""The number of that corner on Foothills."""
SHOTS = {"follow": FOLLOW, "whole_lap": WHOLE_LAP, "corner": HAIRPIN}
PICTURE_MOMENT_S, PICTURED_GENERATION = 38, 4
"""Of the first generation's lap; and the one that is looked inside."""
PERCENTILES = {"median": 50, "p99": 99, "worst": 100}


def _play(app: App, until: Callable[[], object]) -> np.ndarray:
    """Milliseconds of wall time, and of this thread's processor time, for each frame."""
    clock = pygame.Clock()
    times_s = []
    while not until():
        wall_s = time.perf_counter()
        processor_s = time.thread_time()
        app.frame(1 / USUAL_HZ)
        times_s.append((time.perf_counter() - wall_s, time.thread_time() - processor_s))
        clock.tick(USUAL_HZ)
        assert len(times_s) < MOST_FRAMES, app.notice or "the lab is stuck"
    return 1000 * np.array(times_s).reshape(-1, 2)


def _play_for(app: App, seconds: float) -> np.ndarray:
    end = time.perf_counter() + seconds
    return _play(app, lambda: time.perf_counter() > end)


def _change_view(app: App, screen: TrainingScreen, shot: int) -> np.ndarray:
    screen.shot = shot
    return _play(app, lambda: screen.theatre.stage and screen.theatre.stage.shot == shot)


def _measure_learning(app: App, pictures: Path | None) -> dict[str, np.ndarray]:
    """Each generation in turn, and then with the run flat out."""
    screen = _start(app, Settings(method="classic", from_random=True))
    theatre = screen.theatre
    first = _play(app, lambda: theatre.pack.time_s > PICTURE_MOMENT_S)
    if pictures:
        pygame.image.save(app.surface, pictures / "lab.jpg")
    times = {"learning": np.concatenate([first, _play(app, lambda: theatre.generation == PICTURED_GENERATION)])}
    screen.timeline.speed = 16
    _change_view(app, screen, FOLLOW)
    times["learning_follow_16x"] = _play_for(app, EACH_VIEW_S)
    screen.timeline.speed = LIVE
    times["learning_live"] = _play_for(app, EACH_VIEW_S)
    assert app.lab.training
    state = app.lab.training.state
    app.load(lambda: InsideScreen(app, screen, state, PICTURED_GENERATION, None))
    times["inside"] = _play_for(app, COMPARING_S)
    if pictures:
        pygame.image.save(app.surface, pictures / "inside.jpg")
    return times


def _start(app: App, settings: Settings) -> TrainingScreen:
    app.lab.dismiss()  # or the game would ask before it ended the last run
    start_training(app, [Assignment(Course(load_track("foothills"), load_car("road")), settings)])
    assert isinstance(app.screen, TrainingScreen)
    return app.screen


def measure(pictures: Path | None) -> dict[str, np.ndarray]:
    pygame.display.init()
    app = load_game(pygame.Window("Evolap", (1280, 720)))
    times = _measure_learning(app, pictures)
    screen = _start(app, Settings())
    training = app.lab.training
    assert training

    while_painting = []
    for name, shot in SHOTS.items():
        while_painting.append(_change_view(app, screen, shot))
        _play(app, lambda: screen.theatre.pack.show and screen.theatre.pack.show.population)
        times[name] = _play_for(app, EACH_VIEW_S)
    assert training.alive

    assert training.state.leader
    assignment = training.state.assignment
    comparing = CompareScreen(app, screen, assignment.course, [training.state.leader], [])
    app.show(comparing)
    while_painting.append(_play(app, lambda: comparing.comparison))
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
