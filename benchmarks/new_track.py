"""From a newly drawn 1 km track to a race against bred rivals, by mouse, with the game running."""

import argparse
import json
import time

import pygame

from benchmarks.mouse import click, on_map
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S
from game.app import FRAME_RATE
from game.editor.breeding import best_lap_s
from game.screens.editor.breeding import BreedingScreen
from game.screens.editor.tracks import TracksScreen
from game.screens.loading import load_game
from game.screens.race import RaceScreen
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--car", choices=car_ids(), default=DEFAULT_CAR)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with scratch_game():
        pygame.display.init()
        app, clock = load_game(pygame.Window("Evolap", (1280, 720))), pygame.Clock()
        app.preferences.car, app.preferences.difficulty = options.car, "champion"
        app.show(TracksScreen(app))
        click(app, "Draw a track")
        for place in (*CLICKS, CLICKS[0]):
            on_map(app, place)
        began = time.perf_counter()
        click(app, "Save")
        click(app, "Breed rivals")
        breeding = app.screen
        assert isinstance(breeding, BreedingScreen)
        while not breeding.stable:
            assert not breeding.question.startswith("No rivals"), breeding.about
            app.frame(FRAME_S)
            clock.tick(FRAME_RATE)
        click(app, "Race them")
        racing, seconds, stable = app.screen, time.perf_counter() - began, breeding.stable
        assert isinstance(racing, RaceScreen)
        on_grid = {score.entrant.driver_id for score in racing.race.scores if not score.entrant.is_player}
        gains = sorted(
            1 - (d.mean_s or stable.baseline_s) / stable.baseline_s for d in stable.drivers if d.id in on_grid
        )
        app.close()
    figures = {
        "length_m": racing.race.track.length_m,
        "seconds_to_the_grid": seconds,
        "baseline_s": stable.baseline_s,
        "champion_s": best_lap_s(stable),
        "fastest_rival_gain_percent": 100 * gains[-1],
        "slowest_rival_gain_percent": 100 * gains[0],
    }
    rounded = {name: round(float(value), 2) for name, value in figures.items()}
    print(json.dumps(rounded) if options.json else "\n".join(f"{name:28} {value}" for name, value in rounded.items()))


if __name__ == "__main__":
    main()
