"""A race with one player, up to four on a split screen, or none to watch."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame
from pygame import FRect

from game.drawing.banners import draw_banner
from game.drawing.messages import Messages, RaceMessage
from game.drawing.tags import Tag
from game.input.bindings import Command
from game.input.keyboard import KeyboardPilot
from game.input.pads import PAD_PRESS
from game.jobs import Job, Queue
from game.liveries import scheme_of
from game.race.events import Event, Finished, PitStop, PlayerLap, ResetCar, Retired, StandIn
from game.race.laps.lap import Lap
from game.race.live import MOST_CATCH_UP_S, LiveRace
from game.race.mode import Mode
from game.race.modes.rules import race_from
from game.race.plan import ENDLESS, LocalPlayer
from game.race.race import Race
from game.race.replays.recording import Replay
from game.race.session import Session
from game.race.setup import RaceSetup
from game.race.state import Score
from game.screens.kit.hints import key_of, starting_hints
from game.screens.kit.playing import INTERRUPTIONS
from game.screens.kit.screen import Host, Screen, WayBack
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.racing.calling import CallOuts
from game.screens.racing.coaching import Coach
from game.screens.racing.finish import draw_finish
from game.screens.racing.highlights import HighlightsScreen
from game.screens.racing.intro import Intro
from game.screens.racing.pausing import Offers, leaving_action, pause_screen
from game.screens.racing.pit_radio import PitRadio
from game.screens.racing.replay import ReplayScreen
from game.screens.racing.results import ResultsScreen
from game.screens.racing.viewing import PAUSE, ViewingScreen
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.control import Hints

CONTROLS_SHOWN_S = 6.0
OWN_TAG_SHOWN_S = 1.0
"""A player's car has a name tag until this long after the start."""
RESULTS_AFTER_S = 3.0


