"""What screens have in common, and what they may ask of the game that shows them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

import pygame
from pygame import FRect

from game.audio.audio import Audio
from game.input.keyboard import HeldKeys
from game.jobs import Job, Jobs, Queue
from game.lookup import Lookup
from game.race.mode import Mode
from game.race.modes.championship import Championship
from game.screens.kit.backdrop import Backdrop
from game.storage.open_save import OpenSave
from game.storage.preferences import Preferences
from game.training.lab import Lab
from game.widgets.canvas import TITLE, Canvas
from game.widgets.control import Hints
from game.widgets.menu import GAP, Menu, cue, is_back, is_click
from game.widgets.palette import NIGHT
from tracks.track import Track

if TYPE_CHECKING:
    from game.online.party import Party

K = TypeVar("K")
T = TypeVar("T")

BACKDROP_DIMMING = 170
_ESC_HINT_WIDTH = 56  # the width of the Esc key in the hints, with its margins
_PAD_HINTS = {"Enter": "A", "Esc": "B", "Arrows": "D-pad"}
_NOT_ON_A_PAD = ("Space", "Delete")


class WayBack(NamedTuple):
    """The way from a race back to where it was started, if that is not the main menu."""

    label: str
    go: Callable[[], object]
    on_pause: bool = False  # pausing takes this way at once, in place of opening a menu


class TrackUse(NamedTuple):
    """What a track is being drawn for, if not for racing. The editor offers it as a button."""

    label: str
    about: str
    screen_for: Callable[[Screen, Track], Screen]  # builds a screen, in the background, from the editor and its track
    pick: Callable[[str], object]  # is given the track's id whenever the track is saved


class Host(Protocol):
    """The services that a screen is given, as `app`. Screens know the game only through these."""

    surface: pygame.Surface
    screen: Screen
    preferences: Preferences
    keys: HeldKeys
    audio: Audio
    jobs: Jobs
    lab: Lab
    party: Party | None
    """The online game that the player is in."""
    backdrop: Backdrop
    using_pad: bool
    """Whether the last press was on a gamepad, so that hints should name its buttons."""

    def notify(self, text: str, warning: bool = True) -> None:
        """Show a message over whatever screen is up. Safe from any thread."""

    def save(self, job: Callable[[], object]) -> None:
        """Run a save off the frame's path, after those before it. An `InputError` that it raises becomes a notice."""

    def tell_saved(self, path: Path) -> None: ...

    def show(self, screen: Screen) -> None: ...

    def load(self, build: Callable[[], Screen]) -> None:
        """Build a screen in the background, and show it. If the player gives up waiting, the old one stays."""

    def wait(self, job: Job[Any], heading: str = ...) -> None:
        """Hold the screen and show the job's progress until it is delivered, or the player leaves with Esc."""

    def show_menu(self) -> None:
        """Show the title, with the focus where it was left."""

    def open_lab(self) -> None:
        """Show the run in progress, or else the lab's first screen."""

    def draw_track(self, parent: Screen, use: TrackUse) -> None:
        """Open the editor on an empty map."""

    def start_race(self, setup: Mode | Callable[[], Mode], way_back: WayBack | None = None) -> None:
        """Show a mode on its race screen. Give a function for a mode that must read files to be set up."""

    def show_standings(self, championship: OpenSave[Championship]) -> None: ...

    def quit(self) -> None: ...

    def start_over(self, between: Callable[[], object]) -> None:
        """Close all that uses the data folder, do some work on it, and load the game again. Its result is shown."""

    def on_pad(self, seat: int) -> bool: ...

    def key_for(self, action: str, seat: int = 0) -> str:
        """What a seat presses for an action, on the device that it seems to be using."""


