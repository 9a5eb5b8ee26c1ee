"""A player at the window. Only this file knows how menus are worked, and how text gets on to the screen."""

import time
from contextlib import contextmanager
from typing import NamedTuple

import pygame
import pytest

from game.app import App
from game.screens.loading import load_game
from game.widgets.canvas import Canvas
from game.widgets.palette import NIGHT, RULE, TEXT, WARNING

WINDOW_SIZE = (640, 360)
FRAME_S, LONGEST_FRAME_S = 1 / 60, 0.1
PATIENCE_S = 180
"""Of wall time. It is long enough for kernels to compile on a busy machine."""
MOST_PRESSES = 60
FOCUSED_INK, DISABLED_INK = NIGHT, RULE
COLUMN_WIDTH = 100
"""Labels that are further apart than this, in layout units, are in different columns."""
SAME_ROW = 6
MAIN_MENU = ("CAREER", "EXTRAS", "QUIT")
EXTRAS = ("Watch", "Tracks", "Arena")
WAYS_OUT = ("LEAVE", "MAIN MENU", "DISCARD")
"""In capitals, so that a key's hint is not taken for one."""


class Label(NamedTuple):
    text: str
    x: float
    y: float
    ink: tuple
    plate: tuple | None  # the colour of the last panel drawn before it


