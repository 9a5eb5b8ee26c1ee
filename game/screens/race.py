"""A race with one player, up to four on a split screen, or none to watch."""

from collections.abc import Callable, Sequence
from functools import partial
from types import SimpleNamespace

import pygame
from pygame import FRect

from game.drawing.coach import CoachLine, draw_verdict
from game.drawing.hud import EDGE, draw_banner
from game.drawing.messages import Message, Messages
from game.drawing.signs import CornerSign
from game.drawing.tags import Tag
from game.input.bindings import Command
from game.input.keyboard import KeyboardPilot
from game.jobs import Job, Queue
from game.liveries import scheme_of
from game.race.events import Event, PitStop, PlayerLap, ResetCar, Retired, StandIn
from game.race.laps.calls import Caller, grip_left
from game.race.laps.champion import champion_lap
from game.race.laps.coach import Loss, corner_losses
from game.race.laps.lap import Lap
from game.race.live import LiveRace
from game.race.mode import Mode
from game.race.modes.rules import race_from
from game.race.plan import ENDLESS, LocalPlayer
from game.race.race import Race
from game.race.session import Session
from game.race.setup import RaceSetup
from game.race.state import Score
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.hints import driving_hints, key_of
from game.screens.kit.pause import PauseScreen
from game.screens.kit.playing import INTERRUPTIONS
from game.screens.kit.screen import Host, Screen, WayBack
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.racing.pit_radio import PitRadio
from game.screens.racing.prompts import OverlayPrompt
from game.screens.racing.replay import ReplayScreen
from game.screens.racing.results import ResultsScreen
from game.screens.racing.viewing import PAUSE, Hints, ViewingScreen
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from physics.course import Course

CONTROLS_SHOWN_S = 6.0
MOST_HINTS_IN_A_QUARTER = 4
OWN_TAG_SHOWN_S = 1.0
"""A player's car has a name tag until this long after the start."""
RESULTS_AFTER_S = 2.0
VERDICT_SHOWN_S = 10.0
GIVING_UP = "It will have no result. A record lap that you set in it is kept."


