"""The game loop, and what outlives any one screen."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pygame
from pygame import FRect

from assets.files import InputError
from game.input.keyboard import HeldKeys
from game.race.setup import RaceSetup
from game.screens.backdrop import Backdrop
from game.screens.lab.lab import Lab
from game.screens.race import RaceScreen
from game.screens.screen import Screen
from game.screens.title import TitleScreen
from game.storage.preferences import PreferenceFile
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import WARNING
from physics.specs import CarModel
from tracks.track import Track

FRAME_RATE = 60
NOTICE_S = 9.0


class App:
    def __init__(self, window: pygame.Window, settings: PreferenceFile, backdrop: Backdrop) -> None:
        self._window, self._settings = window, settings
        self.preferences, self.backdrop, self.keys = settings.values, backdrop, HeldKeys()
        self.lab = Lab(self)
        self.screen: Screen = TitleScreen(self)
        self.running = True
        self.notice, self._notice_s = settings.problem, 0.0

    @property
    def surface(self) -> pygame.Surface:
        return self._window.get_surface()

    def run(self) -> None:
        clock, before = pygame.Clock(), time.perf_counter()
        while self.running:
            now = time.perf_counter()  # the clock's own count is in whole milliseconds, which would judder
            self.frame(now - before)
            before = now
            clock.tick(FRAME_RATE)

    def frame(self, dt: float) -> None:
        self.update(dt)
        self.screen.draw(self.surface)
        self._draw_status(Canvas(self.surface))
        self._window.flip()

    def update(self, dt: float) -> None:
        """A frame without its picture."""
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.quit()
            self.keys.handle(event)
            with self._reporting():
                self.screen.handle(event)
                self.lab.handle(event)
        with self._reporting():
            self.screen.update(dt)
        self._notice_s += dt
        if self._notice_s > NOTICE_S:
            self.notice = ""

    def quit(self) -> None:
        self.running = False

    def close(self) -> None:
        self.lab.close()
        self._settings.save()

    def show(self, screen: Screen) -> None:
        self.screen = screen
        with self._reporting():
            self._settings.save()

    def show_menu(self) -> None:
        self.show(TitleScreen(self))

    def race_setup(self, track: Track, model: CarModel) -> RaceSetup:
        wishes = self.preferences
        return RaceSetup(
            track, model, wishes.laps, wishes.rivals, wishes.difficulty, secrets.randbelow(10**6), wishes.damage
        )

    def start_race(self, setup: RaceSetup) -> None:
        self.show(RaceScreen(self, setup))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show a problem with the player's files, and carry on."""
        try:
            yield
        except InputError as error:
            self.notice, self._notice_s = str(error), 0.0

    def _draw_status(self, canvas: Canvas) -> None:
        if self.notice:
            box = FRect(canvas.width / 2 - 400, 12, 800, 72)
            canvas.panel(box, WARNING, 250)
            canvas.text(self.notice[:300], box.center, 15, face=MEDIUM, anchor="center", wrap=box.width - 32)
        else:
            self.lab.draw_status(canvas)
