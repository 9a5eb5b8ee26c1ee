"""From a newly drawn 1 km track to a race against bred rivals, by mouse, with the game running."""

import argparse
import json
import time
from contextlib import closing

import pygame

from ai.library import Stable
from benchmarks.mouse import click, on_map
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S
from game.app import App
from game.pacing import USUAL_HZ
from game.screens.editor.tracks import TracksScreen
from game.screens.field.breeding import BreedingScreen
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from game.training.breeding import best_lap_s
from physics.specs import DEFAULT_CAR, car_ids

CLICKS = (
    -40 - 105j,
    90 - 105j,
    165 - 70j,
    155 + 25j,
    70 + 20j,
    40 + 95j,
    -80 + 105j,
    -90 + 30j,
    -165 - 10j,
    -155 - 88j,
)
"""Places on the ground, in metres."""


def draw_track(app: App) -> None:
    app.show(TracksScreen(app))
    click(app, "Draw a track")
    for place in (*CLICKS, CLICKS[0]):
        on_map(app, place)


def breed_rivals(app: App) -> Stable:
    click(app, "Breed rivals")
    breeding = app.screen
    assert isinstance(breeding, BreedingScreen)
    clock = pygame.Clock()
    while not breeding.stable:
        assert not breeding.job.error, breeding.job.error
        app.frame(FRAME_S)
        clock.tick(USUAL_HZ)
    return breeding.stable


def measure(app: App) -> dict[str, float]:
    draw_track(app)
    began = time.perf_counter()
    click(app, "Save")
    stable = breed_rivals(app)
    click(app, "Race them")
    seconds = time.perf_counter() - began
    assert isinstance(app.screen, RaceScreen)
    race = app.screen.race
    on_grid = {score.entrant.driver_id for score in race.scores if not score.entrant.is_player}
    laps_s = [driver.mean_s or stable.baseline_s for driver in stable.drivers if driver.id in on_grid]
    return {
        "length_m": race.track.length_m,
        "seconds_to_the_grid": seconds,
        "baseline_s": stable.baseline_s,
        "champion_s": best_lap_s(stable),
        "fastest_rival_gain_percent": 100 * (1 - min(laps_s) / stable.baseline_s),
        "slowest_rival_gain_percent": 100 * (1 - max(laps_s) / stable.baseline_s),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--car", choices=car_ids(), default=DEFAULT_CAR)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with scratch_game():
        pygame.display.init()
        with closing(load_game(pygame.Window("Evolap", (1280, 720)))) as app:
            app.preferences.car = options.car
            app.preferences.difficulty = "champion"
            figures = measure(app)
    rounded = {name: round(float(value), 2) for name, value in figures.items()}
    print(json.dumps(rounded) if options.json else "\n".join(f"{name:28} {value}" for name, value in rounded.items()))


if __name__ == "__main__":
    main()
