"""A race with one player, two side by side, or none to watch."""

from __future__ import annotations

from functools import cached_property, partial

import pygame
from pygame import FRect

from game.art.liveries import LIVERIES
from game.drawing.coach import CoachLine, draw_verdict
from game.drawing.hud import EDGE, draw_banner, draw_tag
from game.drawing.messages import Messages
from game.input.bindings import Command
from game.input.keyboard import KeyboardPilot
from game.race.champion import champion_lap
from game.race.coach import Loss, corner_losses
from game.race.lap import Lap
from game.race.live import LiveRace
from game.race.race import ENDLESS, Race, Score
from game.race.recording import Recorder, Replay
from game.race.saved_laps import load_best, save_lap
from game.race.saved_replays import new_replay_path, save_replay
from game.race.setup import RaceSetup
from game.screens.hints import driving_hints
from game.screens.pause import PauseScreen
from game.screens.race_setup import RaceSetupScreen
from game.screens.replay import ReplayScreen
from game.screens.results import ResultsScreen
from game.screens.screen import Host, Screen
from game.screens.viewing import Hints, ViewingScreen
from game.widgets.canvas import Canvas
from game.widgets.menu import Action

CONTROLS_SHOWN_S = 6.0
RESULTS_AFTER_S = 2.0
VERDICT_SHOWN_S = 10.0


class RaceScreen(ViewingScreen[LiveRace]):
    """A mode overrides `make_race`, `draw_panels`, `lap_done`, `finish` or `ways_on`, and `again` if it needs to."""

    def __init__(self, app: Host, setup: RaceSetup) -> None:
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
        self.best = load_best(race.track, race.model) if race.players else None
        """The best lap that a player has ever driven here."""
        self.record_broken = False
        self.champion = champion_lap(race.track, race.model) if race.players else None
        self.losses: dict[int, list[Loss]] = {}
        """For each seat, the coach's verdict on its last lap."""
        self._replay_path, self._replay_frames = new_replay_path(), 0
        self.messages = [Messages(race, score) for score in race.players]
        self._controls = [
            KeyboardPilot(app.keys, race.world, score.index, app.preferences, seat if self.split else None).controls
            for seat, score in enumerate(race.players)
        ]
        self._laps_seen, self._finished_for_s = [0] * len(race.players), 0.0

    @property
    def split(self) -> bool:
        return len(self.race.players) > 1

    @property
    def finished(self) -> bool:
        players = self.race.players
        return all(score.time_s is not None for score in players) if players else self.race.over

    def make_race(self) -> Race:
        setup = self.setup
        return Race(setup.track, setup.model, setup.entrants(), setup.laps, setup.damage)

    def again(self) -> RaceScreen:
        """The same race from the start."""
        return type(self)(self.app, self.setup)

    def restart(self) -> None:
        self.leave()
        self.app.load(self.again)

    def leave(self) -> None:
        """Also called before this race is given up for another screen."""
        if self.finished or (self.race.laps == ENDLESS and self.player.laps):
            self.keep_replay()

    def keep_replay(self) -> Replay:
        """The race so far. It is saved too, over any earlier part of it."""
        replay = self.recorder.replay()
        if len(self.recorder) > self._replay_frames:
            self._replay_frames = len(self.recorder)
            self.app.save(partial(save_replay, self._replay_path, replay))
        return replay

    def watch_replay(self, origin: Screen) -> None:
        self.app.load(lambda: ReplayScreen(self.app, self.keep_replay(), origin))

    def ways_on(self) -> list[Action]:
        """What the results offer, before the replay and the main menu."""
        return [Action("Restart", self.restart), Action("Another race", self._choose_another)]

    def _choose_another(self) -> None:
        self.leave()
        self.app.load(lambda: RaceSetupScreen(self.app, len(self.race.players)))

    def main_menu(self) -> None:
        self.leave()
        self.app.show_menu()

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED) and self.race.players:
            self.obey(Command("pause", 0))
        else:
            super().handle(event)

    def obey(self, asked: Command) -> None:
        if asked.action == "pause":
            self.app.show(PauseScreen(self.app, self))
        elif asked.action == "coach":
            self.app.preferences.coach ^= True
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
        self.sound()
        if self.finished:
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
                record = lap is not None and lap is self.best
                self.app.audio.play("finish" if score.time_s is not None else "best" if record else "lap")

    def lap_done(self, seat: int, lap: Lap, valid: bool) -> None:
        if valid and (not self.best or lap.time_s < self.best.time_s):
            self.best, self.record_broken = lap, True
            self.app.save(partial(save_lap, self.race.track, self.race.model, lap))
        if self.champion:
            self.losses[seat] = corner_losses(self.race.track, lap, self.champion)

    def finish(self) -> None:
        self.keep_replay()
        self.app.show(ResultsScreen(self.app, self))

    @cached_property
    def _coach_line(self) -> CoachLine | None:
        return CoachLine(self.race.track, self.champion) if self.champion else None

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        if self.app.preferences.coach and self._coach_line:
            self._coach_line.draw(canvas, self.scene.views[pane], self.app.preferences.units)
        for seat, score in enumerate(self.race.players):
            if self.race.time_s < 1 or seat != pane:
                name, colour = f"P{seat + 1}" if self.split else "YOU", LIVERIES[score.entrant.livery].colour
                draw_tag(canvas, self.place_of(score, pane), name, colour)
        super().draw_on_road(canvas, pane)

    def draw_hud(self, canvas: Canvas, pane: int) -> list[FRect]:
        covered, preferences = self.draw_panels(canvas, pane), self.app.preferences
        if preferences.coach and pane in self.losses:
            lap_s = self.race.time_s - self.race.cars[self.race.players[pane].index].lap.started_s
            if lap_s < VERDICT_SHOWN_S:
                beside = canvas.width - EDGE, EDGE + (304 if self.shown else 120)  # under the times, or the legend
                below = canvas.width / 2 + 5, canvas.height - EDGE
                at, anchor = (below, "midbottom") if self.split else (beside, "topright")
                covered.append(draw_verdict(canvas, at, anchor, self.losses[pane], preferences.units))
        if self.messages and (message := self.messages[pane].current(self.app.key_for("reset", pane))):
            draw_banner(canvas, *message)
        return covered

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        """The HUD without its passing messages. Returns the boxes that it covers."""
        return super().draw_hud(canvas, pane)

    def hints(self, pane: int) -> Hints:
        if not self.race.players:
            return super().hints(pane)
        key = self.app.key_for
        if self.shown and not self.split:
            return (key("next"), "Next driver"), (key("watch"), "Watch them"), (key("overlay"), "Hide")
        if self.race.time_s > CONTROLS_SHOWN_S:
            return ()
        return driving_hints(self.app, pane, self.split) + ([] if self.split else [(self.pause_key, "Pause")])
