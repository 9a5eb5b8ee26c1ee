"""Remake the races, the news and the figures in docs/pictures. `benchmarks.lab --pictures` remakes the lab's."""

import time
from contextlib import ExitStack, closing
from itertools import takewhile

import pygame

from ai.bots.trial import line_of
from ai.brains.growing import GrowthSettings
from ai.runs.article import DIRT, Case
from assets.files import write_file
from assets.folders import ROOT
from benchmarks.career import Played, strong_player
from benchmarks.grand_prix import drive
from benchmarks.relay import only_loopback
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S
from game.career.cups import CUPS
from game.career.seasons import new_career, new_season
from game.cli.online import connected
from game.drawing.figure import caption_of
from game.drawing.readouts import title_of
from game.online.messages import Entry
from game.printing.lines import line_figure, plot_figure, with_trials
from game.race.events import CallPit
from game.race.setup import RaceSetup
from game.screens.career.news import NewsScreen
from game.screens.career.route import CareerRoute
from game.screens.career.team import FIRST_MATE
from game.screens.lab.brain.growing import GrowthScreen
from game.screens.loading import load_game
from game.screens.online.entering import host
from game.screens.race import RaceScreen
from game.storage.drivers import find_driver
from game.storage.identity import DEFAULT_IDENTITY, Identity
from game.training.growth import GrowthPlan
from physics.specs import load_car
from tracks.track import load_track

FOLDER = ROOT / "docs" / "pictures"
SIZE = (1280, 720)
RACE_MOMENT_S, FOLLOWED = 19.5, 6
RAIN_MOMENT_S = 12.0
SETTLING_FRAMES = 120
"""With the race held still, for the ground to be painted and the unevolved line to be driven."""
SLIDE_CORNER = 2
DIRT_STRETCHES_M = {"dirt-bump": ("the bump and the pit", 305, 405), "dirt-climb": ("the last climb", 620, 745)}
"""Two places that are no corner: a name, and the metres from the start line."""
BRAIN_GENERATIONS, BRAIN_SHOWN, BRAIN_FRAMES = 150, 22, 330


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
        CareerRoute(app, played.file).show_news()
        assert isinstance(app.screen, NewsScreen)
        headlines = app.screen.headlines
        headlines.pick([story.topic for story in headlines.stories].index("Your line"))
        app.screen.warm_up(app.surface)  # paints the story's picture now
        app.frame(FRAME_S)
        pygame.image.save(app.surface, FOLDER / "news.jpg")


def _picture_brain() -> None:
    """Soon after it has learned to lap."""
    with closing(load_game(pygame.Window("Evolap", SIZE))) as app:
        model = load_car("rally")
        app.lab.grow(GrowthPlan.new(model, [], GrowthSettings()))
        session = app.lab.growing
        assert session
        while session.generation < BRAIN_GENERATIONS:
            time.sleep(FRAME_S)
        screen = GrowthScreen(app, app.screen, session, load_track("foothills"), from_start=True)
        app.load(lambda: screen)
        while screen.generations.generation < BRAIN_SHOWN:
            app.update(0.1)
        for _ in range(BRAIN_FRAMES):
            time.sleep(FRAME_S)
            app.frame(FRAME_S)
        pygame.image.save(app.surface, FOLDER / "brain.jpg")


def _picture_lobby() -> None:
    """With two scripted friends, on loopback."""
    with only_loopback(), closing(load_game(pygame.Window("Evolap", SIZE))) as app, ExitStack() as friends:
        app.preferences.identity = Identity(name="Player 1")
        host(app)
        assert app.party
        app.party.addresses = [app.party.client.invitation.address]
        for number, car in ((2, "muscle"), (3, "rally")):
            friend = friends.enter_context(connected(*app.party.client.invitation))
            friend.send(Entry(Identity(name=f"Player {number}"), car=car))
        for _ in range(2 * SETTLING_FRAMES):
            time.sleep(FRAME_S)
            app.frame(FRAME_S)
        pygame.image.save(app.surface, FOLDER / "lobby.jpg")


def _print_findings() -> None:
    """Those of the shipped champions. The `article` command writes the others."""
    course = Case("speedway", "muscle").course
    driver = find_driver("balanced", course)
    slide = plot_figure(course, [driver], [line_of(course, driver)], SLIDE_CORNER, "mph", "svg")
    write_file(FOLDER / "speedway-slide.svg", slide)
    course = DIRT.course
    driver = find_driver("balanced", course)
    subject = with_trials(course, driver, title_of(driver), line_of(course, driver))
    for name, (place, start_m, end_m) in DIRT_STRETCHES_M.items():
        heading = f"{course.track.name}, {place}", caption_of(course, [driver], [subject.line])
        write_file(FOLDER / f"{name}.svg", line_figure(course, subject, (start_m, end_m), heading, "mph", "svg"))


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with scratch_game():
        _picture_race()
        _picture_intro()
        _picture_rain()
        _picture_news()
        _picture_brain()
        _picture_lobby()
        _print_findings()


if __name__ == "__main__":
    main()
