"""Remake the pictures in docs/pictures from the running game."""

import io
import time

import pygame

from ai.search import Settings
from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S, ScriptedPlayer
from game.drawing.figure import figure_png
from game.race.setup import RaceSetup
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from game.storage.drivers import find_driver
from physics.specs import load_car
from tracks.track import load_track

FOLDER = ROOT / "docs" / "pictures"
RACE_MOMENT_S = 21.0
GENERATIONS = 30


def _take_pictures() -> None:
    pygame.display.init()
    app, track, model = load_game(pygame.Window("Evolap", (1280, 720))), load_track("foothills"), load_car("road")
    app.start_race(RaceSetup(track, model, difficulty="medium"))
    racing, player = app.screen, ScriptedPlayer(track, model)
    assert isinstance(racing, RaceScreen)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
    while racing.race.time_s < RACE_MOMENT_S:
        for event in player.play(racing.race.cars[-1], racing.scene.view):
            pygame.event.post(event)
        app.update(FRAME_S)
    for _ in range(2):  # the labels learn where the HUD is from the frame before
        app.frame(FRAME_S)
    pygame.image.save(app.surface, FOLDER / "race.jpg")

    app.lab.start(track, model, Settings())
    while app.lab.training and app.lab.training.alive and len(app.lab.training.progress.history) < GENERATIONS:
        time.sleep(0.1)
    app.frame(9.0)
    pygame.image.save(app.surface, FOLDER / "training.png")
    app.close()

    track, model = load_track("quarry"), load_car("muscle")
    figure = pygame.image.load(io.BytesIO(figure_png(track, model, find_driver("balanced", track, model), 1, "mph")))
    pygame.image.save(pygame.transform.smoothscale(figure, (1280, 720)), FOLDER / "corner.jpg")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with scratch_game():
        _take_pictures()