class Screen(ABC):
    """A screen that is slow to build is shown with `app.load`, which builds it on another thread."""

    raw_input = False
    """Whether a gamepad's presses arrive as `PAD_PRESS`. If not, they arrive as the arrow keys, Enter and Esc."""
    capturing = False
    """Whether it wants every key, even the one for full screen."""
    full = False
    """Whether it draws its own background, and leaves no room for the label that shows how training goes."""
    status_top = 16.0
    """The top of the label that shows how training goes, in layout units."""
    notice_top = 12
    """The top of a notice, in layout units. A screen moves it so that it covers nothing that must be read."""
    pointer = True
    music = "menu"

    def __init__(self, app: Host) -> None:
        self.app = app

    @abstractmethod
    def handle(self, event: pygame.Event) -> None: ...

    @abstractmethod
    def update(self, dt: float) -> None: ...

    @abstractmethod
    def draw(self, surface: pygame.Surface) -> None: ...

    def warm_up(self, surface: pygame.Surface) -> None:  # noqa: B027 (optional)
        """Do on a scratch surface whatever makes the first frame slow. `app.load` calls it, in the background."""

    def on_hide(self) -> None:
        """Another screen takes its place, for good or for a while."""
        for lookup in self._lookups:
            lookup.forget()

    def leave(self) -> None:  # noqa: B027 (most screens have nothing to save)
        """Save what is not saved yet. The game calls it on the screen that is up when it closes or fails."""

    def take_drop(self, path: Path) -> bool:
        """False leaves a file that was dropped on the window to be imported."""
        return False

    def lookup(self, find: Callable[[K], T], queue: Queue = Queue.READING) -> Lookup[K, T]:
        """A slow question for `update` to ask. It is dropped when the screen is hidden, and so is fresh on return."""
        return self.watch(Lookup(lambda question: self.app.jobs.run(lambda: find(question), queue=queue)))

    def watch(self, lookup: Lookup[K, T]) -> Lookup[K, T]:
        """Drop a lookup's answer whenever this screen is hidden. This is for a lookup that starts its own jobs."""
        self._lookups.append(lookup)
        return lookup

    @cached_property
    def _lookups(self) -> list[Lookup[Any, Any]]:
        return []


class MenuScreen(Screen):
    """A menu over the race in the background. Esc and the right mouse button go back to `parent`, or to the title."""

    menu: Menu
    title = ""
    leaving = "Back"
    """What Esc does, for the hints."""
    is_warming_up = False
    _back_hint = FRect()
    """Where Esc's hint was last drawn. A click on it goes back too."""

    def __init__(self, app: Host, parent: Screen | None = None) -> None:
        super().__init__(app)
        self.parent = parent

    def current_hints(self) -> Hints:
        return (*self.menu.hints, ("Esc", self.leaving))

    def back(self) -> None:
        if self.parent:
            self.app.show(self.parent)
        else:
            self.app.show_menu()

    def on_hide(self) -> None:
        super().on_hide()
        self.menu.release()

    def leave(self) -> None:
        if self.parent:
            self.parent.leave()

    def handle(self, event: pygame.Event) -> None:
        canvas = Canvas(self.app.surface, centred=True)
        if is_back(event) or (is_click(event) and self._back_hint.collidepoint(canvas.units(event.pos))):
            cue("back")
            self.back()
        else:
            self.menu.handle(event, canvas)

    def update(self, dt: float) -> None:
        self.menu.update(dt)
        if not self.full:
            self.app.backdrop.update(dt)

    def warm_up(self, surface: pygame.Surface) -> None:
        canvas = Canvas(surface, centred=True)
        self.is_warming_up = True
        self.draw_content(canvas)
        self.menu.draw(canvas)
        self.is_warming_up = False

    def draw(self, surface: pygame.Surface) -> None:
        canvas = Canvas(surface, centred=True)
        self.draw_behind(surface)
        if self.title:
            canvas.text(self.title.upper(), (64, 62), 42, face=TITLE, fit=700)
        self.draw_content(canvas)
        self.menu.draw(canvas)
        if self.app.screen is not self:  # this screen is behind a dialog, which has hints of its own
            return
        hints = self.current_hints()
        if self.app.using_pad:
            hints = tuple((_PAD_HINTS.get(key, key), use) for key, use in hints if key not in _NOT_ON_A_PAD)
        row = canvas.hints(hints, (640, 690), backed=True)
        width = canvas.measure(self.leaving, 14) + _ESC_HINT_WIDTH if hints and hints[-1][1] == self.leaving else 0
        self._back_hint = FRect(row.right - width, row.top, width, row.height)

    def draw_behind(self, surface: pygame.Surface) -> None:
        if not self.full:
            self.app.backdrop.draw(surface, BACKDROP_DIMMING)

    def draw_content(self, canvas: Canvas) -> None:
        """Whatever is not a control."""

    def draw_help(self, canvas: Canvas) -> None:
        """The focused item's help, under a menu that is one column."""
        about = self.menu.focused.help
        if not about:
            return
        last = self.menu.box(len(self.menu.items) - 1)
        wrap = last.width - 36
        _, height = canvas.extent(about, 15, wrap=wrap)
        box = FRect(last.left, last.bottom + GAP, last.width, height + 20)
        canvas.panel(box, NIGHT, 170, 8)
        canvas.text(about, (box.left + 18, box.centery), 15, wrap=wrap)


def with_parents(screen: Screen | None) -> Iterator[Screen]:
    """A screen, the screen that it goes back to, and so on."""
    while screen:
        yield screen
        screen = getattr(screen, "parent", None)
