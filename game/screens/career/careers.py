"""The list of careers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from game.career.advice import next_step
from game.career.saved import delete_career, saved_careers
from game.career.state import Career
from game.screens.career.team import NewCareerScreen
from game.screens.dialogs import ConfirmScreen
from game.screens.page import Page
from game.screens.screen import Host
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Action, Menu, grid

_COLUMNS = (
    Column("Driver", 20, 190),
    Column("Team-mate", 220, 190),
    Column("Cup", 420, 260),
    Column("Stars", 760, 60, numbers=True),
    Column("Trophies", 880, 80, numbers=True),
    Column("Begun", 960, 150),
)


class CareersScreen(Page):
    """`enter` is given a career and its file, or no file for a new one."""

    title = "Careers"

    def __init__(self, app: Host, enter: Callable[[Path | None, Career], object]) -> None:
        super().__init__(app)
        self._careers = saved_careers()
        self._cups = {path: next_step(career).cup.name for path, career in self._careers.items()}
        self._enter = enter
        self._list = ListBox[Path](FRect(64, 112, 1152, 483), _COLUMNS, self._cells, self._open, "Open")
        self._list.empty = "There is no career yet."
        self._delete = Action("Delete", self._ask_to_delete)
        new = Action("New career", lambda: app.load(lambda: NewCareerScreen(app, self, partial(enter, None))))
        actions = [new, self._delete, Action("Main menu", self.back)]
        self.menu = Menu([self._list, *grid(actions, FRect(64, 609, 379.3, 44), columns=len(actions))])
        self._fill()

    def _fill(self) -> None:
        stems = [path.stem for path in self._careers]
        latest = self.app.preferences.career
        self._list.fill(list(self._careers), stems.index(latest) if latest in stems else 0)
        self._delete.enabled = bool(stems)

    def _cells(self, path: Path) -> list[str]:
        career = self._careers[path]
        day = path.stem[:8]
        begun = f"{day[:4]}-{day[4:6]}-{day[6:]}" if day.isdecimal() else path.stem
        counts = map(str, (career.star_count, len(career.trophies)))
        return [career.identity.name, career.mate.name, self._cups[path], *counts, begun]

    def _open(self, path: Path) -> None:
        self._enter(path, self._careers[path])

    def _ask_to_delete(self) -> None:
        if not (path := self._list.selected):
            return

        def delete() -> None:
            self.app.save(partial(delete_career, path))
            del self._careers[path]
            self._fill()

        career = self._careers[path]
        question = f"Delete the career of {career.identity.name} and {career.mate.name}?"
        about = "Its stars, trophies, team-mate and rivals go for good. Your record laps and replays stay."
        self.app.show(ConfirmScreen(self.app, self, question, about, "Delete", delete))
