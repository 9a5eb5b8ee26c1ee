"""Frame times on the software renderer: 12 cars, particles, sound and the overlay, for a lap and a bit."""

import argparse
import gc
import json
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count, islice
from typing import TypeVar
from unittest import mock

import numpy as np
import pygame

from ai.library import suited_cars
from ai.search.method import Settings
from benchmarks.memory import peak_mb
from benchmarks.online import CODE, hosting
from benchmarks.relay import LOOPBACK, Line, relaying_apart
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.app import App
from game.input.seats import usual_devices
from game.online.addresses import Address
from game.online.client import Invitation
from game.race.field.grid import MAX_PLAYERS, Seat
from game.race.laps.calls import grip_left
from game.race.modes.endurance import EnduranceSetup
from game.race.plan import MAX_LAPS
from game.race.setup import RaceSetup
from game.screens.loading import load_game
from game.screens.modes.endurance import EnduranceScreen
from game.screens.online import lobby
from game.screens.race import RaceScreen
from game.storage.preferences import FIRST_CAR
from game.training.run import Assignment
from physics.course import Course
from physics.specs import load_car
from tracks.track import DEFAULT_TRACK, load_track, track_ids

RacingScreen = TypeVar("RacingScreen", bound=RaceScreen)

SMALL = (1280, 720)
LARGE = (1920, 1080)
HUGE = (3840, 2160)
PAST_THE_LINE_S = 3
LONGEST_LAP_S = 200
ONLINE_S = 40
ENDURANCE_LAPS = 15
ENDURANCE_LESSONS = 4
SHORT_RACE_LAPS = 3
COMPARED_FRAMES = 900
FRAMES_PER_MEMORY_READING = 60


@contextmanager
def _game(size: tuple[int, int]) -> Iterator[App]:
    gc.collect()  # the game before this one
    pygame.display.init()
    window = pygame.Window("Evolap", size)
    with closing(load_game(window)) as app:
        yield app
    window.destroy()


def _start_race(app: App, setup: RaceSetup, screen: type[RacingScreen], overlay: bool = True) -> RacingScreen:
    """With no key held, and any overlay on from the next frame."""
    app.load(lambda: screen(app, setup))
    app.frame(FRAME_S)
    racing = app.screen
    assert isinstance(racing, screen)
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))  # lets go of the last race's keys, and pauses
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))  # resumes
    for _ in range(2 * overlay):  # the second press shows the whole figure
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
    return racing


def _play(app: App, racing: RaceScreen) -> Iterator[float]:
    """Each frame's milliseconds until the results come up, with a scripted player at the keys."""
    race = racing.race
    player = ScriptedPlayer(race.course_of(racing.player))
    car = race.cars[racing.player.index]
    while app.screen is racing:
        player.grip = grip_left(race, racing.player)
        for event in player.play(car, racing.scene.view, race.cars):
            pygame.event.post(event)
        began = time.perf_counter()
        player.reset_when_stuck(race, racing.player)  # timed, since a player's reset is part of a frame
        app.frame(FRAME_S)
        yield 1000 * (time.perf_counter() - began)


def _is_past_the_line(racing: RaceScreen) -> bool:
    if not racing.player.laps:
        return False
    first_lap_s, _ = racing.player.laps[0]
    return racing.race.time_s > first_lap_s + PAST_THE_LINE_S


def frame_times(size: tuple[int, int], setup: RaceSetup, training: bool = False) -> np.ndarray:
    """Milliseconds for each frame. The first lap meets all of the ground for the first time, and ends in a save."""
    times_ms = []
    with _game(size) as app:
        if training:
            app.lab.start([Assignment(Course(setup.track, setup.model), Settings())])
        racing = _start_race(app, setup, RaceScreen)
        for frame_ms in _play(app, racing):
            times_ms.append(frame_ms)
            if _is_past_the_line(racing):
                break
            assert racing.race.time_s < LONGEST_LAP_S, "the scripted player is stuck"
        assert racing.shows_figure, "the overlay was not on"
        assert not app.lab.training or app.lab.training.state.history, "training never got a core"
    return np.array(times_ms)


