"""The longest time that the window goes unanswered, on a tour of every screen with a 28 km track selected."""

import argparse
import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pygame

from assets.files import to_json, write_file
from assets.folders import data_folder
from benchmarks.inputs import never_driven
from benchmarks.scratch import scratch_game
from benchmarks.tour import Tour
from game.cli.report import table
from game.screens.loading import load_game
from tracks.generator import generate
from tracks.importing.reading import read_circuit
from tracks.layout import Layout
from tracks.library import save_track
from tracks.track import load_track

LENGTH_M = 28_000
LINGER_S = 0.3
"""On each screen, after each press."""


class Stopwatch:
    """Of the gaps between one look at the window's events and the next."""

    def __init__(self) -> None:
        self.tour: Tour | None = None
        self.longest_s: dict[str, float] = {}
        """By what the player did last."""
        self._get_events = pygame.event.get
        self._looked_at = time.perf_counter()

    def get_events(self, *arguments: Any) -> list[pygame.Event]:
        now = time.perf_counter()
        step = (self.tour.step if self.tour else "") or "Launching"
        self.longest_s[step] = max(self.longest_s.get(step, 0.0), now - self._looked_at)
        self._looked_at = now
        return self._get_events(*arguments)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self._looked_at += time.perf_counter() - began


def measure(layout: Layout, legs: list[str]) -> tuple[dict[str, float], Tour]:
    path = save_track("long", never_driven(layout))
    write_file(data_folder() / "settings.json", to_json({"track": "long"}))
    pygame.display.init()
    window = pygame.Window("Evolap", (1280, 720))
    stopwatch = Stopwatch()
    with patch("pygame.event.get", stopwatch.get_events), closing(load_game(window)) as app:
        stopwatch.get_events()  # the launch ends here
        tour = stopwatch.tour = Tour(app, LINGER_S, path)
        tour.skipping = stopwatch.stopped
        for leg in legs or tour.legs:
            tour.walk(leg)
    return stopwatch.longest_s, tour


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", type=Path, metavar="FILE", help="in place of the one that is made here")
    parser.add_argument("--legs", nargs="+", default=[], help="only these parts of the tour, such as race or lab")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with scratch_game():
        longest_s, tour = measure(
            read_circuit(options.track).layout if options.track else generate(1, LENGTH_M), options.legs
        )
        length_m = load_track("long").length_m
    if not options.legs and tour.unseen():
        raise SystemExit(f"The tour misses {', '.join(tour.unseen())}.")
    worst = sorted(((step, 1000 * seconds) for step, seconds in longest_s.items()), key=lambda row: -row[1])
    if options.json:
        print(json.dumps({"length_m": length_m, "screens": len(tour.seen), "longest_ms": worst[0][1]}))
    else:
        print(f"{len(tour.seen)} screens, on a track of {length_m:,.0f} m")
        print(table(("after", "unanswered ms"), worst[:12]))


if __name__ == "__main__":
    main()
