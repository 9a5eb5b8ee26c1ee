"""A race with one player, up to four on a split screen, or none to watch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

import pygame
from pygame import FRect

from game.drawing.coach import CoachLine, draw_verdict
from game.drawing.hud import EDGE, draw_banner
from game.drawing.messages import Message, Messages
from game.drawing.signs import CornerSign
from game.drawing.tags import Tag
from game.input.bindings import Command
from game.input.keyboard import KeyboardPilot
from game.liveries import scheme_of
from game.race.events import Event, LapDone, Retired
from game.race.field.levels import level_name, suited_level
from game.race.laps.calls import Caller
from game.race.laps.champion import champion_lap
from game.race.laps.coach import Loss, corner_losses
from game.race.laps.lap import Lap
from game.race.laps.records import load_best, save_lap
from game.race.live import LiveRace
from game.race.race import ENDLESS, Race
from game.race.replays.recording import Recorder, Replay
from game.race.replays.saved import new_replay_path, save_replay
from game.race.setup import RaceSetup, new_seed
from game.race.state import Score
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.hints import driving_hints, key_of
from game.screens.kit.pause import PauseScreen
from game.screens.kit.playing import INTERRUPTIONS
from game.screens.kit.screen import Host, Screen, WayBack
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.racing.prompts import OverlayPrompt
from game.screens.racing.replay import ReplayScreen
from game.screens.racing.results import Occasion, ResultsScreen
from game.screens.racing.viewing import PAUSE, Hints, ViewingScreen
from game.storage.profiles import record_race
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from physics.course import Course
from physics.specs import CarModel

CONTROLS_SHOWN_S = 6.0
MOST_HINTS_IN_A_QUARTER = 4
OWN_TAG_SHOWN_S = 1.0
"""A player's car is named until this long after the start."""
RESULTS_AFTER_S = 2.0
VERDICT_SHOWN_S = 10.0
GIVING_UP = "It will have no result and no replay. A record lap that you set in it is kept."


class HasCoach(Protocol):
    coach: bool


