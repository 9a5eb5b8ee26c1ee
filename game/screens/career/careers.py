"""The list of careers."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from assets.wording import counted
from game.career.advice import next_step
from game.career.cups import CUPS
from game.career.saved import CAREERS, delete_career
from game.career.state import Career
from game.drawing.standings import draw_star, draw_trophy
from game.screens.career.cabinet import best_place
from game.screens.career.team import NewCareerScreen
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import MEDIUM, TITLE, Canvas
from game.widgets.control import Control
from game.widgets.menu import GAP, Menu, grid
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, TEXT

ROWS = 4
FIRST_CARD = FRect(64, 112, 1152, 115)
_CAR_UNITS_PER_M = 36


class _Card(Action):
    def __init__(self, screen: MenuScreen, career: Career, note: str, run: Callable[[], object]) -> None:
        super().__init__(career.identity.name, run)
        self._career = career
        self._note = note
        self._cup = next_step(career).cup
        self._model = self._cup.model
        self._portraits = Portraits(screen)

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        career = self._career
        ink, faint = (NIGHT, NIGHT) if focused else (TEXT, MUTED)
        garage = FRect(box.left + 8, box.top + 8, 214, box.height - 16)
        shelf = FRect(box.right - 378, garage.top, 370, garage.height)
        canvas.panel(box, ACCENT if focused else PANEL, 255 if focused else 228, 10)
        for niche in (garage, shelf):
            canvas.panel(niche, NIGHT, 255, 7)
        self._portraits.draw(canvas, self._model, career.identity.livery, garage.center, _CAR_UNITS_PER_M)
        left = garage.right + 18
        canvas.text(career.identity.name.upper(), (left, box.top + 30), 28, ink, TITLE, fit=300)
        canvas.text(f"With {career.mate.name}, in the {self._cup.name}", (left, box.top + 64), 16, ink, MEDIUM, fit=380)
        canvas.text(self._note, (left, box.top + 89), 14, faint)
        count = canvas.text(str(career.star_count), (shelf.left - 18, box.top + 30), 24, ink, TITLE, "midright")
        draw_star(canvas, (count.left - 16, box.top + 29), True, 22, NIGHT if focused else None)
        for index, cup in enumerate(CUPS):
            foot = shelf.left + shelf.width * (index + 0.5) / len(CUPS), shelf.bottom - 14
            draw_trophy(canvas, foot, index, best_place(career, cup), 68)


class CareersScreen(MenuScreen):
    """`enter` is given a career and its file, or no file for a new one. The one that is open comes first."""

    def __init__(self, app: Host, enter: Callable[[Path | None, Career], object]) -> None:
        super().__init__(app)
        self._open_stem = app.preferences.career
        self._careers = dict(sorted(CAREERS.read_all().items(), key=lambda pair: pair[0].stem != self._open_stem))
        self._enter = enter
        self._is_deleting = False
        self.page = 1

    @property
    def page(self) -> int:
        return self._page

    @page.setter
    def page(self, page: int) -> None:
        app = self.app
        pages = max(math.ceil(len(self._careers) / ROWS), 1)
        was_turned = hasattr(self, "menu") and self.menu.focused.label == "Page"
        self._page = min(page, pages)
        items: list[Control] = []
        for row, path in enumerate(list(self._careers)[(self._page - 1) * ROWS :][:ROWS]):
            box = FIRST_CARD.move(0, row * (FIRST_CARD.height + GAP))
            career = self._careers[path]
            items.append(_Card(self, career, self._note_on(path), partial(self._pick, path)).at(box))
        new = Action("New career", lambda: app.load(lambda: NewCareerScreen(app, self, partial(self._enter, None))))
        label = "Keep them all" if self._is_deleting else "Delete a career"
        delete = Action(label, self._toggle_deleting, enabled=bool(self._careers))
        self.title = "Which career to delete?" if self._is_deleting else "Careers"
        others: list[Control] = [new, delete, Action("Back", self.back)]
        if pages > 1:
            others.append(Choice("Page", self, "page", range(1, pages + 1)))
        self.menu = Menu([*items, *grid(others, FRect(64, 609, 282.7, 44), columns=4)])
        if was_turned:
            self.menu.focused = others[-1]

    def back(self) -> None:
        """Go back to the career that was open, unless it has been deleted."""
        for path, career in self._careers.items():
            if path.stem == self._open_stem:
                self._enter(path, career)
                return
        super().back()

    def _toggle_deleting(self) -> None:
        self._is_deleting = not self._is_deleting
        self.page = self._page

    def _pick(self, path: Path) -> None:
        if self._is_deleting:
            self._ask_to_delete(path)
        else:
            self._enter(path, self._careers[path])

    def _note_on(self, path: Path) -> str:
        day = path.stem[:8]
        begun = f"Begun {day[:4]}-{day[4:6]}-{day[6:]}" if day.isdecimal() else path.stem
        return f"{begun} · Open now" if path.stem == self._open_stem else begun

    def _ask_to_delete(self, path: Path) -> None:
        def delete() -> None:
            self.app.save(partial(delete_career, path))
            del self._careers[path]
            self._toggle_deleting()

        career = self._careers[path]
        question = f"Delete {career.identity.name}'s career, with {counted(career.star_count, 'star')}?"
        about = "Its stars, trophies, team-mate and rivals go for good. Your record laps and replays stay."
        self.app.show(ConfirmScreen(self.app, self, question, about, "Delete", delete))
