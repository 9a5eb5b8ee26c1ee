"""The Race screen: a format, a track, a car and a difficulty."""

from typing import NamedTuple

import pygame
from pygame import FRect

from game.race.field.grid import MAX_PLAYERS, Seat
from game.screens.field.lineup import Lineup
from game.screens.kit.screen import Host, Screen
from game.screens.kit.setup import SETUP_ROW, HandOver, SetupScreen
from game.screens.modes.formats.championship import ChampionshipSeries
from game.screens.modes.formats.endurance import EnduranceRace
from game.screens.modes.formats.format import Format
from game.screens.modes.formats.single import SingleRace
from game.storage.preferences import RaceKind
from game.widgets.buttons import Action, ExplainedChoice
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.menu import Menu


class FormatEntry(NamedTuple):
    kind: RaceKind
    about: str
    players: range  # how many it takes, where 0 is a race to watch
    is_grand_prix: bool = False


FORMATS = {
    "Sprint": FormatEntry("single", "One race of a few laps, with no stops.", range(MAX_PLAYERS + 1)),
    "Grand Prix": FormatEntry(
        "single", "One race of about six minutes, with tyre wear and pit stops.", range(MAX_PLAYERS + 1), True
    ),
    "Championship": FormatEntry("championship", "Several tracks against one field, for points.", range(1, 2)),
    "Endurance": FormatEntry("endurance", "A long race against rivals that evolve as it goes.", range(2)),
}
FORMAT_CLASSES: dict[RaceKind, type[Format]] = {
    "single": SingleRace,
    "championship": ChampionshipSeries,
    "endurance": EnduranceRace,
}


class RaceSetupScreen(SetupScreen):
    """Sets up a race: for a split screen with `seats`, to be watched with no players, or online with `hand_over`."""

    def __init__(
        self,
        app: Host,
        players: int = 1,
        seats: tuple[Seat, ...] = (),
        parent: Screen | None = None,
        hand_over: HandOver | None = None,
    ) -> None:
        super().__init__(app, parent)
        self.hand_over = hand_over
        self.title = {0: "Watch a race", 1: "Race"}.get(players, "Split screen")
        self.lineup = Lineup(self, players, seats)
        self._offered = {name: entry for name, entry in FORMATS.items() if players in entry.players}
        if hand_over:
            self.title = "Online race"
            del self._offered["Endurance"]
        kinds = {entry.kind for entry in self._offered.values()}
        self._formats = {kind: FORMAT_CLASSES[kind](self, self.lineup) for kind in kinds}
        helps = {name: entry.about for name, entry in self._offered.items()}
        self._format_row = ExplainedChoice("Format", self, "format_name", list(self._offered)).explaining(helps)
        self._back = Action("Back", self.back)
        self.menu = Menu(self._rows(), SETUP_ROW)

    @property
    def format_name(self) -> str:
        """A remembered format that does not take this many players gives way to a single race."""
        preferences = self.app.preferences
        kind = preferences.race_kind if preferences.race_kind in self._formats else "single"
        wanted = kind, kind == "single" and preferences.grand_prix
        return next(name for name, entry in self._offered.items() if (entry.kind, entry.is_grand_prix) == wanted)

    @format_name.setter
    def format_name(self, name: str) -> None:
        self.app.preferences.race_kind = FORMATS[name].kind
        self.app.preferences.grand_prix = FORMATS[name].is_grand_prix

    @property
    def format(self) -> Format:
        return self._formats[FORMATS[self.format_name].kind]

    def _rows(self) -> list[Control]:
        start, *settings = self.format.rows()
        return [start, self._format_row, *settings, self._back]

    def cards(self) -> list[tuple[FRect, Control]]:
        return self.format.cards()

    def handle(self, event: pygame.Event) -> None:
        """The rows follow at once, so that the next event of the same frame cannot work one that has gone."""
        super().handle(event)
        self.menu.offer(self._rows())

    def update(self, dt: float) -> None:
        super().update(dt)
        self.menu.offer(self._rows())
        self.format.update()

    def draw_content(self, canvas: Canvas) -> None:
        self.draw_help(canvas)
        self.format.draw(canvas)
