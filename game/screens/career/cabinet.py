"""The trophy cabinet."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from game.career.cups import CUPS, Cup
from game.career.state import Career
from game.drawing.readouts import ordinal
from game.drawing.standings import draw_trophy
from game.race.field.levels import level_name
from game.race.modes.championship import CHAMPIONSHIPS
from game.race.points import PODIUM
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.kit.screen import Screen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED, RULE, TEXT

UPPER, LOWER = FRect(64, 112, 1152, 280), FRect(64, 399, 1152, 203)
CHAMPIONSHIPS_SHOWN = 8


class _Exhibit(NamedTuple):
    name: str
    design: int
    place: int | None
    note: str


def best_place(career: Career, cup: Cup) -> int | None:
    """The best place among the team's trophies from a cup."""
    return min((trophy.place for trophy in career.trophies if trophy.cup_id == cup.id), default=None)


def _exhibit(career: Career, cup: Cup) -> _Exhibit:
    won = sorted((trophy for trophy in career.trophies if trophy.cup_id == cup.id), key=lambda trophy: trophy.place)
    note = f"{ordinal(won[0].place)} · {won[0].winner}" if won else "Not won yet"
    more = f", and {len(won) - 1} more" if len(won) > 1 else ""
    return _Exhibit(cup.name, cup.number, best_place(career, cup), note + more)


class CabinetScreen(CareerPage):
    title = "Trophies"

    def __init__(self, paddock: Paddock, parent: Screen) -> None:
        super().__init__(paddock, parent)
        ended = (each for each in CHAMPIONSHIPS.read_all().values() if each.over and 0 < each.own_place <= PODIUM)
        self._championships = [
            _Exhibit(
                each.name, each.design, each.own_place, f"{ordinal(each.own_place)} · {level_name(each.difficulty)}"
            )
            for each in sorted(ended, key=lambda each: each.own_place)[:CHAMPIONSHIPS_SHOWN]
        ]
        self.menu = Menu(grid([Action("Back", self.back)], FRect(64, 609, 282, 44), columns=2))

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        _draw_shelf(canvas, UPPER, "CAREER", [_exhibit(self.paddock.career, cup) for cup in CUPS], len(CUPS))
        _draw_shelf(canvas, LOWER, "CHAMPIONSHIPS", self._championships, CHAMPIONSHIPS_SHOWN)
        if not self._championships:
            empty = "A top-three finish in a championship puts a trophy here."
            canvas.text(empty, (LOWER.centerx, LOWER.top + 92), 16, MUTED, anchor="center")


def _draw_shelf(canvas: Canvas, box: FRect, heading: str, exhibits: Sequence[_Exhibit], places: int) -> None:
    shelf = FRect(box.left + 20, box.bottom - 62, box.width - 40, 6)
    canvas.panel(box)
    canvas.text(heading, (box.left + 20, box.top + 20), 12, MUTED, BOLD)
    canvas.panel(shelf, RULE, 255, 3)
    width = shelf.width / places
    for index, (name, design, place, note) in enumerate(exhibits):
        x = shelf.left + width * (index + 0.5)
        draw_trophy(canvas, (x, shelf.top), design, place, box.height - 100)
        canvas.text(name, (x, shelf.bottom + 17), 16, TEXT if place else MUTED, BOLD, "center", fit=width - 8)
        canvas.text(note, (x, shelf.bottom + 38), 14, MUTED, anchor="center", fit=width - 8)
