"""The ghosts that friends have sent: racing one, breeding a rival from it, and deleting it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from ai.search.method import Settings
from game.drawing.readouts import clock, signed
from game.race.daily.modes import trial_against
from game.race.laps import ghost_file
from game.race.laps.ghosts import (
    Ghost,
    ImportedGhost,
    ListedGhost,
    adopt_course,
    delete_ghost,
    import_ghost,
    kept_ghosts,
    load_ghost,
)
from game.race.laps.records import load_best
from game.race.setup import new_seed
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.picker import TRACK_CARD, CourseScreen
from game.screens.kit.screen import Host, Screen, WayBack
from game.screens.kit.training import start_training
from game.screens.modes.trial import TrialScreen
from game.training.run import Assignment
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Menu, grid, shared_width
from game.widgets.palette import ACCENT, GOOD, MUTED, NIGHT, TEXT
from physics.course import Course

LIST = FRect(64, 112, 400, 486)
GHOST_CARD = FRect(TRACK_CARD.left, TRACK_CARD.bottom + 12, TRACK_CARD.width, 174)
_COLUMNS = (Column("Ghost", 20, 250), Column("Lap", 370, 90, numbers=True))
_CAR_UNITS_PER_M = 34
_NO_GHOSTS = (
    "A ghost is a friend's record lap. They export it from Records, or from the results of a time trial. "
    "Drop their file on this window, at any time, to race it."
)


class GhostList(ListBox[ListedGhost]):
    """A row's cells are the driver, the track, the car and the time."""

    row_height = 111

    def _draw_row(self, canvas: Canvas, line: FRect, row: ListedGhost, lit: bool) -> None:
        name, track, car, time = self._cells(row)
        first, last = _COLUMNS
        left = self.box.left + first.x
        ink, faint = (NIGHT, NIGHT) if lit else (TEXT, MUTED)
        canvas.text(name.upper(), (left, line.top + 31), 24, ink, TITLE, fit=first.width)
        canvas.text(time, (self.box.left + last.x, line.top + 31), 19, ink, BOLD, "midright")
        canvas.text(track, (left, line.top + 60), 16, ink, MEDIUM, fit=last.x - first.x)
        canvas.text(car, (left, line.top + 84), 14, faint, fit=last.x - first.x)


class GhostBrowserScreen(BrowserScreen):
    noun = "ghost"
    suffixes = (ghost_file.SUFFIX,)


