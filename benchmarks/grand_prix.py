"""The scripted player drives a Grand Prix in changing weather, through the game's own window and real key events.

It calls a stop when a banner suggests one, and moves over to the side that the next banner names.
"""

import argparse
from collections.abc import Iterator
from contextlib import closing

import pygame

from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.app import App
from game.race.laps.calls import grip_left
from game.race.setup import RaceSetup
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from game.storage.preferences import FIRST_CAR, FIRST_TRACK
from physics.specs import load_car
from tracks.track import load_track

PIT_ENTRY_MS = 26.0
WET_CAUTION = 0.85
"""It allows this share of its grip on a wet road, for the puddles."""


def drive(app: App, racing: RaceScreen) -> Iterator[None]:
    """Press keys for each frame until the player has finished. The caller runs the frames."""
    race, score = racing.race, racing.player
    player = ScriptedPlayer(race.course_of(score), race.dust)
    car = race.cars[score.index]
    while score.time_s is None and app.screen is racing:
        banner = racing.message(0)
        words = banner.detail if banner else ""
        if words.startswith("Press T"):
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(kind, key=pygame.K_t))
        player.side = words.startswith("Keep left") - words.startswith("Keep right")
        player.most_ms = PIT_ENTRY_MS if player.side else float("inf")
        player.grip = grip_left(race, score) * (WET_CAUTION if car.water else 1.0)
        for event in player.play(car, racing.scene.view, race.cars):
            pygame.event.post(event)
        if not car.lap.pitting:
            player.reset_when_stuck(race, score)
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", default=FIRST_TRACK)
    parser.add_argument("--car", default=FIRST_CAR)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with scratch_game():
        pygame.display.init()
        with closing(load_game(pygame.Window("Evolap", (1280, 720)))) as app:
            setup = RaceSetup(load_track(options.track), load_car(options.car), seed=options.seed, weather="changing")
            app.start_race(setup.as_grand_prix())
            racing = app.screen
            assert isinstance(racing, RaceScreen)
            for _ in drive(app, racing):
                app.update(FRAME_S)
    race, score = racing.race, racing.player
    place = race.standings().index(score) + 1
    print(f"{race.laps} laps in {score.time_s:.1f} s, in place {place}, on {score.stints}, with {score.resets} resets")


if __name__ == "__main__":
    main()