def own_work_ms(size: tuple[int, int], setup: RaceSetup) -> float:
    """The median frame, less the time that it takes to scale the picture and hand it to the window."""
    presenting_ms = []
    with _game(size) as app:
        present = app.presenter.present

        def timed_present(hold: Callable[[], None]) -> None:
            began = time.perf_counter()
            present(hold)
            presenting_ms.append(1000 * (time.perf_counter() - began))

        racing = _start_race(app, setup, RaceScreen)
        with mock.patch.object(app.presenter, "present", timed_present):
            frames_ms = np.array(list(islice(_play(app, racing), COMPARED_FRAMES)))
    return float(np.median(frames_ms - presenting_ms))


def size_figures(setup: RaceSetup) -> dict[str, float]:
    """The two sizes take turns, as the machine's own speed drifts."""
    large_ms, huge_ms = np.mean([[own_work_ms(size, setup) for size in (LARGE, HUGE)] for _ in range(2)], axis=0)
    return {"own_1080_ms": large_ms, "own_2160_ms": huge_ms, "ratio": huge_ms / large_ms}


def endurance_figures(setup: RaceSetup) -> dict[str, float]:
    """Of an Endurance race, through its first few lessons, each of which is saved."""
    times_ms = []
    with _game(SMALL) as app:
        racing = _start_race(app, EnduranceSetup(setup.track, setup.model, ENDURANCE_LAPS), EnduranceScreen)
        for frame_ms in _play(app, racing):
            lessons = len(racing.race.learning.lessons)
            if lessons:
                times_ms.append(frame_ms)
            if lessons > ENDURANCE_LESSONS:
                break
    return {
        "median_720_ms": float(np.median(times_ms)),
        "p99_720_ms": float(np.percentile(times_ms, 99)),
        "worst_ms": max(times_ms),
    }


def split_figures(setup: RaceSetup) -> dict[str, float]:
    """Four panes and a mixed grid of twelve, for a lap. Pilots drive the players' cars; the keys are still read."""
    cars = tuple(map(load_car, suited_cars()[setup.track.id]))
    seats = tuple(Seat(cars[seat % len(cars)], usual_devices(seat, MAX_PLAYERS)) for seat in range(MAX_PLAYERS))
    figures = {}
    for name, overlay in (("", False), ("_overlay", True)):
        with _game(LARGE) as app:
            racing = _start_race(app, replace(setup, players=MAX_PLAYERS, seats=seats, cars=cars), RaceScreen, overlay)
            racing.race.pilots.pilots["driving"] = True
            times_ms = []
            while not _is_past_the_line(racing):
                began = time.perf_counter()
                app.frame(FRAME_S)
                times_ms.append(1000 * (time.perf_counter() - began))
        figures[f"median_1080{name}_ms"] = float(np.median(times_ms))
        figures[f"p99_1080{name}_ms"] = float(np.percentile(times_ms, 99))
    return figures


def _paced_times(app: App, racing: RaceScreen) -> np.ndarray:
    """At 60 frames a second by the clock, since an online race cannot be drawn any faster than it happens."""
    times_ms = []
    for frame_ms in _play(app, racing):
        times_ms.append(frame_ms)
        time.sleep(max(FRAME_S - frame_ms / 1000, 0))
        if racing.race.time_s > ONLINE_S:
            break
    assert racing.shows_figure, "the overlay was not on"
    return np.array(times_ms)


def online_figures(setup: RaceSetup) -> dict[str, float]:
    """A client of `serve` over a bad line, and then an offline race at the same pace."""
    line = Line(0.15, 0.03, 0.05)
    with hosting(line, "--track", setup.track.id, "--car", setup.model.id, relay=relaying_apart), _game(SMALL) as app:
        lobby.join(app, Invitation(Address(LOOPBACK, line.port), CODE))
        assert isinstance(app.screen, lobby.LobbyScreen)
        app.screen.choices.is_ready = True
        while not isinstance(racing := app.screen, RaceScreen):
            time.sleep(FRAME_S)
            app.frame(FRAME_S)
        for _ in range(2):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
        times_ms = {"online": _paced_times(app, racing)}
    with _game(SMALL) as app:
        times_ms["offline"] = _paced_times(app, _start_race(app, setup, RaceScreen))
    shares = {"median": 50, "p99": 99, "worst": 100}
    return {
        f"{name}_{kind}_ms": float(np.percentile(each, share))
        for kind, each in times_ms.items()
        for name, share in shares.items()
    }