class RaceScreen(ViewingScreen[LiveRace]):
    """A mode overrides `make_race`, `draw_panels`, `lap_done`, `finish` or `ways_on`, and `again` if it needs to."""

    def __init__(self, app: Host, setup: RaceSetup, way_back: WayBack | None = None) -> None:
        self.app = app  # for `make_race`
        self.setup = setup = replace(setup, identity=app.preferences.identity)
        self.way_back = way_back
        self.race = race = self.make_race()
        self._guest = next((score for score in race.scores if score.entrant.is_guest), None)
        self.player = race.player or self._guest or race.scores[0]
        """The first player or, with none, the car that is followed at the start."""
        self.recorder = Recorder(race)
        followed = [score.index for score in race.players or [self.player]]
        super().__init__(app, LiveRace(race, self.recorder), followed, driving=bool(race.players))
        self.pointer = not race.players
        self.losses: dict[int, list[Loss]] = {}
        """For each seat, the coach's verdict on its last lap."""
        self.messages = [Messages(race, score) for score in race.players]
        self.new_record: Lap | None = None
        """The latest lap of this race that beat the record for its car."""
        models = dict.fromkeys(map(self._model_of, range(len(race.players))))
        self._bests = {model: load_best(Course(race.track, model)) for model in models}
        self._champions = {model: self.find_champion(model) for model in models}
        self._coach_lines = {model: CoachLine(race.track, lap) for model, lap in self._champions.items() if lap}
        self._callers = [Caller(Course(race.track, race.models[score.index])) for score in race.players]
        self._signs = [CornerSign() for _ in race.players]
        self._devices = [seat.devices for seat in setup.seats_for(len(race.players))]
        for score, devices in zip(race.players, self._devices, strict=True):
            race.join(KeyboardPilot(app.keys, race.world, score.index, app.preferences, devices))
        self._replay_path = new_replay_path()
        self._frames_saved = 0
        self._records_are_saved = False
        self._finished_for_s = 0.0
        self._named_until_s = OWN_TAG_SHOWN_S
        self._prompt = OverlayPrompt(app, race)

    def _model_of(self, seat: int) -> CarModel:
        return self.race.models[self.race.players[seat].index]

    @property
    def best(self) -> Lap | None:
        """The best lap that has ever been driven here in the first player's car."""
        return next(iter(self._bests.values()), None)

    @property
    def champion(self) -> Lap | None:
        """The champion's lap in that car."""
        return next(iter(self._champions.values()), None)

    @property
    def coach_switch(self) -> HasCoach:
        return self.app.preferences

    @property
    def split(self) -> bool:
        return len(self.race.players) > 1

    @property
    def finished(self) -> bool:
        players = self.race.players
        return all(score.time_s is not None for score in players) if players else self.race.over

    def make_race(self) -> Race:
        setup = self.setup
        return Race(setup.track, setup.model, setup.entrants(), setup.laps, setup.damage, setup.seed)

    def find_champion(self, model: CarModel) -> Lap | None:
        """The lap that the coach teaches from."""
        return champion_lap(Course(self.race.track, model))

    def again(self) -> RaceScreen:
        """The same race from the start."""
        again = type(self)(self.app, self.setup)
        again.way_back = self.way_back
        return again

    def restart(self) -> None:
        self.leave()
        self.app.load(self.again)

    def leave(self) -> None:
        """Also called before this race is given up for another screen. If that load is cancelled, the race goes on."""
        if self.finished or (self.race.laps == ENDLESS and self.player.laps):
            self.keep_replay()

    def keep_replay(self) -> Replay:
        """The race so far. It is saved too, over any earlier part of it."""
        replay = self.recorder.replay()
        if len(self.recorder) > self._frames_saved:
            self._frames_saved = len(self.recorder)
            self.app.save(partial(save_replay, self._replay_path, replay))
        return replay

    def watch_replay(self, parent: Screen) -> None:
        self.app.load(lambda: ReplayScreen(self.app, self.keep_replay(), parent))

    def ways_on(self) -> list[Action]:
        """What the results offer, before the replay and the main menu."""
        ways = [Action("Restart", self.restart)]
        if not self.way_back:
            ways.append(Action("Another race", self._choose_another))
        level = self.suited_level()
        if level and level != self.setup.difficulty:
            ways.append(Action(f"Try {level_name(level)}", partial(self._race_at, level)))
        return ways

    def suited_level(self) -> str | None:
        """The one at which a lone player's best lap would be the field's middle. Only stock rivals can tell."""
        race, player = self.race, self.player
        classmates = race.class_standings(race.models[player.index])
        stock = [score for score in classmates if score.entrant.temperament and not score.entrant.is_guest]
        if race.laps == 1:  # from a standing start
            laps_s = [score.best_s for score in stock if score.best_s]
        else:  # alone, since a scrap slows them
            lines = (race.pilots.intent(score.index).line for score in stock)
            laps_s = [line.lap_s(race.track) for line in lines if line.complete]
        if len(race.players) != 1 or not player.best_s or not laps_s or player.laps_stood_in:
            return None
        return suited_level(self.setup.difficulty, [player.best_s], laps_s)

    def occasion(self) -> Occasion | None:
        return None

    def may_prompt_for_lab(self) -> bool:
        """Whether the results are a good moment to leave for it."""
        return not self.way_back

    def _race_at(self, level: str) -> None:
        self.app.preferences.difficulty = level
        self.setup = replace(self.setup, difficulty=level, seed=new_seed())
        self.restart()

    def _choose_another(self) -> None:
        self.leave()
        self.app.load(lambda: RaceSetupScreen(self.app, len(self.race.players), self.setup.seats if self.split else ()))

    def ways_out(self) -> list[Action]:
        """The main menu comes last."""
        ways = filter(None, (self.way_back, WayBack("Main menu", self.app.show_menu)))
        return [Action(way.label, partial(self._ask_to_leave, way)) for way in ways]

    def pause_ways_out(self) -> list[Action]:
        return self.ways_out()

    def _ask_to_leave(self, way: WayBack) -> None:
        """Only a race that a player has begun, and that has a flag to reach, is worth a question."""

        def go() -> None:
            self.leave()
            way.go()

        race = self.race
        if race.players and race.time_s > 0 and race.laps != ENDLESS and not self.finished:
            self.app.show(ConfirmScreen(self.app, self.app.screen, "Give up this race?", GIVING_UP, "Leave", go))
        else:
            go()

    def handle(self, event: pygame.Event) -> None:
        if event.type in INTERRUPTIONS and self.race.players:
            self.run_command(PAUSE)
        else:
            super().handle(event)

    def run_command(self, asked: Command) -> None:
        if asked.action == "pause":
            self.app.show(PauseScreen(self.app, self, self.pause_offers(), *self.pause_ways_out()))
        elif asked.action == "coach":
            self.coach_switch.coach = not self.coach_switch.coach
        elif asked.action == "reset":
            for score, devices in zip(self.race.players, self._devices, strict=True):
                if score.time_s is None and asked.comes_from(devices):
                    self.race.reset(score)
        else:
            super().run_command(asked)
            if self.race.players and not self.split:
                if self.player.has_stand_in and not self.watching:
                    self._named_until_s = self.race.time_s + 2 * OWN_TAG_SHOWN_S
                    self.messages[0].announce(Message("YOU ARE DRIVING", "This lap sets no record"))
                self.race.stand_in(self.player, self.watching)

    def pause_offers(self) -> list[Control]:
        driving = [score for score in self.race.players if score.time_s is None]
        offers: list[Control] = []
        for score in driving:
            label = f"Reset {score.entrant.name}" if self.split else "Reset to the track"
            offers.append(Action(label, partial(self._reset_and_resume, score)))
        offers.append(Action("Restart", self.restart))
        offers.append(Action("Replay so far", lambda: self.watch_replay(self.app.screen)))
        if driving:
            offers.append(Choice("Coach", self.coach_switch, "coach", (False, True)))
        return offers

    def _reset_and_resume(self, score: Score) -> None:
        self.race.reset(score)
        self.app.show(self)

    def first_shown(self) -> Score:
        return self._prompt.rival or self._guest or super().first_shown()

    def _nearest_rival(self) -> Score:
        return self.nearest([score for score in self.race.scores if not score.entrant.is_guest])

    def update(self, dt: float) -> None:
        self.advance(dt)
        self.sound()
        if self.finished:
            self._finished_for_s += dt
            if self._finished_for_s > RESULTS_AFTER_S:
                self.finish()

    def advance(self, dt: float) -> None:
        for event in self.scene.live.advance(dt):
            self.take_event(event)
        self.scene.update(dt)
        if save_records := self.records_to_save():
            self.app.save(save_records)

    def take_event(self, event: Event) -> None:
        if isinstance(event, Retired):
            self.app.notify(f"{self.race.scores[event.car].entrant.name} has retired: {event.why}")
        for seat, score in enumerate(self.race.players):
            if event.car == score.index:
                self.messages[seat].take(event)
                if isinstance(event, LapDone):
                    self._cross_the_line(seat, score)

    def records_to_save(self) -> Callable[[], None] | None:
        """Once, when the winner is known: the save that gives each guest a start, and the winner its win."""
        if not self._guest or self._records_are_saved or len(self.race.scores) < 2 or not (winner := self.race.winner):
            return None
        self._records_are_saved = True
        starters = {score.entrant.driver_id for score in self.race.scores if score.entrant.is_guest} - {""}
        return partial(record_race, starters, winner.entrant.driver_id if winner.entrant.is_guest else "")

    def advance_behind_results(self, dt: float) -> None:
        self.advance(dt)
        if self.race.over:
            self.scene.live.recorder = None  # the replay ends with the race

    def _cross_the_line(self, seat: int, score: Score) -> None:
        lap = self.recorder.last_lap(score)
        if lap:
            _, valid = score.laps[-1]
            self.lap_done(seat, lap, valid=valid and len(score.laps) not in score.laps_stood_in)
        if score.time_s is not None:
            self.app.audio.play("finish")
        elif lap and lap is self.new_record:
            self.app.audio.play("best")
        else:
            self.app.audio.play("lap")

    def lap_done(self, seat: int, lap: Lap, valid: bool) -> None:
        model = self._model_of(seat)
        best = self._bests[model]
        if valid and (not best or lap.time_s < best.time_s):
            self._bests[model] = self.new_record = lap
            self.app.save(partial(save_lap, Course(self.race.track, model), lap))
        if champion := self._champions[model]:
            self.losses[seat] = corner_losses(self.race.track, lap, champion)

    def finish(self) -> None:
        self.keep_replay()
        self.app.show(ResultsScreen(self.app, self))

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        coach_line = self._coach_lines.get(self._model_of(pane)) if self.race.players else None
        if self.coach_switch.coach and coach_line:
            coach_line.draw(canvas, self.scene.views[pane], self.app.preferences.units)
        super().draw_on_road(canvas, pane)

    def tags(self, pane: int) -> dict[int, Tag]:
        players = {
            score.index: Tag(score.entrant.name.upper().replace("PLAYER ", "P"), scheme_of(score.entrant.livery).colour)
            for seat, score in enumerate(self.race.players)
            if self.race.time_s < self._named_until_s or seat != pane or self.watching
        }
        return players | super().tags(pane)

    def draw_hud(self, canvas: Canvas, pane: int) -> list[FRect]:
        covered = self.draw_panels(canvas, pane)
        if self._verdict_is_due(pane):
            covered.append(self._draw_verdict(canvas, pane))
        if self.watching:
            back = f"An autopilot has your car. Press {self.app.key_for('watch')} to take it back."
            covered.append(draw_banner(canvas, "WATCHING", back, False, self.clearances[pane].message_box))
        elif self.messages and (message := self.messages[pane].current(self._reset_key(pane))):
            covered.append(draw_banner(canvas, *message, self.clearances[pane].message_box))
        elif prompt := self._prompt.message(self._nearest_rival, overlay_is_on=bool(self.shown)):
            covered.append(draw_banner(canvas, *prompt, self.clearances[pane].message_box))
        return covered

    def draw_calls(self, canvas: Canvas, pane: int, hud: Sequence[FRect]) -> None:
        if not self.race.players or not self.app.preferences.corner_calls:
            return
        score = self.race.players[pane]
        car = self.race.cars[score.index]
        call = self._callers[pane].call(car.lap.station_m, car.speed_ms, self.scene.views[pane].sees)
        if call and score.time_s is None and not car.lap.wrong_way and self.scene.subjects[pane] == score.index:
            way = self.clearances[pane].way
            self._signs[pane].draw(canvas, self.race.track, call, self.app.preferences.units, way, hud)

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        """The HUD without its passing messages. Returns the boxes that it covers."""
        return super().draw_hud(canvas, pane)

    def _reset_key(self, seat: int) -> str:
        return key_of(self.app, "reset", self._devices[seat])

    def _verdict_is_due(self, seat: int) -> bool:
        if not self.coach_switch.coach or seat not in self.losses:
            return False
        car = self.race.cars[self.race.players[seat].index]
        return bool(self.race.time_s - car.lap.started_s < VERDICT_SHOWN_S)

    def _draw_verdict(self, canvas: Canvas, seat: int) -> FRect:
        losses = self.losses[seat]
        units = self.app.preferences.units
        if self.split:
            return draw_verdict(canvas, (canvas.width / 2 + 5, canvas.height - EDGE), "midbottom", losses, units)
        top = EDGE + 120  # under the times
        return draw_verdict(canvas, (canvas.width - EDGE, top), "topright", losses, units)

    def hints(self, pane: int) -> Hints:
        if not self.race.players:
            return super().hints(pane)
        key = self.app.key_for
        if self.shown and not self.split:
            return (
                (key("next"), "Next driver"),
                (key("watch"), "Back to your car" if self.watching else "Watch them"),
                (key("overlay"), "Hide"),
            )
        if self.race.time_s > CONTROLS_SHOWN_S:
            return ()
        hints = driving_hints(self.app, self._devices[pane])
        hints.append((self._reset_key(pane), "Reset"))
        if len(self.race.players) > 2:
            return hints[-MOST_HINTS_IN_A_QUARTER:]
        if not self.split:
            hints += [(key("overlay"), "Waypoints"), (key("coach"), "Coach"), (self.pause_key, "Pause")]
        return hints