class RaceScreen(ViewingScreen[LiveRace]):
    """Shows a session of any mode. A subclass overrides only the hooks that docs/modes.md lists."""

    def __init__(self, app: Host, setup: Mode, way_back: WayBack | None = None) -> None:
        self.app = app  # for `make_race`
        self.setup = setup
        self.way_back = way_back
        self.plan = setup.plan(app.preferences.identity)
        self.race = race = self.make_race()
        self.session = Session(setup, race)
        self._guest = next((score for score in race.scores if score.entrant.is_guest), None)
        self.player = race.player or self._guest or race.scores[0]
        """The first player or, with none, the car that is followed at the start."""
        followed = [score.index for score in race.players or [self.player]]
        super().__init__(app, self.session.live, followed, driving=bool(race.players))
        self.pointer = not race.players

        self.losses: dict[int, list[Loss]] = {}
        """For each seat, the coach's verdict on its last lap."""
        self.messages = [Messages(race, score) for score in race.players]
        self.champions = {
            model: None if setup.coaching == "none" or race.tyres_matter else champion_lap(Course(race.track, model))
            for model in self.session.records
        }
        """For each car that a player drives, the lap that the coach teaches from."""
        self._coach_lines = {model: CoachLine(race.track, lap) for model, lap in self.champions.items() if lap}
        self._coach_switch = SimpleNamespace(coach=True) if setup.coaching == "on" else app.preferences
        self._callers = [Caller(race.course_of(score)) for score in race.players]
        self._radios = [PitRadio(race, race.pits, score) for score in race.players] if race.pits else []
        self._signs = [CornerSign() for _ in race.players]
        driven_by = (score.entrant.driven_by for score in race.scores)
        self._devices = [each.devices for each in driven_by if isinstance(each, LocalPlayer)]
        for score, devices in zip(race.players, self._devices, strict=True):
            race.join(KeyboardPilot(app.keys, race.world, score.index, app.preferences, devices))

        self._running_on: Job[None] | None = None
        self._finished_for_s = 0.0
        self._named_until_s = OWN_TAG_SHOWN_S
        self._prompt = OverlayPrompt(app, race)

    @property
    def split(self) -> bool:
        return len(self.race.players) > 1

    @property
    def _in_background(self) -> bool:
        """Whether a job is stepping the race, so that the frame's thread must leave it alone."""
        return self._running_on is not None and not self._running_on.done

    def make_race(self) -> Race:
        return race_from(self.plan)

    def again(self) -> Screen:
        """The same race from the start."""
        again = type(self)(self.app, self.setup)
        again.way_back = self.way_back
        return again

    def restart(self) -> None:
        self.leave()
        self.app.load(self.again)

    def leave(self) -> None:
        """Also called before this race is given up for another screen. If that load is cancelled, the race goes on."""

        def settle_and_save() -> None:
            self.session.leave()
            self.session.save_now()

        if self._in_background:
            return
        if self.session.must_settle:  # as a save, so that the next screen and the closing of the game wait for it
            self._running_on = self.app.jobs.save(settle_and_save)
        else:
            self.session.leave()
            self._start_saves()

    def leaving(self, label: str, go: Callable[[], object]) -> Action:
        """A button that leaves this race. A player who has begun it and not finished is asked first."""

        def leave_and_go() -> None:
            self.leave()
            go()

        def press() -> None:
            race = self.race
            if race.players and race.time_s > 0 and race.laps != ENDLESS and not race.finished:
                self.app.show(
                    ConfirmScreen(self.app, self.app.screen, "Give up this race?", GIVING_UP, "Leave", leave_and_go)
                )
            else:
                leave_and_go()

        return Action(label, press)

    def watch_replay(self) -> None:
        parent = self.app.screen
        replay = self.session.keep_replay()
        self._start_saves()
        self.app.load(lambda: ReplayScreen(self.app, replay, parent))

    def _start_saves(self) -> None:
        for save in self.session.take_saves():
            self.app.save(save)

    def ways_on(self) -> list[Action]:
        """What the results offer, before the replay and the main menu."""
        ways = [Action("Restart", self.restart)]
        setup = self.setup
        if not isinstance(setup, RaceSetup):
            return ways
        if not self.way_back:
            seats = setup.seats if self.split else ()
            another = partial(self.app.load, lambda: RaceSetupScreen(self.app, setup.players, seats))
            ways.append(self.leaving("Another race", another))
        return ways

    def ways_out(self) -> list[Action]:
        """The main menu comes last. After a race for points, the standings are the way back."""
        main_menu = self.leaving("Main menu", self.app.show_menu)
        if not self.way_back or (self.race.finished and self.setup.occasion(self.race)):
            return [main_menu]
        return [self.leaving(self.way_back.label, self.way_back.go), main_menu]

    def handle(self, event: pygame.Event) -> None:
        if event.type in INTERRUPTIONS and self.race.players:
            self.run_command(PAUSE)
        else:
            super().handle(event)

    def run_command(self, asked: Command) -> None:
        if asked.action == "pause":
            self._pause()
        elif asked.action == "coach":
            self._coach_switch.coach = not self._coach_switch.coach
        elif asked.action == "reset":
            for score, devices in zip(self.race.players, self._devices, strict=True):
                if asked.comes_from(devices):
                    self.race.request(ResetCar(score.index))
        elif asked.action == "pit":
            for radio, devices in zip(self._radios, self._devices, strict=False):
                if asked.comes_from(devices):
                    radio.press()
                    self.app.audio.play("move")
        else:
            super().run_command(asked)
            if self.race.players and not self.split:
                if self.player.has_stand_in and not self.watching:
                    self._named_until_s = self.race.time_s + 2 * OWN_TAG_SHOWN_S
                    self.messages[0].announce(Message("YOU ARE DRIVING", "This lap sets no record"))
                self.race.request(StandIn(self.player.index, self.watching))

    def _pause(self) -> None:
        if self.way_back and self.way_back.on_pause:
            self.way_back.go()
            return
        offers = self._pause_offers()
        ways_out = self.ways_out()
        if self.way_back and self.race.laps == ENDLESS:  # with no flag to wait for, this is how a player ends it
            offers.insert(0, ways_out.pop(0))
        self.app.show(PauseScreen(self.app, self, offers, *ways_out))

    def _pause_offers(self) -> list[Control]:
        driving = [score for score in self.race.players if score.time_s is None]
        offers: list[Control] = []
        if not self.race.players and not self.race.over:
            offers.append(Action("Skip to the flag", self._skip))
        for score in driving:
            label = f"Reset {score.entrant.name}" if self.split else "Reset to the track"
            offers.append(Action(label, partial(self._reset_and_resume, score)))
        offers.append(Action("Restart", self.restart))
        offers.append(Action("Replay so far", self.watch_replay))
        if driving:
            offers.append(Choice("Coach", self._coach_switch, "coach", (False, True)))
        return offers

    def _reset_and_resume(self, score: Score) -> None:
        self.race.request(ResetCar(score.index))
        self.app.show(self)

    def _skip(self) -> None:
        """If the player gives up waiting, the race goes on from wherever it has got to."""
        self.app.show(self)
        if not self._in_background:
            self._running_on = self.app.jobs.run(
                self.session.run_until_settled, lambda _: self.finish(), queue=Queue.LOADING
            )
            self.app.wait(self._running_on, "RACING")

    def first_shown(self) -> Score:
        """The rival that the player was just told of, or else one that has some of the player's line, or a guest."""
        copiers = [score for score in self.race.scores if score.copied_waypoints]
        return self._prompt.rival or (self.nearest(copiers) if copiers else self._guest) or super().first_shown()

    def _nearest_rival(self) -> Score:
        return self.nearest([score for score in self.race.scores if not score.entrant.is_guest])

    def update(self, dt: float) -> None:
        if self._in_background:
            return
        self.advance(dt)
        self.sound()
        if self.session.finished:
            self._finished_for_s += dt
            if self._finished_for_s > RESULTS_AFTER_S:
                self._finished_for_s = 0.0
                self.finish()

    def advance(self, dt: float) -> None:
        """The race goes on behind its results too."""
        if not self._in_background:
            for event in self.session.advance(dt):
                self.take_event(event)
            self.scene.update(dt)
            self._start_saves()

    def take_event(self, event: Event) -> None:
        score = self.race.scores[event.car]
        if isinstance(event, Retired):
            self.app.notify(f"{score.entrant.name} has retired: {event.why}")
        if score not in self.race.players:
            return
        seat = self.race.players.index(score)
        self.messages[seat].take(event)
        if isinstance(event, PitStop):
            self.app.audio.play("wrench")
        if isinstance(event, PlayerLap):
            self.lap_done(seat, event.lap, event.counts)
            self.app.audio.play("finish" if score.time_s is not None else "best" if event.is_record else "lap")

    def lap_done(self, seat: int, lap: Lap, valid: bool) -> None:
        if champion := self.champions[self.race.players[seat].entrant.model]:
            self.losses[seat] = corner_losses(self.race.track, lap, champion)

    def finish(self) -> None:
        self.session.keep_replay()
        self._start_saves()
        ways_on = [*self.ways_on(), Action("Replay", self.watch_replay)]
        self.app.show(ResultsScreen(self, self.session, self.advance, ways_on, self.ways_out(), self.losses.get(0)))

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        coach_line = self._coach_lines.get(self.race.players[pane].entrant.model) if self.race.players else None
        if self._coach_switch.coach and coach_line:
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
        elif self.messages and (message := self.message(pane)):
            covered.append(draw_banner(canvas, *message, self.clearances[pane].message_box))
        elif prompt := self._prompt.message(self._nearest_rival, overlay_is_on=bool(self.shown)):
            covered.append(draw_banner(canvas, *prompt, self.clearances[pane].message_box))
        return covered

    def message(self, seat: int) -> Message | None:
        """A warning comes first, and then the way into the pits."""
        message = self.messages[seat].current(self._reset_key(seat))
        radio = self._radios[seat].message(self.pit_key(seat)) if self._radios else None
        return message if message and message.warning else radio or message

    def pit_key(self, pane: int) -> str:
        return key_of(self.app, "pit", self._devices[pane]) if self._radios and not self.watching else ""

    def draw_calls(self, canvas: Canvas, pane: int, hud: Sequence[FRect]) -> None:
        if not self.race.players or not self.app.preferences.corner_calls:
            return
        score = self.race.players[pane]
        car = self.race.cars[score.index]
        call = self._callers[pane].call(
            car.lap.station_m, car.speed_ms, self.scene.views[pane].sees, grip_left(self.race, score)
        )
        is_racing = score.time_s is None and not (car.lap.wrong_way or car.lap.pitting)
        if call and is_racing and self.scene.subjects[pane] == score.index:
            way = self.clearances[pane].way
            units = self.app.preferences.units
            self._signs[pane].draw(canvas, self.race.track, call, units, way, hud, self.scene.frame_s)

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        """The HUD without its passing messages. Returns the boxes that it covers."""
        return super().draw_hud(canvas, pane)

    def _reset_key(self, seat: int) -> str:
        return key_of(self.app, "reset", self._devices[seat])

    def _verdict_is_due(self, seat: int) -> bool:
        if not self._coach_switch.coach or seat not in self.losses:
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
        if self.way_back and self.way_back.on_pause:
            others = [(key, use) for key, use in self._usual_hints(pane) if key != self.pause_key]
            return [*others, (self.pause_key, self.way_back.label)]
        return self._usual_hints(pane)

    def _usual_hints(self, pane: int) -> Hints:
        if not self.race.players:
            return super().hints(pane)
        key = self.app.key_for
        if self.shown and not self.split:
            watch = key("watch"), "Back to your car" if self.watching else "Watch them"
            hide = key("overlay"), "Hide, and drive" if self.watching else "Hide"
            return [(key("next"), "Next driver"), watch, hide] if len(self.race.scores) > 1 else [hide]
        if self.race.time_s > CONTROLS_SHOWN_S:
            return ()
        hints = driving_hints(self.app, self._devices[pane])
        hints.append((self._reset_key(pane), "Reset"))
        if len(self.race.players) > 2:
            return hints[-MOST_HINTS_IN_A_QUARTER:]
        if not self.split:
            hints += [(key("overlay"), "Waypoints"), (key("coach"), "Coach"), (self.pause_key, "Pause")]
        return hints
