"""Random keys, clicks and gamepad buttons on every screen. The game must not fail, and must lead back to the title.

Each visit starts a new game in an empty data folder, follows a route through the menus, meddles, and goes back with
the keys, a gamepad or the mouse alone. A route and a seed repeat a visit, apart from the timing of the lab's runs.
"""

import argparse
import itertools
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random
from typing import cast
from unittest.mock import patch

import pygame

from assets.folders import CIRCUITS
from benchmarks.inputs import write_ghost
from benchmarks.mouse import click
from benchmarks.relay import only_loopback
from benchmarks.scratch import scratch_game
from game.app import App
from game.input.pads import BUTTONS
from game.screens.arena.play import ArenaScreen
from game.screens.editor.editor import EditorScreen
from game.screens.kit import browser
from game.screens.kit.error import ErrorScreen
from game.screens.kit.screen import MenuScreen, Screen
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from game.screens.title import TitleScreen
from game.widgets.control import Control
from physics.course import Course
from physics.specs import DEFAULT_CAR, load_car
from tracks.track import DEFAULT_TRACK, load_track

_PAGES = {
    "": ("?Race", "<error>", "Race", "Career", "Time trial", "Play together", "Lab", "Extras", "Options"),
    "Race": ("Track", "Car", "More options", "More options > Car set-up", "Start", "Format > Format > Cup"),
    "Race > More options > Choose the field": ("?Back", "Your drivers", "Advanced", "Advanced > Bots"),
    "Race > Start": (
        "<escape>",
        "<wait> > <escape> > Main menu",
        "<wait> > <escape> > Replay so far",
        "?Replay",
        "?Replay > Highlights",
    ),
    "Race > Format > Format": ("?Cup", "Start", "Start > ?Race round", "Start > The podium"),
    "Race > Format > Format > Format": ("?Start", "Start"),
    "Options": ("Assists", "Gamepad", "Controls", "Controls > <return>", "Name and colours", "Name > <return>"),
    "Time trial": ("Start", "Start > <escape> > Results", "Records", "Records > Export a ghost"),
    "Time trial > Friends": ("<ghost>", "Import a file"),
    "Play together": ("Split screen", "Split screen > <w> > <up> > Continue > Start", "Join a game > <return>"),
    "Play together > Host a game > <return>": (
        "?Start the race",
        "Best laps",
        "Start the race > <race>",
        "Start the race > <race> > <escape>",
        "<cut off>",
    ),
    "Extras": ("Watch", "Watch > New race > Start", "Tracks", "Arena"),
    "Extras > Track of the day": ("?History", "History"),
    "Extras > Arena": ("Play", "Play > <escape>", "Play > <lose> > ?Main menu"),
    "Career > Begin": ("?Trophies", "Trophies", "Team", "Team > Number and", "Careers", "Family tree", "Start"),
    "Career > Begin > Cups": ("?Back",),
    "Career > Begin > Start": ("Breed", "Practise", "Qualify", "Race"),
    "Career > Begin > Start > Manage only > <escape> > Skip": ("?Paddock news", "Paddock news"),
    "Lab": ("Drivers", "Drivers > More", "Drivers > My drivers", "Advanced"),
    "Lab > Grow a brain": ("?Back", "More", "Grow a new brain", "Test it", "Test it > Choose a track"),
    "Lab > Grow a brain > Test it > Draw a track": ("<circuit> > Test the brain",),
    "Lab > Advanced": ("Experiment", "Settings", "Settings > Share", "Fitness", "Queue", "Weather"),
    "Lab > Watch it learn > <return> > ?Race it": ("?More", "Look inside", "More", "More > Compare", "More > Name it"),
    "Lab > Watch it learn > <return> > Race it": ("?Start together",),
    "Extras > Tracks": ("Import a file", "<drop>", "Draw a track", "Surprise me > <escape>"),
    "Extras > Tracks > Edit": ("<1>", "<2>", "<3>", "<4>", "Test drive", "Breed rivals"),
}
ROUTES = [f"{start} > {end}".removeprefix(" > ") for start, ends in _PAGES.items() for end in ends]
"""From the title. A step is the start of a label to click, `?` and a label to stop at, or `<a key>` to press.

Until a label shows, races are left to finish and menus are answered with Enter. A new screen needs a route.
"""
KINDS_OF_PRESS = ("key", "click", "button")
WAYS_OUT = ("Main menu", "Leave", "Discard")
"""The labels that a player who wants the title would choose. Where there is none, the player goes back."""
_KEYS = [
    *(pygame.K_UP, pygame.K_DOWN, pygame.K_LEFT, pygame.K_RIGHT, pygame.K_RETURN) * 6,
    *(pygame.K_ESCAPE, pygame.K_TAB, pygame.K_SPACE, pygame.K_DELETE, pygame.K_BACKSPACE, pygame.K_F11, pygame.K_F12),
    *map(ord, "wasdovrcpjzy1234/-=я"),
]
_TEXTS = ("a", " ", "Darwin", "さ", "علي", "=1;", "../", "\0")
_WINDOW_SIZES = ((640, 360), (641, 777), (1100, 361))
_PATIENCE_S = 120
_MOST_TRIES = 300


