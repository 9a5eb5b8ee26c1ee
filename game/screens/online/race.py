"""An online race. It cannot be paused: under its menu it goes on, and a stand-in has the player's car."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pygame import FRect

from game.drawing.banners import draw_banner
from game.drawing.messages import RaceMessage
from game.input.bindings import Command
from game.online.party import Party
from game.online.predicted import PredictedRace
from game.online.session import OnlineRace, OnlineSession
from game.race.events import Request, ResetCar, Retire, StandIn
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.pause import PauseScreen
from game.screens.kit.playing import PlayScreen
from game.screens.kit.screen import Host
from game.screens.online.boards import draw_way_in
from game.screens.race import RaceScreen
from game.screens.racing.pausing import RETIRING
from game.screens.racing.results import ResultsScreen
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.control import Control, Hints

ABOUT_ENDING = "Stand-ins will finish the race at once for every player who is still in it."


class Exits(NamedTuple):
    party: Party
    to_lobby: Callable[[], object]  # in a championship it opens the standings, which lead to the lobby
    leave_game: Callable[[], object]  # asks the player first


class OnlineMenuScreen(PauseScreen):
    """A race's menu with the game's address and code on it, for a friend who has to join again."""

    def __init__(self, parent: PlayScreen, party: Party, offers: Sequence[Control], *ways_out: Action) -> None:
        super().__init__(parent.app, parent, offers, *ways_out)
        self._party = party

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        draw_way_in(canvas, self._party.addresses, self._party.client.invitation.code)


class OnlineRaceScreen(RaceScreen):
    has_intro = False
    setup: OnlineRace
    race: PredictedRace
    session: OnlineSession

    def __init__(self, app: Host, setup: OnlineRace, exits: Exits) -> None:
        super().__init__(app, setup)
        self.exits: Exits | None = exits
        """The ways out of the race. None once the player is no longer in the game."""
        self.has_final = False
        self._has_shown_results = False

    @property
    def is_driving(self) -> bool:
        return any(score.is_racing for score in self.race.players)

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
            if self.race.was_cut_short:
                self.app.notify("The race was ended early, and a stand-in finished it for you.", warning=False)
            if not self._has_shown_results:
                self.finish()

    def finish(self) -> None:
        self._has_shown_results = True
        super().finish()

    def run_command(self, asked: Command) -> None:
        if asked.action != "pause":
            super().run_command(asked)
        elif self.exits:
            self._open_menu(self.exits.party)

    def _open_menu(self, party: Party) -> None:
        items: list[Control] = [*self.ways_on()]
        ways_out = []
        if self.is_driving:
            items = [Action("Reset to the track", partial(self._ask, ResetCar(self.player.index)))]
            retire = partial(self._ask, Retire(self.player.index))
            ways_out.append(self._after_asking("Retire", "Retire from this race?", RETIRING, retire))
        if party.hosting and not self.race.over:
            end = partial(self._cut_short, party)
            ways_out.append(self._after_asking("End the race", "End the race now?", ABOUT_ENDING, end))
        menu = OnlineMenuScreen(self, party, items, *ways_out, *self.ways_out())
        menu.heading = "A STAND-IN IS DRIVING" if self.is_driving else "THE RACE GOES ON"
        self.app.show(menu)

    def _after_asking(self, label: str, question: str, about: str, agreed: Callable[[], object]) -> Action:
        app = self.app
        return Action(label, lambda: app.show(ConfirmScreen(app, app.screen, question, about, label, agreed)))

    def _ask(self, request: Request) -> None:
        self.race.request(request)
        self.app.show(self)

    def _cut_short(self, party: Party) -> None:
        party.order("cut short")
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
        if not self.exits:
            return ()
        return [(key, "Menu" if key == self.pause_key else use) for key, use in super().hints(pane)]

    def message(self, seat: int) -> RaceMessage | None:
        return self._network_message() or super().message(seat)

    def _network_message(self) -> RaceMessage | None:
        live = self.session.live
        if not live.has_begun:
            return RaceMessage("WAITING FOR THE OTHERS", "The lights begin when everyone has loaded the race")
        if live.is_silent and not self.session.finished:
            return RaceMessage("NO WORD FROM THE HOST", "The race goes on if the connection comes back", warning=True)
        return None
