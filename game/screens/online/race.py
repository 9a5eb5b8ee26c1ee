"""An online race. It cannot be paused: under its menu it goes on, and a stand-in has the player's car."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import FRect

from game.drawing.hud import draw_banner
from game.drawing.messages import Message
from game.input.bindings import Command
from game.online.predicted import PredictedRace
from game.online.session import OnlineRace, OnlineSession
from game.race.events import Request, ResetCar, Retire, StandIn
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.pause import PauseScreen
from game.screens.kit.screen import Host
from game.screens.race import RaceScreen
from game.screens.racing.pausing import RETIRING
from game.screens.racing.results import ResultsScreen
from game.screens.racing.viewing import Hints
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.control import Control

ABOUT_ENDING = "Stand-ins will finish the race at once for every player who is still in it."


class Exits(NamedTuple):
    to_lobby: Callable[[], object]  # or to a championship's standings, which lead there
    leave_game: Callable[[], object]  # it asks first
    cut_short: Callable[[], object] | None  # only the host has this


class OnlineRaceScreen(RaceScreen):
    has_intro = False
    setup: OnlineRace
    race: PredictedRace
    session: OnlineSession

    def __init__(self, app: Host, setup: OnlineRace, exits: Exits) -> None:
        super().__init__(app, setup)
        self.exits: Exits | None = exits
        """None once the player is no longer in the game."""
        self.has_final = False
        self._has_shown_results = False

    def make_race(self) -> PredictedRace:
        return PredictedRace(self.plan, self.setup.feed, self.setup.client)

    def make_session(self) -> OnlineSession:
        return OnlineSession(self.setup, self.race)

    def go_on_behind(self, dt: float) -> None:
        """Call on every frame, whichever of its menus is up."""
        shown = self.app.screen
        if shown is not self and not isinstance(shown, ResultsScreen):
            self.advance(dt)
        if self.race.players and not self.race.over:
            self.race.request(StandIn(self.player.index, self.watching or shown is not self))
        if self.race.has_final and not self.has_final:
            self.has_final = True
            self.leave()
            if not self._has_shown_results:
                self.finish()

    def finish(self) -> None:
        self._has_shown_results = True
        super().finish()

    def run_command(self, asked: Command) -> None:
        if asked.action == "pause":
            self._open_menu()
        else:
            super().run_command(asked)

    def _open_menu(self) -> None:
        app = self.app
        is_driving = any(score.is_racing for score in self.race.players)
        items: list[Control] = []
        ways_out = self.ways_out()
        if is_driving:
            retire = partial(self._ask, Retire(self.player.index))
            items.append(Action("Reset to the track", partial(self._ask, ResetCar(self.player.index))))
            ways_out.insert(0, self._after_asking("Retire", "Retire from this race?", RETIRING, retire))
        else:
            items += self.ways_on()
        if self.exits and self.exits.cut_short and not self.race.over:
            ways_out.insert(-1, self._after_asking("End the race", "End the race now?", ABOUT_ENDING, self._cut_short))
        menu = PauseScreen(app, self, items, *ways_out)
        menu.heading = "A STAND-IN IS DRIVING" if is_driving else "THE RACE GOES ON"
        app.show(menu)

    def _after_asking(self, label: str, question: str, about: str, agreed: Callable[[], object]) -> Action:
        app = self.app
        return Action(label, lambda: app.show(ConfirmScreen(app, app.screen, question, about, label, agreed)))

    def _ask(self, request: Request) -> None:
        self.race.request(request)
        self.app.show(self)

    def _cut_short(self) -> None:
        if self.exits and self.exits.cut_short:
            self.exits.cut_short()
        self.app.show(self)

    def ways_on(self) -> list[Action]:
        if not (exits := self.exits):
            return []

        def go() -> None:
            self.leave()
            exits.to_lobby()

        return [Action("Standings" if self.setup.feed.start.title else "Lobby", go)]

    def ways_out(self) -> list[Action]:
        return [
            Action("Leave the game", self.exits.leave_game) if self.exits else Action("Main menu", self.app.show_menu)
        ]

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        covered = super().draw_panels(canvas, pane)
        if not self.race.players and (message := self._network_message()):
            covered.append(draw_banner(canvas, *message, self.clearances[pane].message_box))
        return covered

    def hints(self, pane: int) -> Hints:
        return [(key, "Menu" if key == self.pause_key else use) for key, use in super().hints(pane)]

    def message(self, seat: int) -> Message | None:
        return self._network_message() or super().message(seat)

    def _network_message(self) -> Message | None:
        live = self.session.live
        if not live.has_begun:
            return Message("WAITING FOR THE OTHERS", "The lights begin when everyone has loaded the race")
        if live.is_silent and not self.session.finished:
            return Message("NO WORD FROM THE HOST", "The race goes on if the connection comes back", warning=True)
        return None
