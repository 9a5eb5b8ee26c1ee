"""Remake the races, the news and the figures in docs/pictures. `benchmarks.lab --pictures` remakes the lab's."""

import io
import time
from contextlib import closing
from itertools import takewhile

import pygame

from assets.folders import ROOT
from benchmarks.career import Played, strong_player
from benchmarks.grand_prix import drive
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S
from game.career.cups import CUPS
from game.career.seasons import new_career, new_season
from game.drawing.figure import figure_png
from game.race.events import CallPit
from game.race.setup import RaceSetup
from game.screens.career.news import NewsScreen
from game.screens.career.route import Route
from game.screens.career.team import FIRST_MATE
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from game.storage.drivers import find_driver
from game.storage.identity import DEFAULT_IDENTITY
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

FOLDER = ROOT / "docs" / "pictures"
SIZE = (1280, 720)
RACE_MOMENT_S, FOLLOWED = 19.5, 6
RAIN_MOMENT_S = 12.0
SETTLING_FRAMES = 120
"""With the race held still, for the ground to be painted and the unevolved line to be driven."""
CASES = {
    "quarry-apex": ("quarry", "muscle", 1),
    "dirt-bump": ("dirt", "muscle", 4),
    "dirt-camber": ("dirt", "muscle", 6),
    "speedway-slide": ("speedway", "muscle", 2),
    "foothills-hairpin": ("foothills", "road", 5),
}
"""The article's cases, as `plot` draws them: track, car and corner."""


def _picture_race() -> None:
    pygame.display.init()
    with closing(load_game(pygame.Window("Evolap", SIZE))) as app:
        setup = RaceSetup(load_track("foothills"), load_car("road"), difficulty="champion", players=0, rivals=12)
        app.start_race(setup)
        racing = app.screen
        assert isinstance(racing, RaceScreen)
        racing.follow(racing.race.scores[FOLLOWED])
        for _ in range(2):  # the overlay's whole figure
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
        while racing.race.time_s < RACE_MOMENT_S:
            app.frame(FRAME_S)
        for _ in range(SETTLING_FRAMES):
            time.sleep(FRAME_S)
            app.frame(0.0)
        pygame.image.save(app.surface, FOLDER / "race.jpg")


def _picture_rain() -> None:
    """The scripted player's first corners."""
    with closing(load_game(pygame.Window("Evolap", SIZE))) as app:
        setup = RaceSetup(load_track("clover"), load_car("rally"), grid=7, weather="wet", light="night")
        app.start_race(setup.as_grand_prix())
        racing = app.screen
        assert isinstance(racing, RaceScreen)
        racing.race.request(CallPit(racing.player.index, "wet"))
        for _ in takewhile(lambda _: racing.race.time_s < RAIN_MOMENT_S, drive(app, racing)):
            app.frame(FRAME_S)
        pygame.image.save(app.surface, FOLDER / "rain.jpg")


def _picture_intro() -> None:
    with closing(load_game(pygame.Window("Evolap", SIZE))) as app:
        app.start_race(RaceSetup(load_track("grandprix"), load_car("sports"), grid=6, order="qualifying"))
        for _ in range(SETTLING_FRAMES):
            time.sleep(FRAME_S)
            app.frame(FRAME_S)
        pygame.image.save(app.surface, FOLDER / "intro.jpg")


def _picture_news() -> None:
    """After a scripted player's first round."""
    played = Played(new_career(DEFAULT_IDENTITY, FIRST_MATE, seed=0), strong_player)
    played.keep(new_season(played.career, CUPS[0]))
    played.round()
    with closing(load_game(pygame.Window("Evolap", SIZE))) as app:
        Route(app, played.file).show_news()
        assert isinstance(app.screen, NewsScreen)
        headlines = app.screen.headlines
        headlines.pick([story.topic for story in headlines.stories].index("Your line"))
        app.screen.warm_up(app.surface)  # paints the story's picture now
        app.frame(FRAME_S)
        pygame.image.save(app.surface, FOLDER / "news.jpg")


def _picture_case(name: str, track_id: str, car_id: str, corner: int) -> None:
    track = load_track(track_id)
    model = load_car(car_id)
    png = figure_png(Course(track, model), find_driver("balanced", Course(track, model)), corner, "mph")
    figure = pygame.image.load(io.BytesIO(png))
    pygame.image.save(pygame.transform.smoothscale(figure, SIZE), FOLDER / f"{name}.jpg")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with scratch_game():
        _picture_race()
        _picture_intro()
        _picture_rain()
        _picture_news()
        for name, case in CASES.items():
            _picture_case(name, *case)


if __name__ == "__main__":
    main()