class Player:
    """Reads each frame of whichever game is running. Text is matched in any case."""

    def __init__(self, patch):
        self.app = None
        self.labels = []
        self.warnings = set()
        self._plate = None
        write, panel = Canvas.text, Canvas.panel

        def record_text(canvas, text, at, size, colour=TEXT, *arguments, **options):
            self.labels.append(Label(text, *at, colour, self._plate))
            return write(canvas, text, at, size, colour, *arguments, **options)

        def record_panel(canvas, box, *arguments, **options):
            self._plate = arguments[0] if arguments else options.get("colour")
            return panel(canvas, box, *arguments, **options)

        patch.setattr(Canvas, "text", record_text)
        patch.setattr(Canvas, "panel", record_panel)

    @property
    def texts(self):
        return [label.text for label in self.labels]

    def sees(self, *parts):
        """Whether each of these is somewhere in the text on the screen."""
        screen = "\n".join(self.texts).casefold()
        return all(part.casefold() in screen for part in parts)

    def row(self, text):
        """What is written to the right of a label, from left to right."""
        first = self._find(text)
        beside = [label for label in self.labels if abs(label.y - first.y) < SAME_ROW and label.x > first.x]
        return [label.text for label in sorted(beside, key=lambda label: label.x)]

    def offers(self, button):
        label = self._button(button)
        return label is not None and label.ink != DISABLED_INK

    def frame(self, dt=FRAME_S):
        self.labels = []
        self.app.frame(dt)
        self.warnings |= {each.text for each in self.labels if each.text == self.app.notice and each.plate == WARNING}

    def wait_until(self, condition, dt=FRAME_S):
        give_up = time.monotonic() + PATIENCE_S
        self.frame()
        while not condition():
            assert time.monotonic() < give_up, f"waited in vain, and the screen shows {self.texts}"
            time.sleep(0.03)  # leaves the processor to work in the background
            self.frame(dt)

    def wait_for(self, *parts):
        self.wait_until(lambda: self.sees(*parts))

    def play_until(self, condition, most_s):
        """Let the game's time pass as quickly as it can."""
        for _ in range(round(most_s / LONGEST_FRAME_S)):
            self.frame(LONGEST_FRAME_S)
            if condition():
                return
        pytest.fail(f"played {most_s} s in vain, and the screen shows {self.texts}")

    def press(self, name):
        key, scancode = pygame.key.key_code(name), getattr(pygame, f"KSCAN_{name.upper()}")
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=key, scancode=scancode, mod=0, unicode=""))
        self.frame()

    def choose(self, *buttons):
        """Wait for each button in turn, go to it with the arrow keys, and press Enter."""
        for button in buttons:
            if button in EXTRAS and self.offers("EXTRAS"):
                self.choose("Extras")
            self.wait_until(lambda button=button: self.offers(button))
            self._focus(self._button(button).text)
            self.press("return")

    def choose_format(self, name):
        """From the title."""
        self.choose("Race")
        self.wait_for("Format")
        while self.row("Format")[0] != name:
            self.choose("Format")

    def select(self, row):
        """Go to a row of a list."""
        self.wait_until(lambda: self._find(row))
        self._focus(row)

    def choose_row(self, row):
        self.select(row)
        self.press("return")

    def wait_for_race(self):
        """Long frames get through its intro sooner."""
        self.wait_until(lambda: {"LAP", "TYRES"} <= set(self.texts), LONGEST_FRAME_S)

    def open_waypoints_tab(self):
        self.wait_until(lambda: self.offers("Test drive"))
        self.press("4")

    def turn_pages_until(self, condition):
        for _ in range(MOST_PRESSES):
            if condition():
                return
            self._focus("Page")
            self.press("right")
            self.wait_until(lambda: not self.sees("loading"))
        pytest.fail(f"no page has it; the last shows {self.texts}")

    def lab_generation(self):
        """The generation that the lab is showing, or 0."""
        return int(self.row("GENERATION")[0]) if "GENERATION" in self.texts else 0

    def go_to_main_menu(self):
        self.frame()
        for _ in range(MOST_PRESSES):
            if all(map(self.offers, MAIN_MENU)):
                return
            if way_out := next(filter(self.offers, WAYS_OUT), None):
                self.choose(way_out)
            else:
                self.press("escape")
            self.wait_until(lambda: not self.sees("loading"))
        pytest.fail(f"found no way to the main menu from {self.texts}")

    def _find(self, text):
        """The last, because controls are drawn after headings."""
        return next((label for label in reversed(self.labels) if label.text == text), None)

    def _button(self, name):
        """A menu writes its buttons in capitals, and the editor does not."""
        return self._find(name.upper()) or self._find(name)

    def _focus(self, text):
        """Head for the label's column and then its row. Where that has been tried, go the other way about."""
        tried = set()
        for _ in range(MOST_PRESSES):
            target = self._find(text)
            if target.ink == FOCUSED_INK:
                return
            here = next((label for label in self.labels if label.ink == FOCUSED_INK), target)
            key = "up" if target.y < here.y else "down"
            if abs(target.x - here.x) > COLUMN_WIDTH and here not in tried:
                key = "right" if target.x > here.x else "left"
            tried.add(here)
            self.press(key)
        pytest.fail(f"the arrow keys do not reach {text!r} among {self.texts}")


@contextmanager
def playing():
    """The real game, at its main menu."""
    pygame.display.init()
    window = pygame.Window("test", WINDOW_SIZE)
    pygame.event.clear()
    with pytest.MonkeyPatch.context() as patch:
        player = Player(patch)
        player.app = load_game(window)
        try:
            player.wait_for(*MAIN_MENU)
            yield player
        finally:
            player.app.close()
            window.destroy()


@contextmanager
def closing_on_sight_of(*parts):
    """For a command that opens the window itself: it is closed as soon as it shows these, which it must."""
    give_up, frame, seen = time.monotonic() + PATIENCE_S, App.frame, []
    with pytest.MonkeyPatch.context() as patch:
        player = Player(patch)

        def watched_frame(app, dt):
            player.labels = []
            frame(app, dt)
            if not seen and (player.sees(*parts) or time.monotonic() > give_up):
                seen.append((player.sees(*parts), player.texts))
                pygame.event.post(pygame.Event(pygame.QUIT))

        patch.setattr(App, "frame", watched_frame)
        pygame.display.init()
        pygame.event.clear()
        yield
    pygame.event.clear()
    ((found, texts),) = seen
    assert found, texts
