"""The ways to play with others. The online screens are slow to import, so they are left until one is chosen."""

from collections.abc import Callable
from functools import partial

from game import online
from game.jobs import Queue
from game.race.field.grid import Seat
from game.screens.front import FIRST_ENTRY, FrontScreen
from game.screens.kit.screen import Host, Screen
from game.screens.modes.joining import JoiningScreen
from game.screens.modes.race_setup import RaceSetupScreen
from game.widgets.buttons import Action
from game.widgets.control import Control
from game.widgets.menu import Menu


class TogetherScreen(FrontScreen):
    def __init__(self, app: Host, title: Screen) -> None:
        super().__init__(app, title)
        self._split = Action(
            "Split screen", self.opener(JoiningScreen, self._set_up_for), "Up to four at one computer."
        )
        self._host = Action("Host a game", partial(self._go_online, True), "Friends join you over a network.")
        self._join = Action("Join a game", partial(self._go_online, False), "Race in a friend's game.")
        self._lobby = Action("Back to the lobby", self._to_lobby, "You are still in an online game.")
        self._back = Action("Back", self.back)
        self.menu = Menu(self._rows(), FIRST_ENTRY)

    def _rows(self) -> list[Control]:
        return (
            [self._lobby, self._split, self._back]
            if self.app.party
            else [self._split, self._host, self._join, self._back]
        )

    def update(self, dt: float) -> None:
        super().update(dt)
        self.menu.offer(self._rows())

    def _set_up_for(self, seats: tuple[Seat, ...], joining: Screen) -> Screen:
        return RaceSetupScreen(self.app, len(seats), seats, joining)

    def _to_lobby(self) -> None:
        if self.app.party:
            self.app.party.show_lobby()

    def _go_online(self, is_hosting: bool) -> None:
        def import_screens() -> Callable[[Host], None]:
            online.require_libraries()
            from game.screens.online.entering import host, look_for_games

            return host if is_hosting else look_for_games

        self.app.wait(self.app.jobs.run(import_screens, lambda go: go(self.app), queue=Queue.LOADING))
