"""Seeded random keys, clicks, gamepad moves and resizes, starting from each screen."""

import os
import random

import pygame

from ai.search.method import Settings
from assets.files import InputError
from benchmarks.mouse import click
from game.career.cups import CUPS
from game.career.saved import CAREERS
from game.career.seasons import after_race, new_season
from game.career.weekend import CareerRound
from game.race.race import Race
from game.race.setup import RaceSetup
from game.screens.field.breeding import BreedingScreen
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.dialogs import NameScreen
from game.screens.kit.error import ErrorScreen
from game.screens.kit.screen import Screen
from game.screens.lab.actions import start_training
from game.screens.racing.podium import Ceremony, PodiumScreen
from game.screens.title import TitleScreen
from game.storage.open_save import OpenSave
from game.training.breeding import Breeding
from game.training.run import Assignment
from game.widgets.buttons import Action
from physics.course import Course
from tests.game.window import autopilot, choose, open_arena, post, press, run, wait_for
from tracks.track import load_track

STEPS = int(os.environ.get("EVOLAP_MONKEY_STEPS", "12"))
SEED = int(os.environ.get("EVOLAP_MONKEY_SEED", "4"))
KEYS = "up down left right up down left right return return escape o tab v r c p space f11 delete w".split()  # noqa: SIM905
SIZES = [(640, 360), (641, 777), (1100, 361)]
ROUTES = [
    *(["Race"], ["Race", "Start"], ["Split screen"], ["Watch", "Start"], ["Watch", "Replays"]),
    *(["Time trial"], ["Time trial", "Start"], ["Time trial", "Records"], ["Championship"]),
    *(["Championship", "Continue"], ["Options"], ["Options", "Controls"], ["Options", "Camera"], []),
    *(["Endurance"], ["Endurance", "Start"], ["Race", "Choose the field"], ["Options", "Each assist"]),
    *(["More modes"], ["Options", "Name and colours"]),
]
LAB_ROUTES = [
    *(("watch", route) for route in (["More", "Compare"], ["More"], ["Look inside"], [])),
    *(("setup", route) for route in (["Experiment"], ["Fitness"], ["Drivers", "All mine"])),
    *(("setup", route) for route in ([], ["Drivers"], ["Queue"], ["Settings"], ["Settings", "Share a folder"])),
]


def meddle(rng, window):
    at, roll = (rng.randrange(window.size[0]), rng.randrange(window.size[1])), rng.random()
    if roll < 0.5:
        key = pygame.key.key_code(rng.choice(KEYS)) if roll > 0.03 else rng.choice([0, 0x44F, 0x4000FFFF])
        for kind in (pygame.KEYDOWN, pygame.KEYUP)[: rng.choice([1, 2, 2])]:
            post(kind, key=key, mod=rng.choice([0, pygame.KMOD_LSHIFT]), unicode="")
    elif roll < 0.68:
        post(rng.choice([pygame.MOUSEBUTTONDOWN] * 3 + [pygame.MOUSEBUTTONUP]), pos=at, button=rng.choice([1, 1, 1, 3]))
    elif roll < 0.74:
        post(pygame.MOUSEMOTION, pos=at, rel=(0, 0), buttons=(0, 0, 0))
        post(pygame.MOUSEWHEEL, x=0, y=rng.choice([-1, 1]))
    elif roll < 0.84:
        kind = rng.choice([pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP])
        post(kind, instance_id=rng.randrange(3), button=rng.randrange(18))
    elif roll < 0.92:
        post(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=rng.randrange(6), value=rng.randint(-32768, 32767))
    elif roll < 0.96:
        post(rng.choice([pygame.CONTROLLERDEVICEREMOVED, pygame.WINDOWFOCUSLOST]), instance_id=rng.randrange(3))
    else:
        window.size = rng.choice(SIZES)


def refuse(*_):
    raise InputError("not in this test")


def screens_of(kind):
    return {each for child in kind.__subclasses__() for each in (child, *screens_of(child))}


def package_of(kind):
    return kind.__module__.removeprefix("game.screens.").rpartition(".")[0]


class Monkey:
    def __init__(self, game, window):
        self._game, self._window, self._rng, self._seen = game, window, random.Random(SEED), set()

    def shake(self):
        """Meddle with the screen that is up, coming back to it now and then and at the end."""
        game, start = self._game, self._game.screen
        for step in range(STEPS):
            if step % 4 == 0:
                game.show(start)
            self._seen.add(type(game.screen))
            meddle(self._rng, self._window)
            game.frame(self._rng.choice([0, 0.016, 3.0]))
        for pad in range(3):
            post(pygame.CONTROLLERDEVICEREMOVED, instance_id=pad)
        game.update(0)
        game.show(start)

    def missed(self, package):
        """The screens that it has not been at, nor at a subclass of. A new screen needs a route."""
        own = [kind for kind in screens_of(Screen) if kind.__module__.startswith("game.screens.")]
        unseen = [kind for kind in own if not any(issubclass(seen, kind) for seen in self._seen)]
        return sorted(kind.__name__ for kind in unseen if package_of(kind) == package)