def load_times(size: tuple[int, int]) -> list[float]:
    """Seconds from Start to the first frame, on each track, in the car that suits them all."""
    times_s = []
    with _game(size) as app:
        for track in map(load_track, track_ids()):
            began = time.perf_counter()
            app.start_race(RaceSetup(track, load_car(FIRST_CAR)))
            app.frame(FRAME_S)
            times_s.append(time.perf_counter() - began)
    return times_s


def frame_figures(setup: RaceSetup) -> dict[str, float]:
    load_s = max(load_times(SMALL))
    small_ms = frame_times(SMALL, setup)
    training_ms = frame_times(SMALL, setup, training=True)
    large_ms = frame_times(LARGE, setup)
    return {
        "median_720_ms": float(np.median(small_ms)),
        "p99_720_ms": float(np.percentile(small_ms, 99)),
        "p99_720_training_ms": float(np.percentile(training_ms, 99)),
        "median_1080_ms": float(np.median(large_ms)),
        "worst_ms": max(small_ms.max(), training_ms.max(), large_ms.max()),
        "race_load_s": load_s,
    }


def _race_after_race(app: App, setup: RaceSetup, long_race_s: float) -> Iterator[int]:
    """For each frame, the number of its race, from 1. The second race is the long one."""
    for number in count(1):
        is_long = number == 2
        laps = MAX_LAPS if is_long else SHORT_RACE_LAPS
        racing = _start_race(app, replace(setup, laps=laps, seed=number), RaceScreen)
        for _ in _play(app, racing):
            yield number
            if is_long and racing.race.time_s > long_race_s:
                break


def memory_figures(setup: RaceSetup, minutes: float) -> dict[str, float]:
    """Race at 1920 × 1080: a three-lap race, a long one for half of the time, and then three-lap races again."""
    import psutil

    process = psutil.Process()
    seconds = minutes * 60
    resident_mb = []
    races = 0
    with _game(LARGE) as app:
        frames = islice(_race_after_race(app, setup, seconds / 2), round(seconds / FRAME_S))
        for frame, race_number in enumerate(frames, start=1):
            races = race_number
            if frame % FRAMES_PER_MEMORY_READING == 0:
                resident_mb.append(process.memory_info().rss / 1e6)
    first, second, last = (float(third.max()) for third in np.array_split(resident_mb, 3))
    return {"races": races, "first_third_mb": first, "second_third_mb": second, "last_third_mb": last}


def _read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--track", default=DEFAULT_TRACK, choices=track_ids())
    about = "instead, watch memory over this many minutes of racing (30 if not given), drawn as fast as it goes"
    parser.add_argument("--memory", type=float, nargs="?", const=30.0, metavar="MINUTES", help=about)
    parser.add_argument("--endurance", action="store_true", help="instead, time frames while the rivals evolve")
    parser.add_argument("--split", action="store_true", help="instead, time frames with four players")
    parser.add_argument("--online", action="store_true", help="instead, time the frames of an online client")
    parser.add_argument("--storm", action="store_true", help="in rain at night, with pit stops")
    parser.add_argument("--huge", action="store_true", help="instead, compare a 3840 × 2160 window with 1920 × 1080")
    options = parser.parse_args()
    if options.memory is not None and not 0.1 <= options.memory <= 1000:
        parser.error("--memory takes 0.1 to 1000 minutes")
    return options


def main() -> None:
    options = _read_options()
    with scratch_game():
        setup = RaceSetup(load_track(options.track), load_car("road"))
        if options.storm:
            setup = replace(setup, weather="wet", light="night", stops=True, laps=8)
        if options.memory:
            figures = memory_figures(setup, options.memory)
        elif options.endurance:
            figures = endurance_figures(setup)
        elif options.online:
            figures = online_figures(setup)
        elif options.huge:
            figures = size_figures(setup)
        elif options.split:
            figures = split_figures(setup)
        else:
            figures = frame_figures(setup)
    figures["peak_mb"] = peak_mb()
    rounded = {name: round(float(value), 2) for name, value in figures.items()}
    if options.json:
        print(json.dumps(rounded))
    else:
        for name, value in rounded.items():
            print(f"{name:20} {value}")


if __name__ == "__main__":
    main()