class GhostsScreen(CourseScreen):
    """Build it in the background. It opens on the ghost that is kept at `shown`."""

    title = "Friends' ghosts"

    def __init__(self, app: Host, parent: Screen | None, shown: Path | None = None) -> None:
        super().__init__(app, parent)
        self._list = GhostList(LIST, _COLUMNS, _cells, lambda _: self._race(), "Race")
        self._list.empty = "You have no ghosts yet."
        self._opening = self.lookup(_ghost_and_record)
        self._ghost: Ghost | None = None
        self._record_s: float | None = None
        self._breed_button = Action("Breed a rival", self._ask_to_breed)
        self._delete_button = Action("Delete", self._ask_to_delete)
        browse = Action("Import a file", self._browse)
        buttons = [browse, self._breed_button, self._delete_button, Action("Back", self.back)]
        first_button = FRect(LIST.left, 609, shared_width(TRACK_CARD.right - LIST.left, len(buttons)), 44)
        self.menu = Menu([self._list, *grid(buttons, first_button, columns=len(buttons))])
        self._fill(kept_ghosts(), shown)

    def _fill(self, ghosts: list[ListedGhost], shown: Path | None = None) -> None:
        paths = [each.path for each in ghosts]
        self._list.fill(ghosts, paths.index(shown) if shown in paths else self._list.index)
        self.menu.focus = 0 if ghosts else 1

    def reveal(self, path: Path) -> None:
        """Select a ghost that has just been imported."""
        self.app.jobs.run(kept_ghosts, partial(self._fill, shown=path))

    def update(self, dt: float) -> None:
        selected = self._list.selected
        self._ghost, self._record_s = (selected and self._opening.ask(selected.path)) or (None, None)
        self._breed_button.enabled = self._ghost is not None
        self._delete_button.enabled = selected is not None
        super().update(dt)

    def _race(self) -> None:
        if selected := self._list.selected:
            way_back = WayBack("Back to the ghosts", partial(self.app.show, self))
            self.app.load(lambda: TrialScreen(self.app, trial_against(load_ghost(selected.path)), way_back))

    def _browse(self) -> None:
        take = partial(import_ghost_file, self.app, then=self.reveal)
        self.app.show(GhostBrowserScreen(self.app, self, "Import a ghost", take))

    def _ask_to_breed(self) -> None:
        if not (ghost := self._ghost):
            return
        about = "The lab starts from this lap's line and speeds, and breeds a driver that you can race."
        if brought := _what_it_brings(ghost):
            about += f" This adds the ghost's {brought} to your own. Nothing is replaced."
        question = f"Breed a rival from {ghost.name}'s lap?"
        self.app.show(ConfirmScreen(self.app, self, question, about, "Breed", partial(self._breed, ghost)))

    def _breed(self, ghost: Ghost) -> None:
        def start(course: Course) -> None:
            name = f"{ghost.name}'s ghost"
            start_training(
                self.app, [Assignment(course, Settings(seed=new_seed()), origin=ghost.lap.points, name=name)]
            )

        self.app.wait(self.app.jobs.save(partial(adopt_course, ghost), start))

    def _ask_to_delete(self) -> None:
        def delete(path: Path) -> list[ListedGhost]:
            delete_ghost(path)
            return kept_ghosts()

        def agreed(path: Path) -> None:
            self.app.wait(self.app.jobs.save(partial(delete, path), self._fill))

        if selected := self._list.selected:
            question = f"Delete {selected.name}'s ghost?"
            about = "Your own records stay, and so does the file that you imported it from."
            self.app.show(ConfirmScreen(self.app, self, question, about, "Delete", partial(agreed, selected.path)))

    def draw_content(self, canvas: Canvas) -> None:
        if ghost := self._ghost:
            self.draw_track_card(canvas, ghost.course.track)
            self._draw_ghost_card(canvas, ghost)
            return
        box = TRACK_CARD.union(GHOST_CARD)
        canvas.panel(box)
        waiting = "This ghost cannot be raced. You can delete it." if self._opening.failed else "Reading…"
        canvas.text(waiting if self._list.rows else _NO_GHOSTS, box.center, 18, MUTED, anchor="center", wrap=480)

    def _draw_ghost_card(self, canvas: Canvas, ghost: Ghost) -> None:
        box, record_s, ghost_s = GHOST_CARD, self._record_s, ghost.lap.time_s
        canvas.panel(box)
        self._car_portraits.draw(
            canvas, ghost.course.model, ghost.livery, (box.left + 116, box.top + 60), _CAR_UNITS_PER_M
        )
        figures = (
            (ghost.name, clock(ghost_s), TEXT),
            ("Your record", clock(record_s), ACCENT if record_s else MUTED),
            ("Gap", signed(record_s - ghost_s) if record_s else "–", GOOD if record_s and record_s < ghost_s else TEXT),
        )
        for column, (name, text, ink) in enumerate(figures):
            x = box.left + 250 + 160 * column
            canvas.text(name, (x, box.top + 40), 15, MUTED, fit=148)
            canvas.text(text, (x, box.top + 72), 32, ink, TITLE, fit=148)
        canvas.text(_about(ghost), (box.left + 24, box.bottom - 38), 15, MUTED, wrap=box.width - 48)


def import_ghost_file(app: Host, path: Path, then: Callable[[Path], object]) -> None:
    """`then` is given the place where the ghost is kept."""

    def imported(result: ImportedGhost) -> None:
        ghost = result.ghost
        lap = f"{ghost.name}'s {clock(ghost.lap.time_s)} on {ghost.course.track.name}"
        where = "It is under Time trial, Friends' ghosts."
        app.notify(f"Imported {lap}. {where}" if result.is_new else f"You already have {lap}. {where}", warning=False)
        then(result.path)

    app.jobs.save(partial(import_ghost, path), imported)


def _cells(listed: ListedGhost) -> tuple[str, str, str, str]:
    return listed.name, listed.track_name, listed.car_name, clock(listed.time_s)


def _ghost_and_record(path: Path) -> tuple[Ghost, float | None]:
    ghost = load_ghost(path)
    record = load_best(ghost.course)
    return ghost, record.time_s if record else None


def _what_it_brings(ghost: Ghost) -> str:
    return " and ".join(["track"] * ghost.brings_track + ["car"] * ghost.brings_car)


def _about(ghost: Ghost) -> str:
    brought = _what_it_brings(ghost)
    if not (brought or ghost.physics_note):
        return "You race it in a time trial. The live gap and the coach compare you with this lap."
    return " ".join(filter(None, [brought and f"The file brings its own {brought}.", ghost.physics_note]))