def test_no_screen_of_the_game_breaks(game, window, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(game, "open_lab", lambda: None)
    monkeypatch.setattr("game.screens.career.route.latest_career", lambda _: None)
    monkeypatch.setattr("game.screens.title.TracksScreen", TitleScreen)
    monkeypatch.setattr("game.screens.title.ArenaSetupScreen", TitleScreen)
    monkey, warnings = Monkey(game, window), []
    monkeypatch.setattr(game, "notify", lambda text, warning=True: warning and warnings.append(text))
    choose(game, "Championship")
    press(game, "return")
    racing = game.screen
    autopilot(racing)
    run(game, 90, lambda: game.screen is not racing)
    monkey.shake()
    racing.watch_replay(game.screen)
    monkey.shake()
    game.show(racing)
    monkey.shake()
    press(game, "escape")
    monkey.shake()
    ceremony = Ceremony("Cup", 0, racing.race.championship.standings(), [None] * 3, 1, "")
    game.show(PodiumScreen(game, TitleScreen(game), ceremony, [Action("Main menu", game.show_menu)]))
    monkey.shake()
    game.show(ErrorScreen(game, "A long message. " * 30))
    monkey.shake()
    game.show(NameScreen(game, TitleScreen(game), "A name", lambda name: None))
    monkey.shake()
    game.show(BrowserScreen(game, TitleScreen(game), "Import", lambda path: None))
    monkey.shake()
    monkeypatch.setattr("game.jobs._QueueThread.drive", refuse)
    game.show(BreedingScreen(game, TitleScreen(game), Breeding(Course(racing.race.track, racing.race.models[0]))))
    monkey.shake()
    game.start_race(RaceSetup(racing.race.track, racing.race.models[0], rivals=1, players=3))
    monkey.shake()
    for route in ROUTES:
        game.show_menu()
        for label in route:
            choose(game, label)
        monkey.shake()
    assert (warnings, monkey.missed("")) == ([], [])


def test_no_screen_of_the_lab_breaks(game, window, road, tmp_path, monkeypatch):
    def use(label):
        game.frame(0)
        before = game.screen
        next(c for c in before.menu.items if c.label == label).run()
        wait_for(game, lambda: game.screen is not before)  # some open once their files are read

    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkey, track = Monkey(game, window), load_track("foothills")
    game.lab.options.cores = 1
    game.open_lab()
    setup = game.screen
    start_training(game, [Assignment(Course(track, road), Settings(population=8))])
    watching, training = game.screen, game.lab.training
    monkeypatch.setattr(game.lab, "start", lambda *_: None)  # no run may write to a folder that it stumbled on
    monkeypatch.setattr(game.lab, "start_experiment", lambda _: None)
    wait_for(game, lambda: len(training.state.history) > 1)
    press(game, "return")
    for start, route in LAB_ROUTES:
        game.show(watching if start == "watch" else setup)
        for label in route:
            use(label)
        monkey.shake()
    game.show(NameScreen(game, setup, "A name", lambda name: None))
    monkey.shake()
    assert monkey.missed("lab") == []


def test_no_screen_of_the_editor_breaks(game, window, circuits, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr("game.jobs._QueueThread.drive", refuse)
    monkey = Monkey(game, window)
    choose(game, "Tracks")
    tracks = game.screen
    click(game, "Edit")
    editor = game.screen
    for start, label in [(tracks, "Import a file"), *((editor, name) for name in ("Test drive", "Breed rivals"))]:
        game.show(start)
        click(game, label)
        monkey.shake()
    tracks.import_file(circuits / "wide.json")
    monkey.shake()
    for tool in editor.tools:
        editor.tool = tool
        game.show(editor)
        monkey.shake()
    game.show(tracks)
    monkey.shake()
    assert monkey.missed("editor") == []


def test_no_screen_of_the_career_breaks(game, window, small_cups, no_processes):
    def go(*labels):
        for label in labels:
            click(game, label)
        monkey.shake()

    monkey = Monkey(game, window)
    choose(game, "Career")
    new = game.screen
    monkey.shake()
    new.mate = "Darwin"
    click(game, "Begin the career")
    paddock, start = game.screen.paddock, game.screen.paddock.career
    for label in ("Trophies", "Team", "Careers"):
        paddock.show_cups()
        go(label)
    paddock.show_cups()
    go()
    season = new_season(start, CUPS[0])
    for route in (["Breed Darwin"], ["Practise"], ["Qualify"], ["Race"], []):
        paddock.keep(season)
        paddock.go_on()
        go(*route)
    race = Race(CareerRound(OpenSave(CAREERS, season), drives=False).plan())
    list(race.run())
    for show in (paddock.go_on, paddock.evolve):
        paddock.keep(after_race(season, race))
        show()
        go()
    assert monkey.missed("career") == []


def test_no_screen_of_the_arena_breaks(game, window, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr("game.screens.arena.fast_forward.FAST_FORWARD_S", 10)
    monkey, setup = Monkey(game, window), open_arena(game)
    monkey.shake()
    wait_for(game, lambda: setup.populations and not setup.fast_forward)
    click(game, "Play")
    playing = game.screen
    press(game, "o")
    run(game, 3.5)
    monkey.shake()
    press(game, "escape")
    monkey.shake()
    game.show(playing)
    playing.match.lives = 0
    run(game, 3, lambda: game.screen is not playing)
    monkey.shake()
    assert monkey.missed("arena") == []