class RaceScreen(ViewingScreen[LiveRace]):
    """Shows a session of any mode. A subclass overrides only the hooks that docs/tasks/own-mode.md lists."""

    has_intro = True

    def __init__(self, app: Host, setup: Mode, way_back: WayBack | None = None) -> None:
        self.app = app  # for `make_race`
        self.setup = setup
        self.way_back = way_back
        self.plan = setup.plan(app.preferences.identity)
        self.race = race = self.make_race()
        self.session = self.make_session()
        self._guest = next((score for score in race.scores if score.entrant.is_guest), None)
        self.player = race.player or self._guest or race.scores[0]
        """The first player or, with none, the car that is followed at the start."""
        followed = [score.index for score in race.players or [self.player]]
        super().__init__(app, self.session.live, followed, driving=bool(race.players))
        self.pointer = not race.players

        self.messages = [Messages(race, score) for score in race.players]
        self._call_outs = CallOuts(app, race, self._nearest_rival)
        self.coach = Coach(race, setup.coaching, app.preferences)
        self._radios = [PitRadio(race, race.pits, score) for score in race.players] if race.pits else []
        driven_by = (score.entrant.driven_by for score in race.scores)
        self._devices = [each.devices for each in driven_by if isinstance(each, LocalPlayer)]
        for score, devices in zip(race.players, self._devices, strict=True):
            race.join(KeyboardPilot(app.keys, race.world, score.index, app.preferences, devices))

        self._running_on: Job[None] | None = None
        self._finished_for_s = 0.0
        self._named_until_s = OWN_TAG_SHOWN_S
        self.intro = self._begin_intro() if self.has_intro else None

    @property
    def split(self) -> bool:
        return len(self.race.players) > 1

    @property
    def _in_background(self) -> bool:
        """Whether a job is stepping the race, so that the frame's thread must leave it alone."""
        return self._running_on is not None and not self._running_on.done

    def make_race(self) -> Race:
        return race_from(self.plan)

    def make_session(self) -> Session:
        return Session(self.setup, self.race)

    def again(self) -> Screen:
        """The same race from the start."""
        again = type(self)(self.app, self.setup)
        again.way_back = self.way_back
        return again

    def restart(self) -> None:
        def without_intro() -> Screen:
            again = self.again()
            if isinstance(again, RaceScreen):
                again.end_intro()
            return again

        self.leave()
        self.app.load(without_intro)

    def _begin_intro(self) -> Intro | None:
        """A race has an intro only if it has rivals and a last lap."""
        race = self.race
        if len(race.scores) <= max(len(race.players), 1) or race.laps == ENDLESS:
            return None
        occasion = self.setup.occasion(race)
        intro = Intro(race, occasion.title if occasion else "")
        self.scene.framing = intro.frame
        self.scene.update(0.0)
        return intro

    def end_intro(self) -> None:
        self.intro = self.scene.framing = None
        self.scene.update(0.0)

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

        return leaving_action(self.app, self.race, label, leave_and_go)

    def watch_replay(self, kind: Callable[[Host, Replay, Screen], Screen] = ReplayScreen) -> None:
        parent = self.app.screen
        replay = self.session.keep_replay()
        self._start_saves()
        self.app.load(lambda: kind(self.app, replay, parent))

    def _start_saves(self) -> None:
        for save in self.session.take_saves():
            self.app.save(save)

    def ways_on(self) -> list[Action]:
        """What the results offer, before the replay and the main menu."""
        restart = Action("Restart", self.restart)
        setup = self.setup
        if not isinstance(setup, RaceSetup) or self.way_back:
            return [restart]
        seats = setup.seats if self.split else ()
        change = partial(self.app.load, lambda: RaceSetupScreen(self.app, setup.players, seats))
        return [
            self.leaving("Next race", partial(self._race_next, setup)),
            restart,
            self.leaving("Change race", change),
        ]

    def _race_next(self, setup: RaceSetup) -> None:
        self.app.load(lambda: type(self)(self.app, setup.on_next_track()))
        if isinstance(self.app.screen, RaceScreen):
            self.app.preferences.track = self.app.screen.race.track.id

    def ways_out(self) -> list[Action]:
        """The main menu comes last. After a race for points, the standings are the way back."""
        main_menu = self.leaving("Main menu", self.app.show_menu)
        if not self.way_back or (self.race.finished and self.setup.occasion(self.race)):
            return [main_menu]
        return [self.leaving(self.way_back.label, self.way_back.go), main_menu]

    def handle(self, event: pygame.Event) -> None:
        if self.intro and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, PAD_PRESS):
            self.end_intro()
        if event.type in INTERRUPTIONS and self.race.players:
            self.run_command(PAUSE)
        else:
            super().handle(event)

    def run_command(self, asked: Command) -> None:
        if asked.action == "pause":
            self._pause()
        elif asked.action == "coach":
            self.coach.switch.coach = not self.coach.switch.coach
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
                    self.messages[0].announce(RaceMessage("YOU ARE DRIVING", "This lap sets no record"))
                self.race.request(StandIn(self.player.index, self.watching))

    def _pause(self) -> None:
        if self.way_back and self.way_back.on_pause:
            self.way_back.go()
            return
        coach = Choice("Coach", self.coach.switch, "coach", (False, True))
        offers = Offers(self._hurry_to_results, self.restart, self.watch_replay, coach, self.ways_out())
        self.app.show(pause_screen(self, self.race, offers))

    def _hurry_to_results(self) -> None:
        """If the player gives up waiting, the race goes on from wherever it has got to."""
        self.app.show(self)
        if self.intro:
            self.end_intro()
        if not self._in_background:
            self._running_on = self.app.jobs.run(
                self.session.run_for_results, lambda _: self.finish(), queue=Queue.LOADING
            )
            self.app.wait(self._running_on, "RACING")

    def first_shown(self) -> Score:
        """The rival that the player was just told of, or else one that has some of the player's line, or a guest."""
        copiers = [score for score in self.race.scores if score.copied_waypoints]
        prompted = self._call_outs.prompt.rival
        return prompted or (self.nearest(copiers) if copiers else self._guest) or super().first_shown()

    def _nearest_rival(self) -> Score:
        return self.nearest([score for score in self.race.scores if not score.entrant.is_guest])

    def update(self, dt: float) -> None:
        if self._in_background:
            return
        if self.intro:
            self.intro.update(min(dt, MOST_CATCH_UP_S))
            self.scene.update(dt, rate=0.0)
            if self.intro.left_s <= 0:
                self.end_intro()
        else:
            self.advance(dt)
        self.sound(self.intro.left_s if self.intro else 0.0)
        if self.session.finished:
            self._finished_for_s += dt
            if self._finished_for_s > RESULTS_AFTER_S:
                self._finished_for_s = 0.0
                self._show_results()

    def _show_results(self) -> None:
        """The other cars finish first. A player who gives up waiting for them sees the results fill in."""
        if self.session.can_run_on and not self._running_on:
            self._hurry_to_results()
        else:
            self.finish()

    def advance(self, dt: float) -> None:
        """The race goes on behind its results too."""
        if not self._in_background:
            for event in self.session.advance(dt):
                self.take_event(event)
            self._call_outs.look()
            self.directing.update()
            self.scene.update(dt)
            self._start_saves()

    def take_event(self, event: Event) -> None:
        score = self.race.scores[event.car]
        self._call_outs.hear(event)
        if isinstance(event, Retired) and score.entrant.is_bot:
            self.app.notify(f"{score.entrant.name} has retired: {event.why}")
        if score not in self.race.players:
            return
        seat = self.race.players.index(score)
        self.messages[seat].take(event)
        if isinstance(event, Finished) and self.watching:
            self.scene.subject = score.index
        if isinstance(event, PitStop):
            self.app.audio.play("wrench")
        if isinstance(event, PlayerLap):
            self.lap_done(seat, event.lap, event.counts)
            self.app.audio.play("finish" if score.time_s is not None else "best" if event.is_record else "lap")

    def lap_done(self, seat: int, lap: Lap, valid: bool) -> None:
        self.coach.judge(seat, lap)

    def finish(self) -> None:
        self.session.keep_replay()
        self._start_saves()
        highlights = Action("Highlights", partial(self.watch_replay, HighlightsScreen))
        ways_on = [*self.ways_on(), highlights, Action("Replay", self.watch_replay)]
        self.app.show(
            ResultsScreen(self, self.session, self.advance, ways_on, self.ways_out(), self.coach.losses.get(0))
        )

    def draw(self, surface: pygame.Surface) -> None:
        if self.intro:
            self.draw_world(surface)
            self.intro.draw(Canvas(surface, centred=True), "A" if self.app.using_pad else "Enter")
        else:
            super().draw(surface)

    def warm_up(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        self.draw(surface)

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        if self.race.players:
            self.coach.draw_line(canvas, self.scene.views[pane], pane)
        super().draw_on_road(canvas, pane)

    def tags(self, pane: int) -> dict[int, Tag]:
        players = {
            score.index: Tag(score.entrant.name.upper().replace("PLAYER ", "P"), scheme_of(score.entrant.livery).colour)
            for score in self.race.players
            if self.race.time_s < self._named_until_s or self.split or self.watching
        }
        return players | super().tags(pane)

    def draw_hud(self, canvas: Canvas, pane: int) -> list[FRect]:
        if flag := draw_finish(canvas, self.race, pane):
            return [flag]
        covered = self.draw_panels(canvas, pane)
        if verdict := self.coach.draw_verdict(canvas, pane):
            covered.append(verdict)
        if self.watching:
            back = f"An autopilot has your car. Press {self.app.key_for('watch')} to take it back."
            covered.append(draw_banner(canvas, "WATCHING", back, False))
        elif self.messages and (message := self.message(pane)):
            covered.append(draw_banner(canvas, *message, self.clearances[pane].message_box))
        return covered

    def message(self, seat: int) -> RaceMessage | None:
        """A warning comes first, and then the way into the pits."""
        message = self.messages[seat].current(key_of(self.app, "reset", self._devices[seat]))
        radio = self._radios[seat].message(self.pit_key(seat)) if self._radios else None
        return message if message and message.warning else radio or message

    def pit_key(self, pane: int) -> str:
        return key_of(self.app, "pit", self._devices[pane]) if self._radios and not self.watching else ""

    def draw_calls(self, canvas: Canvas, pane: int, hud: Sequence[FRect]) -> None:
        if not self.race.players or self.watching:
            return
        self._call_outs.draw(canvas, pane, self.clearances[pane], hud, overlay_is_on=bool(self.shown))
        if self.app.preferences.corner_calls:
            view, way = self.scene.views[pane], self.clearances[pane].way
            self.coach.draw_sign(canvas, view, pane, way, hud, self.scene.frame_s)

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        """The HUD without its passing messages. Returns the boxes that it covers."""
        return super().draw_hud(canvas, pane)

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
            hide = key("overlay"), "Hide, and drive" if self.watching and self.shows_figure else self.next_overlay_step
            return [(key("next"), "Next driver"), watch, hide] if len(self.race.scores) > 1 else [hide]
        if self.race.time_s > CONTROLS_SHOWN_S:
            return ()
        return starting_hints(self.app, self._devices[pane], len(self.race.players), self.pause_key)
