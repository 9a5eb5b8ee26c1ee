"""Remake the race and the figures in docs/pictures. `benchmarks.lab --pictures` remakes the lab's."""

import io

import pygame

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
CASES = {
    "quarry-apex": ("quarry", "muscle", 1),
    "dirt-bump": ("dirt", "muscle", 4),
    "dirt-camber": ("dirt", "muscle", 6),
    "speedway-slide": ("speedway", "sports", 2),
    "foothills-hairpin": ("foothills", "road", 5),
}
"""The article's cases, as `plot` draws them: track, car and corner."""


def _take_pictures() -> None:
    pygame.display.init()
    app, track, model = load_game(pygame.Window("Evolap", (1280, 720))), load_track("foothills"), load_car("road")
    app.start_race(RaceSetup(track, model, difficulty="medium"))
    racing, player = app.screen, ScriptedPlayer(track, model)
    assert isinstance(racing, RaceScreen)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
    while racing.race.time_s < RACE_MOMENT_S:
        for event in player.play(racing.race.cars[-1], racing.scene.view, racing.race.cars):
            pygame.event.post(event)
        app.update(FRAME_S)
    for _ in range(2):  # the labels learn where the HUD is from the frame before
        app.frame(FRAME_S)
    pygame.image.save(app.surface, FOLDER / "race.jpg")

    app.close()
    for name, (track_id, car, corner) in CASES.items():
        track, model = load_track(track_id), load_car(car)
        png = figure_png(track, model, find_driver("balanced", track, model), corner, "mph")
        figure = pygame.transform.smoothscale(pygame.image.load(io.BytesIO(png)), (1280, 720))
        pygame.image.save(figure, FOLDER / f"{name}.jpg")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with scratch_game():
        _take_pictures()