class Monkey:
    def __init__(self, app: App, home: Path, rng: Random, window: pygame.Window) -> None:
        self.app = app
        self.log: list[str] = []
        self.pressed: set[tuple[type[Screen], str]] = set()
        """Each kind of screen, with each kind of press that was made on it at random."""
        self._home = home
        self._rng = rng
        self._window = window

    def follow(self, route: str) -> None:
        for step in route.split(" > "):
            self._note(step)
            if step == "<error>":
                self.app.show(ErrorScreen(self.app, "A long message. " * 30))
            elif step == "<drop>":
                _post(pygame.DROPFILE, file=str(CIRCUITS / "clover.json"))
            elif step == "<ghost>":
                ghost = write_ghost(
                    self._home / "friend.ghost", Course(load_track(DEFAULT_TRACK), load_car(DEFAULT_CAR))
                )
                _post(pygame.DROPFILE, file=str(ghost))
            elif step == "<lose>":  # the first enemies are too poor to end a round
                cast(ArenaScreen, self.app.screen).match.lives = 0
            elif step == "<circuit>":
                cast(EditorScreen, self.app.screen).bench.document.edit(points=load_track(DEFAULT_TRACK).layout.points)
            elif step == "<race>":
                self._wait_until(lambda: isinstance(self.app.screen, RaceScreen), "the host never sent a race")
            elif step == "<cut off>" and self.app.party:
                self.app.party.client.close()
            elif step == "<wait>":
                for _ in range(50):
                    self.app.update(0.1)
            elif step.startswith("<"):
                _tap_key(pygame.key.key_code(step[1:-1]))
            else:
                control = self._go_on_to(step.removeprefix("?"))
                if not step.startswith("?"):
                    click(self.app, control.label)
            self._settle()

    def meddle(self, steps: int, stay: bool) -> None:
        """With `stay`, every press is made on the screen that is up now, and they come in turn from each device."""
        start = self.app.screen
        for step in range(steps):
            if stay or self._rng.random() < 0.85:
                kind = KINDS_OF_PRESS[step % 3] if stay else self._rng.choices(KINDS_OF_PRESS, (3, 2, 1))[0]
                self.pressed.add((type(self.app.screen), kind))
                {"key": self._press_key, "click": self._click, "button": self._press_button}[kind]()
            if self._rng.random() < 0.3:
                self._disturb()
            self._settle(self._rng.choice([0, 0.016, 0.016, 3.0]))
            if stay and self.app.screen is not start:
                self.app.show(start)

    def go_to_title(self, device: str) -> None:
        """With one of `KINDS_OF_PRESS`: Esc, Enter and the arrows; the mouse; or a gamepad's B, Start, A and d-pad."""
        for number in range(3):  # let go of whatever is still held
            _post(pygame.CONTROLLERDEVICEREMOVED, instance_id=number)
            _post(pygame.MOUSEBUTTONUP, pos=(1, 1), button=number + 1)
        self._settle()
        for attempt in range(_MOST_TRIES):
            if isinstance(self.app.screen, TitleScreen):
                return
            way_out = next(filter(None, map(self._control, WAYS_OUT)), None)
            self._note(f"{device}: {way_out.label if way_out else 'back'}")
            if device == "click" and (button := way_out or self._control("Back")):
                click(self.app, button.label)
            elif device == "click":
                _post(pygame.MOUSEBUTTONDOWN, pos=(1, 1), button=pygame.BUTTON_RIGHT)
            elif way_out and isinstance(self.app.screen, MenuScreen):
                arrow = self._rng.choice(["down", "down", "right", "left"]) if attempt % 2 else "down"
                _work_menu(device, "return" if self.app.screen.menu.focused is way_out else arrow)
            elif device == "button":
                _tap_button(self._rng.choice(["b", "start"]))
            else:
                _tap_key(pygame.K_ESCAPE)
            self._settle()
        raise AssertionError(f"{type(self.app.screen).__name__} has no way back to the title by {device}")

    def _control(self, label: str) -> Control | None:
        """The one with this label, or else the first whose label starts so."""
        items = self.app.screen.menu.items if isinstance(self.app.screen, MenuScreen) else ()
        return min(
            (item for item in items if item.label.startswith(label)), key=lambda item: item.label != label, default=None
        )

    def _go_on_to(self, label: str) -> Control:
        give_up = time.monotonic() + _PATIENCE_S
        while not ((control := self._control(label)) and control.enabled):
            screen = self.app.screen
            assert time.monotonic() < give_up, f"{type(screen).__name__} never led to “{label}”"
            if control:
                time.sleep(0.02)
            elif isinstance(screen, MenuScreen):
                _tap_key(pygame.K_RETURN)
            else:
                _tap_key(pygame.K_v)  # watching a rival hands the car to an autopilot
                while self.app.screen is screen and time.monotonic() < give_up:
                    self.app.update(0.1)
            self._settle(0.1)
        return control

    def _wait_until(self, has_happened: Callable[[], bool], complaint: str) -> None:
        give_up = time.monotonic() + _PATIENCE_S
        while not has_happened():
            assert time.monotonic() < give_up, complaint
            time.sleep(0.002)
            self.app.update(0)

    def _press_key(self) -> None:
        key = self._rng.choice(_KEYS)
        mod = self._rng.choice([0, 0, 0, 0, pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL])
        for kind in (pygame.KEYDOWN, pygame.KEYUP)[: self._rng.choice([1, 2, 2, 2])]:
            self._send(kind, key=key, mod=mod, unicode="")

    def _click(self) -> None:
        button = self._rng.choice([1, 1, 1, 1, 2, 3])
        down, up = self._point(), self._point()
        self._send(pygame.MOUSEBUTTONDOWN, pos=down, button=button)
        self._send(pygame.MOUSEMOTION, pos=up, rel=(0, 0), buttons=(0, 0, 0))
        if self._rng.random() < 0.8:
            self._send(pygame.MOUSEBUTTONUP, pos=up, button=button)

    def _press_button(self) -> None:
        pad, button = self._rng.randrange(3), self._rng.choice([0, 0, *range(18)])
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP)[: self._rng.choice([1, 2, 2, 2])]:
            self._send(kind, instance_id=pad, button=button)

    def _disturb(self) -> None:
        rng = self._rng
        match rng.randrange(6):
            case 0:
                self._send(pygame.MOUSEWHEEL, x=0, y=rng.choice([-1, 1]))
            case 1:
                self._send(pygame.TEXTINPUT, text=rng.choice(_TEXTS))
            case 2 | 3:
                self._send(
                    pygame.CONTROLLERAXISMOTION, instance_id=0, axis=rng.randrange(6), value=rng.randint(-32768, 32767)
                )
            case 4:
                self._send(rng.choice([pygame.CONTROLLERDEVICEREMOVED, pygame.WINDOWFOCUSLOST]), instance_id=0)
            case 5:
                self._window.size = rng.choice(_WINDOW_SIZES)
                self._note(f"resize to {self._window.size}")

    def _point(self) -> tuple[int, int]:
        width, height = self._window.size
        return self._rng.randrange(width), self._rng.randrange(height)

    def _send(self, kind: int, **attributes: object) -> None:
        self._note(f"{pygame.event.event_name(kind)} {attributes}")
        _post(kind, **attributes)

    def _note(self, deed: str) -> None:
        self.log.append(f"{type(self.app.screen).__name__}: {deed}")

    def _settle(self, dt: float = 0.0) -> None:
        """Draw a frame once the jobs that it began have ended, so that their timing cannot change what follows."""
        self.app.update(dt)
        self._wait_until(lambda: not self.app.jobs.busy, "a job never ended")
        self.app.frame(0)
        errors = self._home / "errors.log"
        assert not errors.exists(), errors.read_text("utf-8")


