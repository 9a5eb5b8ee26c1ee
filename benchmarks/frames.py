"""Frame times on the software renderer: 12 cars, particles and the overlay, for a lap and a bit."""

import argparse
import json
import time

import numpy as np
import pygame

from ai.search import Settings
from benchmarks.memory import peak_mb
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.race.setup import RaceSetup
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from physics.specs import load_car
from tracks.track import load_track

PAST_THE_LINE_S = 3


def frame_times(size: tuple[int, int], training: bool) -> tuple[np.ndarray, float]:
    """Milliseconds for each frame, with a scripted player at the keys, and the seconds that the race took to load."""
    pygame.display.init()
    window = pygame.Window("Evolap", size)
    app, track, model = load_game(window), load_track("foothills"), load_car("road")
    if training:
        app.lab.start(track, model, Settings())
    began = time.perf_counter()
    app.start_race(RaceSetup(track, model))
    app.frame(FRAME_S)
    load_s, racing, player, times = time.perf_counter() - began, app.screen, ScriptedPlayer(track, model), []
    assert isinstance(racing, RaceScreen)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
    while not racing.player.laps or racing.race.time_s < racing.player.laps[0][0] + PAST_THE_LINE_S:
        for event in player.play(racing.race.cars[-1], racing.scene.view):
            pygame.event.post(event)
        began = time.perf_counter()
        app.frame(FRAME_S)
        times.append(1000 * (time.perf_counter() - began))
        assert racing.race.time_s < 200, "the scripted player is stuck"
    assert not app.lab.training or app.lab.training.progress.history
    app.close()
    window.destroy()
    return np.array(times), load_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with scratch_game():
        small, load_s = frame_times((1280, 720), training=False)
        busy, _ = frame_times((1280, 720), training=True)
        large, _ = frame_times((1920, 1080), training=False)
    figures = {
        "median_720_ms": np.median(small),
        "p99_720_ms": np.percentile(small, 99),
        "p99_720_training_ms": np.percentile(busy, 99),
        "median_1080_ms": np.median(large),
        "worst_ms": max(small.max(), busy.max(), large.max()),
        "race_load_s": load_s,
        "peak_mb": peak_mb(),
    }
    rounded = {name: round(float(value), 2) for name, value in figures.items()}
    print(json.dumps(rounded) if options.json else "\n".join(f"{name:20} {value}" for name, value in rounded.items()))


if __name__ == "__main__":
    main()
