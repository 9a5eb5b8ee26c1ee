"""The game loop, and what outlives any one screen."""

import gc
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pygame

from assets.files import InputError
from game.audio import Audio
from game.crash import log_error
from game.display import Display
from game.input.bindings import PAD, command, label
from game.input.keyboard import HeldKeys
from game.input.pads import PAD_PRESS, PadAsKeys
from game.race.setup import RaceSetup
from game.screens.backdrop import Backdrop
from game.screens.error import ErrorScreen
from game.screens.lab.lab import Lab
from game.screens.race import RaceScreen
from game.screens.screen import Screen
from game.screens.title import TitleScreen
from game.storage.preferences import PreferenceFile
from game.storage.saves import Saver
from game.widgets.canvas import TITLE, Canvas
from game.widgets.menu import MENU_CUE
from game.widgets.notices import Notices
from game.widgets.palette import NIGHT
from physics.specs import CarModel
from tracks.track import Track

FRAME_RATE = 60
SETTINGS_EVERY_S = 2.0


class App:
    def __init__(self, window: pygame.Window, settings: PreferenceFile, backdrop: Backdrop, audio: Audio) -> None:
        self.audio = audio
        self._display, self._settings = Display(window, settings.values), settings
        self.preferences, self.backdrop, self.keys = settings.values, backdrop, HeldKeys()
        self.saver, self._notices, self._pad_keys = Saver(), Notices(), PadAsKeys(self.keys.pads)
        self.using_pad = False
        """Whether the last press was on a gamepad, so that hints should name its buttons."""
        self.lab = Lab(self)
        self.screen: Screen = TitleScreen(self)
        self.running = True
        self._unsaved_s = 0.0
        self.notify(settings.problem)

    @property
    def surface(self) -> pygame.Surface:
        return self._display.window.get_surface()

    @property
    def notice(self) -> str:
        return self._notices.text

    def notify(self, text: str, warning: bool = True) -> None:
        """Show a message over whatever screen is up. Safe from any thread."""
        self._notices.add(text, warning)

    def save(self, job: Callable[[], object]) -> None:
        """Run a save off the frame's path, after those before it. An `InputError` that it raises becomes a notice."""
        self.saver.submit(job)

    def on_pad(self, seat: int) -> bool:
        return self.using_pad and seat < len(self.keys.pads)

    def key_for(self, action: str, seat: int = 0) -> str:
        """What a seat presses for an action, on the device that it seems to be using."""
        names = self.preferences.bindings[action]
        return label((self.on_pad(seat) and names[PAD]) or names[seat] or names[1 - seat] or names[PAD] or "–")

    def run(self) -> None:
        clock, before = pygame.Clock(), time.perf_counter()
        while self.running:
            now = time.perf_counter()  # the clock's own count is in whole milliseconds, which would judder
            try:
                self.frame(now - before)
            except Exception as error:
                if isinstance(self.screen, ErrorScreen):
                    raise
                self.screen = ErrorScreen(self, log_error(error))
            before = now
            clock.tick(FRAME_RATE)

    def frame(self, dt: float) -> None:
        self.update(dt)
        with self._reporting():
            self.screen.draw(self.surface)
        canvas = Canvas(self.surface)
        with self._reporting():
            self.lab.draw_status(canvas)
        if self.notice:
            self._notices.draw(canvas, top=52 if self.lab.training else 12)
        self._display.window.flip()

    def update(self, dt: float) -> None:
        """A frame without its picture."""
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.quit()
            for each in (self._display.adapt(event), *self.keys.handle(event)):
                self._handle(each)
        for event in self._pad_keys.repeats(dt):
            if not self.screen.raw_input:
                self._deliver(event)
        with self._reporting():
            self.screen.update(dt)
        with self._reporting():
            self.saver.check()
        self._display.update(self.screen.pointer)
        self._notices.update(dt)
        self._mix()
        self._unsaved_s += dt
        if self._unsaved_s > SETTINGS_EVERY_S:
            self._save_settings()

    def quit(self) -> None:
        self.running = False

    def close(self) -> None:
        self._save_settings()
        self.save(lambda: self._settings.retry(self.notify))
        self.screen.leave()
        self.audio.close()
        self.lab.close()
        self.saver.wait()
        try:
            self.saver.check()
        except InputError as error:
            print(f"evolap: {error}", file=sys.stderr)
        self._await_backdrop()

    def show(self, screen: Screen) -> None:
        self._await_backdrop()
        self.screen = screen
        self._save_settings()

    def show_menu(self) -> None:
        self.show(TitleScreen(self))

    def load(self, build: Callable[[], Screen]) -> None:
        """Show a screen that takes a moment to build, and say so meanwhile."""
        self._say_loading()
        self._await_backdrop()
        self.saver.wait()  # it may read what the last race saved
        self.show(build())
        gc.collect()  # the last race goes now, and not in the middle of this one

    def race_setup(self, track: Track, model: CarModel) -> RaceSetup:
        wishes, seed = self.preferences, secrets.randbelow(10**6)
        return RaceSetup(
            track, model, wishes.laps, wishes.rivals, wishes.difficulty, seed, wishes.damage, grid=wishes.grid
        )

    def start_race(self, setup: RaceSetup) -> None:
        self.load(lambda: RaceScreen(self, setup))

    def _say_loading(self) -> None:
        canvas = Canvas(self.surface, centred=True)
        canvas.veil(NIGHT, 225)
        canvas.text("LOADING", (640, 360), 44, face=TITLE, anchor="center")
        self._display.window.flip()

    def _await_backdrop(self) -> None:
        """It is staged with caches that other screens use. That takes long only if numba has to compile after all."""
        while not self.backdrop.ready(within_s=0.25):
            pygame.event.pump()
            self._say_loading()

    def _handle(self, event: pygame.Event) -> None:
        if event.type in (PAD_PRESS, pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.using_pad = event.type == PAD_PRESS
        elif event.type == MENU_CUE:
            self.audio.play(event.name)
        elif event.type == pygame.CONTROLLERDEVICEADDED:
            self.notify("Gamepad connected", warning=False)
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            self.notify("Gamepad unplugged", warning=False)
        asked = command(event, self.preferences.bindings)
        if asked and asked.action == "full_screen" and not self.screen.capturing:
            self.preferences.full_screen ^= True
        elif event.type == PAD_PRESS and not self.screen.raw_input:
            for key in self._pad_keys.press(event.name):
                self._deliver(key)
        else:
            self._deliver(event)

    def _deliver(self, event: pygame.Event) -> None:
        with self._reporting():
            self.screen.handle(event)
            self.lab.handle(event)

    def _mix(self) -> None:
        wishes = self.preferences
        volumes = wishes.master_volume, wishes.engine_volume, wishes.effects_volume, wishes.music_volume
        self.audio.set_volumes(*(percent / 100 for percent in volumes))
        self.audio.play_music(self.screen.music)

    def _save_settings(self) -> None:
        self._unsaved_s = 0.0
        if job := self._settings.changes(self.notify):
            self.save(job)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show a problem with the player's files, and carry on."""
        try:
            yield
        except InputError as error:
            self.notify(str(error))