def _post(kind: int, **attributes: object) -> None:
    pygame.event.post(pygame.Event(kind, attributes))


def _tap_key(key: int) -> None:
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        _post(kind, key=key, mod=0, unicode="")


def _tap_button(name: str) -> None:
    for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
        _post(kind, instance_id=0, button=BUTTONS.index(name))


def _work_menu(device: str, key: str) -> None:
    if device == "button":
        _tap_button("a" if key == "return" else f"d-pad {key}")
    else:
        _tap_key(pygame.key.key_code(key))


@contextmanager
def new_monkey(window: pygame.Window, route: str, seed: int) -> Iterator[Monkey]:
    """At the end of a route, in a new game of one-lap races. An error gets a note of the steps that led to it."""
    rng = Random(f"{route} {seed}")
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        stack.enter_context(patch.dict(os.environ, dict.fromkeys(("EVOLAP_HOME", "HOME", "USERPROFILE"), str(home))))
        stack.enter_context(patch("secrets.randbelow", Random(seed).randrange))  # the game's own seeds
        # The file browser stays in the scratch folder, as a run would write to any folder that was shared.
        stack.enter_context(patch.object(browser, "_ways_up", lambda _: []))
        stack.enter_context(patch("platformdirs.user_downloads_path", lambda: home))
        stack.enter_context(only_loopback())
        window.size = _WINDOW_SIZES[0]
        pygame.event.clear()
        app = stack.enter_context(closing(load_game(window)))
        app.preferences.car = "road"
        app.preferences.laps, app.preferences.rivals, app.preferences.split_rivals = 1, 2, 1
        app.lab.options.population, app.lab.options.cores = 16, 1
        monkey = Monkey(app, home, rng, window)
        try:
            app.frame(0)
            monkey.follow(route)
            yield monkey
        except Exception as error:
            steps = "\n".join(monkey.log[-25:])
            error.add_note(f"On the route “{route}” with seed {seed}. The last of {len(monkey.log)} steps:\n{steps}")
            raise


