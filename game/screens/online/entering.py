"""The ways into an online game: hosting one, and finding one to join."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from pygame import FRect

from game.jobs import Job
from game.online import discovery
from game.online.addresses import LONGEST_CODE, Address, parse_address
from game.online.client import Invitation
from game.online.discovery import Finder, FoundGame
from game.online.party import Party
from game.race.setup import RaceSetup
from game.screens.kit.dialogs import TextScreen
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.online.lobby import LobbyScreen, join
from game.storage.identity import LONGEST_NAME, NAMELESS
from game.widgets.buttons import Action
from game.widgets.canvas import Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Menu, grid

GAMES = FRect(64, 112, 1152, 420)
ABOUT = FRect(64, 542, 1152, 52)
FIRST_BUTTON = FRect(64, 604, 572.5, 46)
LONGEST_ADDRESS = 260
NONE_FOUND = "No game has been found on this network yet. A friend opens one with Play together, Host a game."
OVER_THE_INTERNET = (
    "For a game on another network, type its address. "
    "You need a VPN that you share with the host, or the host must forward a UDP port on their router."
)


def with_a_name(app: Host, go: Callable[[], object]) -> None:
    """A player who is still called "You" is asked for a name first."""

    def name(text: str) -> None:
        if text.strip():
            app.preferences.identity = structs.replace(app.preferences.identity, name=text.strip())
        go()

    if app.preferences.identity.name == NAMELESS:
        app.show(TextScreen(app, app.screen, "What should the others call you?", "Player", LONGEST_NAME, name))
    else:
        go()


def host(app: Host) -> None:
    """Host a game, which opens with the single race that the player last set up."""

    def open_game() -> Screen:
        preferences = app.preferences
        race = RaceSetup.with_chosen_field(preferences, Picker(preferences).course).on_chosen_day(preferences)
        return LobbyScreen(app, Party.hosted(app.jobs, preferences.identity.name, race))

    with_a_name(app, partial(app.load, open_game))


def look_for_games(app: Host) -> None:
    parent = app.screen
    with_a_name(app, lambda: app.show(JoinScreen(app, parent)))


class JoinScreen(MenuScreen):
    """Lists the games on the local network. It listens for them only while it is on show."""

    title = "Join a game"

    def __init__(self, app: Host, parent: Screen) -> None:
        super().__init__(app, parent)
        columns = [Column("Games on this network", 24, 600), Column("Address", 760, 360)]
        self._games = ListBox[FoundGame](GAMES, columns, _cells, lambda game: self._ask_code(game.address), "Join")
        self._games.empty = NONE_FOUND
        buttons = [Action("Type an address", self._ask_address), Action("Back", self.back)]
        self.menu = Menu([self._games, *grid(buttons, FIRST_BUTTON, columns=2)])
        self._finder: Job[Finder] | None = None
        self._typed_address = self._typed_code = ""

    def update(self, dt: float) -> None:
        super().update(dt)
        self._finder = self._finder or self.app.jobs.run(discovery.Finder)
        if self._finder.done:
            self._games.fill(self._finder.result().games, self._games.index)

    def on_hide(self) -> None:
        super().on_hide()
        if finder := self._finder:
            self._finder = None
            self.app.jobs.run(lambda: finder.result().close())

    def draw_content(self, canvas: Canvas) -> None:
        canvas.panel(ABOUT, radius=8)
        canvas.text(OVER_THE_INTERNET, (ABOUT.left + 18, ABOUT.centery), 15, wrap=ABOUT.width - 36)

    def _ask_address(self) -> None:
        def take(text: str) -> None:
            self._typed_address = text
            self._ask_code(parse_address(text))

        question = "What is the address that the host shows?"
        self.app.show(TextScreen(self.app, self, question, self._typed_address, LONGEST_ADDRESS, take))

    def _ask_code(self, address: Address) -> None:
        def take(code: str) -> None:
            self._typed_code = code
            join(self.app, Invitation(address, code))

        question = "What is the code that the host shows?"
        self.app.show(TextScreen(self.app, self, question, self._typed_code, LONGEST_CODE, take))


def _cells(game: FoundGame) -> list[str]:
    return [game.name, str(game.address)]
