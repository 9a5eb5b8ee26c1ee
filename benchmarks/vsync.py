"""How long a background job takes behind the title screen, with a stand-in for a 60 Hz vsync and without it.

The stand-in is SDL's own: its software renderer waits for vsync inside `SDL_RenderPresent`, as a GPU's driver does. So
the game's loop and its presenter for a GPU run unchanged. In the last row frames are shown by `Renderer.present`, which
holds the interpreter lock while it waits. That row checks that the stand-in can hold up a job.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

import pygame

from benchmarks.scratch import scratch_game
from game import sdl
from game.app import App
from game.cli.report import table
from game.presenting import RendererPresenter
from game.screens.loading import load_game
from tracks.generator import generate

WINDOW = (640, 360)
"""Small, since the software renderer copies with the processor what a GPU would copy for nothing."""
STAND_IN_HZ = 62.5
"""SDL cuts a 60 Hz refresh to 16 ms. The game is told so in every case, and so draws as many frames in each."""
SETTLING_S = 1.0
ROUNDS = 3
GENERATED_TRACKS, TRACK_M = 40, 3000


class Figures(NamedTuple):
    job_s: float
    frames_per_s: float
    presenting_share: float  # of the time


def _job() -> None:
    """Work for the interpreter, as most of the game's jobs are."""
    for seed in range(GENERATED_TRACKS):
        generate(seed, TRACK_M)


@contextmanager
def _game(vsync: bool) -> Iterator[App]:
    window = pygame.Window("Evolap", WINDOW)
    presenter = RendererPresenter(window, accelerated=False)
    sdl._library.SDL_RenderSetVSync(sdl._renderer_of(window), vsync)  # only after this call does that renderer wait
    presenter.vsync = vsync
    with patch("game.screens.loading.presenter_for", return_value=presenter), closing(load_game(window)) as app:
        yield app
    window.destroy()


def _time_job(app: App, present: Callable[[pygame.Window], None]) -> Figures:
    presenting_s = []

    def timed_present(window: pygame.Window) -> None:
        began = time.perf_counter()
        present(window)
        presenting_s.append(time.perf_counter() - began)

    with patch("game.sdl.present", timed_present), patch("game.sdl.refresh_hz", lambda _: STAND_IN_HZ):
        settled_at = time.perf_counter() + SETTLING_S
        while time.perf_counter() < settled_at:
            app.paced_frame()
        presenting_s.clear()
        began = time.perf_counter()
        job = app.jobs.run(_job)
        while not job.done:
            app.paced_frame()
        job_s = time.perf_counter() - began
    job.result()
    return Figures(job_s, len(presenting_s) / job_s, sum(presenting_s) / job_s)


def measure() -> dict[str, Figures]:
    """The medians of a few rounds. The cases take turns, as the machine's own speed drifts."""
    pygame.display.init()
    rounds = []
    for _ in range(ROUNDS):
        with _game(vsync=False) as app:
            figures = {"no vsync": _time_job(app, sdl.present)}
        with _game(vsync=True) as app:
            figures["vsync"] = _time_job(app, sdl.present)
            presenter: Any = app.presenter
            figures["vsync, lock held"] = _time_job(app, lambda _: presenter._renderer.present())  # noqa: B023
        rounds.append(figures)
    return {case: Figures(*map(median, zip(*(each[case] for each in rounds), strict=True))) for case in rounds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with scratch_game():
        cases = measure()
    if options.json:
        print(json.dumps({case: figures._asdict() for case, figures in cases.items()}))
    else:
        rows = [(case, *figures) for case, figures in cases.items()]
        print(table(("frames shown with", "job s", "frames a second", "share of time presenting"), rows))


if __name__ == "__main__":
    main()
