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

SECONDS = 10
HAIRPIN, PICTURE_AT_M = 5, 280


def _play(app: App, until: Callable[[], object]) -> np.ndarray:
    """Milliseconds of wall time, and of this thread's processor time, for each frame."""
    clock, times = pygame.Clock(), []
    while not until():
        wall, own = time.perf_counter(), time.thread_time()
        app.frame(1 / FRAME_RATE)
        times.append((time.perf_counter() - wall, time.thread_time() - own))
        clock.tick(FRAME_RATE)
        assert len(times) < 300 * FRAME_RATE, app.notice or "the lab is stuck"
    return 1000 * np.array(times).reshape(-1, 2)


def _play_for(app: App, seconds: float) -> np.ndarray:
    end = time.perf_counter() + seconds
    return _play(app, lambda: time.perf_counter() > end)


def measure(pictures: Path | None) -> dict[str, np.ndarray]:
    pygame.display.init()
    app, track, model = load_game(pygame.Window("Evolap", (1280, 720))), load_track("foothills"), load_car("road")
    start_training(app, [Assignment(track, model, Settings())])
    screen, training, times, painting = app.screen, app.lab.training, {}, []
    assert isinstance(screen, TrainingScreen)
    assert training
    theatre = screen.theatre
    for name, shot in (("follow", FOLLOW), ("whole_lap", WHOLE_LAP), ("corner", HAIRPIN)):
        screen.shot = shot
        painting.append(_play(app, lambda: theatre.stage and theatre.stage.shot == screen.shot))
        _play(app, lambda: theatre.of_population)
        times[name] = _play_for(app, SECONDS)
    assert training.alive
    if pictures:
        screen.shot = FOLLOW
        _play(app, lambda: theatre.ready and 0 < theatre.pack.distance_m - PICTURE_AT_M < 5)
        pygame.image.save(app.surface, pictures / "lab.jpg")

    assert training.state.leader
    comparing = CompareScreen(app, screen, track, model, [training.state.leader], [])
    app.show(comparing)
    painting.append(_play(app, lambda: comparing.duel))
    times["compare"] = _play_for(app, 4)
    if pictures:
        pygame.image.save(app.surface, pictures / "compare.jpg")
    app.close()
    return times | {"changing_view": np.concatenate(painting)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with scratch_game():
        times = measure(options.pictures)
    figures = {
        name: {
            f"{clock}{part}_ms": round(float(np.percentile(values[:, column], share)), 1)
            for column, clock in enumerate(("", "cpu_"))
            for part, share in (("median", 50), ("p99", 99), ("worst", 100))
        }
        for name, values in times.items()
    }
    print(json.dumps(figures) if options.json else "\n".join(f"{name:14} {row}" for name, row in figures.items()))


if __name__ == "__main__":
    main()
