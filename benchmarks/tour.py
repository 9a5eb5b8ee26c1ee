"""A scripted player who visits every screen but those of online play, by the menus' own labels."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import pygame

from game.app import App
from game.career.cups import CUPS
from game.pacing import USUAL_HZ
from game.screens.kit.error import ErrorScreen
from game.screens.kit.screen import Screen

PATIENCE_S = 600.0
SECONDS_BEFORE_THE_LINE = 0.5
"""A lap is skipped up to about here, so that finishing it happens in real frames."""
CAMERA_SETTLES_S = 10.0
EXTRAS = ("Track of the day", "Watch", "Tracks", "Arena")


class Tour:
    """It works on the track and car that the preferences name. Each leg starts and ends at the title."""

    def __init__(self, app: App, linger_s: float, circuit_file: Path) -> None:
        self.app = app
        self.seen: set[type[Screen]] = set()
        self.step = ""
        """What the player did last."""
        self.skipping: Callable[[], AbstractContextManager[Any]] = nullcontext
        """Entered while laps are driven without frames."""
        self._linger_s = linger_s
        self._circuit_file = circuit_file
        self._clock = pygame.Clock()
        self.legs = {
            "race": self._race,
            "watch": self._watch,
            "time trial": self._time_trial,
            "track of the day": self._track_of_the_day,
            "championship": self._championship,
            "career": self._career,
            "endurance": self._endurance,
            "lab": self._lab,
            "brains": self._brains,
            "editor": self._editor,
            "arena": self._arena,
            "options": self._options,
        }

    @property
    def screen(self) -> Any:
        return self.app.screen

    def walk(self, leg: str) -> None:
        self.legs[leg]()
        self.app.screen.leave()
        self.app.show_menu()
        self.until(lambda: not self.app.jobs.busy)

    def unseen(self) -> list[str]:
        """The game's screens that it has not been at, nor at a subclass of."""
        kinds = [kind for kind in _subclasses(Screen) if kind.__module__.startswith("game.")]
        return sorted({kind.__name__ for kind in kinds if not any(issubclass(seen, kind) for seen in self.seen)})

    def frame(self) -> None:
        self.app.frame(1 / USUAL_HZ)
        self.seen.add(type(self.app.screen))
        self._clock.tick(USUAL_HZ if self._linger_s else 0)

    def until(self, condition: Callable[[], object]) -> None:
        give_up_at = time.monotonic() + PATIENCE_S
        self.frame()
        while not condition():
            if time.monotonic() > give_up_at:
                raise TimeoutError(f"{self.step} led nowhere: {self.app.notice}")
            time.sleep(0.01)
            self.frame()

    def linger(self, times: float = 1.0) -> None:
        over_at = time.monotonic() + times * self._linger_s
        self.until(lambda: time.monotonic() >= over_at)

    def press(self, *keys: str) -> None:
        for name in keys:
            self.step = f"{type(self.screen).__name__}: {name}"
            self._post(name)
            self.linger()

    def choose(self, *labels: str) -> None:
        """Wait until each is on offer, and press Enter on it."""
        for label in labels:
            if label in EXTRAS and self._control("Extras"):
                self.choose("Extras")
            self.step = f"{type(self.screen).__name__}: {label}"
            self.until(lambda: self._control(label))  # noqa: B023 (called at once)
            self.screen.menu.focused = self._control(label)
            self._post("return")
            self.linger()
            if label == "Main menu" and self._control("Leave"):
                self.choose("Leave")

    def choose_format(self, name: str) -> None:
        """On the Race screen."""
        self.arrive("RaceSetupScreen")
        while self.screen.format_name != name:
            self.choose("Format")

    def arrive(self, name: str) -> None:
        self.until(lambda: type(self.screen).__name__ == name)

    def rest(self) -> None:
        """Until the screen has all that it asked for."""
        self.linger()
        self.until(lambda: not self.app.jobs.busy)
        self.linger()

    def drive_a_lap(self) -> None:
        """With the pilot that takes a player's car over after the flag."""
        racing = self.screen
        race = racing.race
        car = race.cars[racing.player.index]
        race.pilots.pilots[racing.player.index]["driving"] = True
        line_m = (len(racing.player.laps) + 1) * race.track.length_m
        self.step = f"{type(racing).__name__}: the end of a lap"
        with self.skipping():
            while car.lap.distance_m + SECONDS_BEFORE_THE_LINE * car.speed_ms < line_m:
                racing.scene.live.advance(0.1)
            racing.scene.update(CAMERA_SETTLES_S)
            racing.draw(self.app.surface)  # the ground here, which would have been painted bit by bit on the way
        laps = len(racing.player.laps)
        self.until(lambda: len(racing.player.laps) > laps)

    def _control(self, label: str) -> Any:
        items = self.screen.menu.items if hasattr(self.screen, "menu") else ()
        return next((item for item in items if item.label.startswith(label) and item.enabled), None)

    def _post(self, name: str) -> None:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(name)))

    def _race(self) -> None:
        self.app.preferences.laps = 1
        self.app.preferences.coach = True
        self.choose("Race")
        self.choose_format("Sprint")
        for gallery in ("Track", "Car"):
            self.choose(gallery)
            self.press("right", "right", "right", "escape")
        self.choose("Start")
        self.press("return", "o", "tab", "o", "v", "v", "escape")
        self.choose("Options")
        self.press("escape")
        self.choose("Replay so far")
        self.press("escape", "escape")
        self.drive_a_lap()
        self.arrive("ResultsScreen")
        self.choose("Highlights", "Next clip", "Back", "Replay")
        self.press("o", "right", "escape")
        self.choose("Main menu", "Race", "More options", "Choose the field", "Your drivers")
        self.rest()
        self.choose("Back", "Advanced", "Bots", "Back", "Back", "Back", "Car set-up", "Back", "Back", "Back")
        self.choose("Play together", "Split screen")
        self.press("w", "up", "right")
        self.choose("Continue", "Start")

    def _watch(self) -> None:
        self.choose("Watch", "New race")
        self.choose_format("Sprint")
        self.choose("Start")
        self.press("o", "tab", "escape")
        self.choose("Main menu", "Watch")
        self.press("down", "return")

    def _time_trial(self) -> None:
        self.choose("Time trial", "Start")
        self.drive_a_lap()
        self.press("escape")
        self.choose("Results", "Main menu", "Time trial", "Friends", "Import a file")
        self.press("escape")
        self.choose("Back", "Records", "Export a ghost", "Back", "Export laps")
        self.rest()
        for _ in self._control("Page").values[1:]:
            self.choose("Page")
            self.rest()

    def _track_of_the_day(self) -> None:
        self.choose("Track of the day", "History", "Back")
        self.rest()

    def _championship(self) -> None:
        self.app.preferences.laps = 1
        self.choose("Race")
        self.choose_format("Championship")
        if self._control("New championship"):
            self.choose("New championship")
        self.choose("Cup", "Back", "Start")
        self.drive_a_lap()
        self.choose("Standings", "Main menu", "Race", "Race round 2")

    def _career(self) -> None:
        """The first cup, of which all but the first round's practice and qualifying is only managed."""
        self.choose("Career")
        self.choose("Begin the career" if self._control("Begin the career") else "Careers")
        if self._control("New career"):
            self.choose("New career", "Begin the career")
        self.choose("Team", "Number and colours", "Back", "Back", "Start the", "Breed", "Breed", "Practise")
        self.press("escape")
        self.choose("Back to the paddock", "Qualify")
        self.drive_a_lap()
        for _ in CUPS[0].rounds:
            self.choose("Manage only")
            self.press("escape")
            self.choose("Skip to the flag", "Standings")
            if self._control("The podium"):
                self.choose("The podium")
            self.choose("Paddock news")
            self.press("down", "down")
            self.rest()
            self.choose("On to")
        self.choose("Cups", "Back", "Family tree", "Back", "Trophies", "Back", "Careers")

    def _endurance(self) -> None:
        self.choose("Race")
        self.choose_format("Endurance")
        self.choose("Start")
        racing = self.screen
        racing.race.pilots.pilots[racing.player.index]["driving"] = True
        self.step = "EnduranceScreen: a lesson"
        while not racing.race.learning.lessons:
            self.app.frame(0.05)
        self.press("escape")
        self.choose("Main menu")

    def _lab(self) -> None:
        self.app.lab.options.population = 8
        self.choose("Lab", "Advanced", "Settings", "Share a folder")
        self.press("escape", "escape")
        self.choose("Weather", "Back", "Queue", "Back", "Fitness", "Back", "Experiment", "Back")
        self.choose("Back", "Breed a winner")
        training = self.app.lab.training
        assert training
        self.until(lambda: training.state.history)
        self.choose("Pause")
        self.rest()
        self.choose("View")
        self.rest()
        self.choose("Race it")
        self.arrive("DuelScreen")
        self.choose("Back", "Look inside")
        self.rest()
        self.choose("Back", "More", "Compare")
        self.rest()
        self.choose("Back", "More", "Stop")
        self.until(lambda: not training.alive)
        assert training.state.verdict, training.state.problem
        self.choose("Lab menu", "Drivers")
        self.rest()
        self.choose("My drivers", "Back", "More")
        if self._control("Rename"):  # a shipped driver is at the top of a shipped track's list
            self.choose("Rename", "OK", "More", "Delete", "Cancel")
        self.app.lab.dismiss()

    def _brains(self) -> None:
        self.choose("Lab", "Grow a brain", "More")
        self.press("escape")
        self.choose("Grow a new brain")
        self.arrive("GrowthScreen")
        self.until(lambda: self.app.lab.growing and self.app.lab.growing.brain)
        self.choose("Stop growing")
        self.until(lambda: not self.app.lab.is_growing)
        self.choose("Test it")
        self.arrive("BrainTestScreen")
        self.until(lambda: self.screen.exam)
        self.choose("Choose a track")
        self.arrive("_TestTracksScreen")

    def _select_in_tracks(self) -> None:
        """The list opens on unsaved work, if there is any."""
        self.choose("Tracks")
        self.rest()
        rows = self.screen.list.rows
        self.screen.list.fill(rows, [row.key for row in rows].index(self.app.preferences.track))
        self.rest()

    def _editor(self) -> None:
        self._select_in_tracks()
        self.choose("Edit")
        self.rest()
        self.choose("Things", "Circuit", "Rename", "OK", "Theme", "Waypoints", "The baseline")
        self.rest()
        self.choose("Save", "Test drive")
        self.press("escape")
        self.choose("Race")
        self.press("escape")
        self.choose("Main menu")
        self._select_in_tracks()
        self.choose("Breed rivals")
        self.linger(10)
        self.press("escape")
        self.choose("Import a file")
        pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(self._circuit_file)))
        self.arrive("ImportScreen")
        self.rest()
        self.choose("Cancel", "Surprise me")

    def _arena(self) -> None:
        self.choose("Arena")
        self.until(lambda: self.screen.populations)
        self.choose("Fast-forward")
        self.linger(3)
        self.press("space")
        self.rest()
        self.choose("Play")
        self.press("o", "escape")
        self.choose("Resume")
        match = self.screen.match
        while match.time_s <= 0:
            self.app.update(0.1)
        match.lives = 0
        self.arrive("ArenaResultsScreen")

    def _options(self) -> None:
        self.choose("Options", "Assists", "Back", "Display", "Speed in", "Back", "Name and colours", "Back")
        self.choose("Gamepad", "Back", "Controls", "Back", "Back")
        self.app.show(ErrorScreen(self.app, "Nothing went wrong: the tour only wanted to see this screen."))
        self.linger()


def _subclasses(kind: Any) -> Iterator[type]:
    for child in kind.__subclasses__():
        yield child
        yield from _subclasses(child)