def _visits(routes: list[str], first_seed: int) -> Iterator[tuple[int, str]]:
    """Every route for each seed, shuffled so that a short run is spread over the game."""
    for seed in itertools.count(first_seed):
        for route in Random(seed).sample(routes, len(routes)):
            yield seed, route


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="the first; each route is visited once for each seed")
    parser.add_argument("--steps", type=int, default=150, help="of meddling in a visit (default: %(default)s)")
    parser.add_argument("--route", default="", help="only the routes that contain this")
    options = parser.parse_args()
    routes = [route for route in ROUTES if options.route in route]
    if not routes:
        parser.error(f"no route contains “{options.route}”")
    end = time.monotonic() + 60 * options.minutes
    visits = failures = 0
    with scratch_game(), patch.dict(os.environ, SDL_AUDIODRIVER="dummy"):
        pygame.display.init()
        window = pygame.Window("Monkey")
        for seed, route in _visits(routes, options.seed):
            visits += 1
            try:
                with new_monkey(window, route, seed) as monkey:
                    monkey.meddle(options.steps, stay=False)
                    monkey.go_to_title(KINDS_OF_PRESS[seed % 3])
            except Exception:
                failures += 1
                traceback.print_exc()
            if time.monotonic() > end:
                break
    print(f"{failures} of {visits} visits failed, with {options.steps} steps each and seeds {options.seed} to {seed}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
