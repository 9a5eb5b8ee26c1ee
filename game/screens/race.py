"""A race with one player, two side by side, or none to watch."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.art.liveries import LIVERIES
from game.drawing.hud import draw_banner, draw_tag
from game.drawing.messages import Messages
from game.input.bindings import Command
from game.input.keyboard import KeyboardPilot
from game.race.lap import Lap
from game.race.live import LiveRace
from game.race.race import Race, Score
from game.race.recording import Recorder
from game.race.setup import RaceSetup
from game.screens.pause import PauseScreen
from game.screens.results import ResultsScreen
from game.screens.viewing import Hints, ViewingScreen
from game.storage.laps import load_best, save_lap
from game.widgets.canvas import Canvas
from game.widgets.menu import Action

if TYPE_CHECKING:
    from game.app import App

CONTROLS_SHOWN_S = 6.0
RESULTS_AFTER_S = 2.0


class RaceScreen(ViewingScreen[LiveRace]):
    """A mode overrides `make_race`, `draw_hud`, `lap_done`, `finish` or `ways_on`, and `again` if it needs to."""

    def __init__(self, app: App, setup: RaceSetup) -> None:
        self.app, self.setup = app, setup
        self.race = race = self.make_race()
        guests = [score for score in race.scores if score.entrant.driver_id in {guest.id for guest in setup.guests}]
        self._guest = next((score for score in guests if not score.entrant.is_player), None)
        self.player = race.player or self._guest or race.scores[0]
        """The first player or, with none, the car that is followed at the start."""
        self.recorder = Recorder(race)
        followed = [score.index for score in race.players or [self.player]]
        super().__init__(app, LiveRace(race, self.recorder), followed, driving=bool(race.players))
        self.pointer = not race.players
        self.best = load_best(race.track, race.model, app.notify) if race.players else None
        """The best lap that a player has ever driven here."""
        self.messages = [Messages(race, score) for score in race.players]
        self._controls = [
            KeyboardPilot(app.keys, race.world, score.index, app.preferences, seat if self.split else None).controls
            for seat, score in enumerate(race.players)
        ]
        self._laps_seen, self._finished_for_s = [0] * len(race.players), 0.0

    @property
    def split(self) -> bool:
        return len(self.race.players) > 1

    def make_race(self) -> Race:
        setup = self.setup
        return Race(setup.track, setup.model, setup.entrants(), setup.laps, setup.damage)

    def again(self) -> RaceScreen:
        """The same race from the start."""
        return type(self)(self.app, self.setup)

    def restart(self) -> None:
        self.app.load(self.again)

    def ways_on(self) -> list[Action]:
        """What the results offer, before the replay and the main menu."""
        from game.screens.race_setup import RaceSetupScreen

        another = partial(RaceSetupScreen, self.app)
        return [Action("Restart", self.restart), Action("Another race", lambda: self.app.show(another()))]

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED) and self.race.players:
            self.obey(Command("pause", 0))
        else:
            super().handle(event)

    def obey(self, asked: Command) -> None:
        if asked.action == "pause":
            self.app.show(PauseScreen(self.app, self))
        elif asked.action == "reset":
            for seat, score in enumerate(self.race.players):
                if score.time_s is None and (seat == asked.seat or not self.split):
                    self.race.reset(score)
        else:
            super().obey(asked)

    def first_shown(self) -> Score:
        return self._guest or super().first_shown()

    def update(self, dt: float) -> None:
        self.advance(dt)
        if self.race.over or (self.race.players and all(score.time_s is not None for score in self.race.players)):
            self._finished_for_s += dt
            if self._finished_for_s > RESULTS_AFTER_S:
                self.finish()

    def advance(self, dt: float) -> None:
        self.scene.live.advance(dt, *self._controls)
        self.scene.update(dt)
        for seat, score in enumerate(self.race.players):
            if len(score.laps) > self._laps_seen[seat]:
                self._laps_seen[seat] = len(score.laps)
                if lap := self.recorder.last_lap(score):
                    self.lap_done(seat, lap, valid=score.laps[-1][1])

    def lap_done(self, seat: int, lap: Lap, valid: bool) -> None:
        if valid and (not self.best or lap.time_s < self.best.time_s):
            self.best = lap
            self.app.save(partial(save_lap, self.race.track, self.race.model, lap))

    def finish(self) -> None:
        self.app.show(ResultsScreen(self.app, self))

    def draw_tags(self, canvas: Canvas, pane: int) -> None:
        for score in self.race.players:
            if self.race.time_s < 1 or (self.split and score is not self.race.players[pane]):
                at = self.scene.views[pane].to_screen(*self.scene.poses[score.index, :2])
                draw_tag(canvas, at, score.entrant.name.upper(), LIVERIES[score.entrant.livery].colour)

    def draw_hud(self, canvas: Canvas, pane: int) -> list[FRect]:
        covered = super().draw_hud(canvas, pane)
        if self.messages and (message := self.messages[pane].current(self.app.key_for("reset", pane))):
            draw_banner(canvas, *message)
        return covered

    def hints(self, pane: int) -> Hints:
        if not self.race.players:
            return super().hints(pane)
        key = partial(self.app.key_for, seat=pane)
        if self.shown and not self.split:
            return (key("next"), "Next driver"), (key("watch"), "Watch them"), (key("overlay"), "Hide")
        if self.race.time_s > CONTROLS_SHOWN_S:
            return ()
        hints = [*self._driving_hints(pane), (key("handbrake"), "Handbrake"), (key("reset"), "Reset")]
        return hints if self.split else [*hints, (key("overlay"), "Waypoints"), (self.pause_key, "Pause")]

    def _driving_hints(self, pane: int) -> Hints:
        def keys(seat: int) -> list[str]:
            return [self.app.key_for(action, seat) for action in ("throttle", "left", "brake", "right")]

        if self.app.using_pad:
            go, left, stop, right = keys(pane)
            steer = "Stick" if (left, right) == ("Stick left", "Stick right") else f"{left} / {right}"
            return (steer, "Steer"), (go, "Go"), (stop, "Brake")
        sets = dict.fromkeys(" ".join(keys(seat)) for seat in ([pane] if self.split else [1, 0]))
        return [(" / ".join(sets).replace("Up Left Down Right", "Arrows").replace("W A S D", "WASD"), "Drive")]
