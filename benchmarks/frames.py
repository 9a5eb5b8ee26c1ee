"""Frame times on the software renderer: 12 cars, particles, sound and the overlay, for a lap and a bit."""

import argparse
import gc
import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pygame

from ai.search import Settings
from benchmarks.memory import peak_mb
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.app import App
from game.race.race import MAX_LAPS
from game.race.setup import RaceSetup
from game.screens.endurance import SAVE_EVERY_LESSONS, EnduranceScreen
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from game.training.run import Assignment
from physics.specs import load_car
from tracks.track import DEFAULT_TRACK, load_track, track_ids

PAST_THE_LINE_S = 3
SMALL, LARGE = (1280, 720), (1920, 1080)


@contextmanager
def _game(size: tuple[int, int]) -> Iterator[App]:
    gc.collect()  # the game before this one
    pygame.display.init()
    window = pygame.Window("Evolap", size)
    with closing(load_game(window)) as app:
        yield app
    window.destroy()


def _race(app: App, setup: RaceSetup, screen: type[RaceScreen] = RaceScreen) -> Iterator[tuple[RaceScreen, float]]:
    """Each frame's milliseconds until the results come up, with a scripted player at the keys and the overlay on."""
    app.load(lambda: screen(app, setup))
    app.frame(FRAME_S)
    racing, player = app.screen, ScriptedPlayer(setup.track, setup.model)
    assert isinstance(racing, RaceScreen)
    car = racing.race.cars[racing.player.index]
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))  # lets go of the last race's keys, and pauses
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
    while app.screen is racing:
        for event in player.play(car, racing.scene.view, racing.race.cars):
            pygame.event.post(event)
        if player.wants_reset(car, racing.race.time_s, racing.player.held_until_s):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_r))
        began = time.perf_counter()
        app.frame(FRAME_S)
        yield racing, 1000 * (time.perf_counter() - began)


def frame_times(size: tuple[int, int], setup: RaceSetup, training: bool = False) -> np.ndarray:
    """Milliseconds for each frame. The first lap meets all of the ground for the first time, and ends in a save."""
    times = []
    with _game(size) as app:
        if training:
            app.lab.start([Assignment(setup.track, setup.model, Settings())])
        for racing, frame_ms in _race(app, setup):
            times.append(frame_ms)
            if racing.player.laps and racing.race.time_s > racing.player.laps[0][0] + PAST_THE_LINE_S:
                break
            assert racing.race.time_s < 200, "the scripted player is stuck"
        assert racing.shown
        assert not app.lab.training or app.lab.training.state.history, "training never got a core"
    return np.array(times)


def endurance_figures(setup: RaceSetup) -> dict[str, float]:
    """Of an Endurance race, from its first lesson through a save."""
    times = []
    with _game(SMALL) as app:
        for racing, frame_ms in _race(app, replace(setup, laps=15), EnduranceScreen):
            assert isinstance(racing, EnduranceScreen)
            if lessons := len(racing.race.learning.lessons):
                times.append(frame_ms)
            if lessons > SAVE_EVERY_LESSONS + 1:
                break
    return {
        "median_720_ms": float(np.median(times)),
        "p99_720_ms": float(np.percentile(times, 99)),
        "worst_ms": max(times),
    }


def load_times(size: tuple[int, int], setup: RaceSetup) -> list[float]:
    """Seconds from Start to the first frame, on each track. All but the default are raced on for the first time."""
    times = []
    with _game(size) as app:
        for track in map(load_track, track_ids()):
            began = time.perf_counter()
            app.start_race(RaceSetup(track, setup.model))
            app.frame(FRAME_S)
            times.append(time.perf_counter() - began)
    return times


def frame_figures(setup: RaceSetup) -> dict[str, float]:
    load_s = max(load_times(SMALL, setup))
    small, busy, large = frame_times(SMALL, setup), frame_times(SMALL, setup, True), frame_times(LARGE, setup)
    return {
        "median_720_ms": float(np.median(small)),
        "p99_720_ms": float(np.percentile(small, 99)),
        "p99_720_training_ms": float(np.percentile(busy, 99)),
        "median_1080_ms": float(np.median(large)),
        "worst_ms": max(small.max(), busy.max(), large.max()),
        "race_load_s": load_s,
    }


def memory_figures(setup: RaceSetup, minutes: float) -> dict[str, float]:
    """Race at 1920 × 1080: a three-lap race, a long one for half of the time, and then three-lap races again."""
    import psutil

    process, frames, resident = psutil.Process(), round(minutes * 60 / FRAME_S), list[float]()
    with _game(LARGE) as app:
        done, races = 0, 0
        while done < frames:
            races += 1
            for racing, _ in _race(app, RaceSetup(setup.track, setup.model, MAX_LAPS if races == 2 else 3, seed=races)):
                done += 1
                if done % 60 == 0:
                    resident.append(process.memory_info().rss / 1e6)
                if done == frames or (races == 2 and racing.race.time_s > minutes * 30):
                    break
    early, middle, late = (float(part.max()) for part in np.array_split(resident, 3))
    return {"races": races, "first_third_mb": early, "second_third_mb": middle, "last_third_mb": late}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--track", default=DEFAULT_TRACK, choices=track_ids())
    about = "instead, watch memory over this many minutes of racing (30 if not given), drawn as fast as it goes"
    parser.add_argument("--memory", type=float, nargs="?", const=30.0, metavar="MINUTES", help=about)
    parser.add_argument("--endurance", action="store_true", help="instead, time frames while the rivals evolve")
    options = parser.parse_args()
    if options.memory is not None and not 0.1 <= options.memory <= 1000:
        parser.error("--memory takes 0.1 to 1000 minutes")
    with scratch_game():
        setup = RaceSetup(load_track(options.track), load_car("road"))
        timed = endurance_figures if options.endurance else frame_figures
        figures = memory_figures(setup, options.memory) if options.memory else timed(setup)
    rounded = {name: round(float(value), 2) for name, value in (figures | {"peak_mb": peak_mb()}).items()}
    print(json.dumps(rounded) if options.json else "\n".join(f"{name:20} {value}" for name, value in rounded.items()))


if __name__ == "__main__":
    main()
