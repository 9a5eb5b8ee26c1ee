"""The screen that holds the sheets."""

from typing import NamedTuple

import pygame
from pygame import FRect

from ai.parallel.workers import Workers
from ai.runs.pedigree import Ancestor, ancestry
from ai.search.census import Census
from ai.waypoints.genome import Genome
from game.drawing.show import spread
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.waiting import in_words
from game.screens.lab.driving import DrivingLookup
from game.screens.lab.inside.ancestry import AncestrySheet, Step, drive_steps
from game.screens.lab.inside.crashes import CrashesSheet
from game.screens.lab.inside.moves import MovesSheet
from game.screens.lab.inside.parents import ParentsSheet
from game.screens.lab.inside.sheet import MAP, NOTES, RAIL, STRIP, Sheet
from game.storage.database import database
from game.training.session import RunState
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas, Point
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, MUTED, NIGHT
from game.widgets.slider import Slider

BREEDING, ANCESTRY, CRASHES = "Breeding", "Ancestry", "Crashes and diversity"
MOST_ANCESTORS = 130
_NOT_RECORDED = "This generation was bred before the lab kept such records. Ancestry shows the run's champions."


class _Read(NamedTuple):
    generation: int
    census: Census | None
    genomes: list[Genome]


class _SheetSlider(Slider):
    """The sheet draws it."""

    def drag(self, at: Point) -> None:
        self._move(int((at[0] - RAIL.left) / RAIL.width * self.stops))

    def draw(self, canvas: Canvas, focused: bool) -> None:
        if focused:
            canvas.panel(FRect(STRIP.left, STRIP.top + 8, 4, STRIP.height - 16), ACCENT, 255, 2)


class InsideScreen(MenuScreen):
    """Build it in the background. It opens on the car of that `rank`, or else on the best child."""

    full = True

    def __init__(self, app: Host, parent: Screen, state: RunState, generation: int, rank: int | None) -> None:
        super().__init__(app, parent)
        self._state = state
        self._track = state.assignment.course.track
        self.generation = generation
        self.topic = BREEDING
        self._reading = self.lookup(self._read)
        self._driving = self.watch(DrivingLookup(app.jobs, self._drive_ancestors))
        self._sheets: dict[str, Sheet] = {}
        self._traced: object = None  # the question that the ancestry sheet answers
        self._chosen_rank = rank  # the car that the player picked in this generation
        self._take(self._read(generation))
        self._picture: pygame.Surface | None = None
        self._picture_shows: object = None
        self._strip = _SheetSlider(STRIP, RAIL, self._pick, self._press, ())
        generations = sorted({generation, *state.champions})
        controls = [
            Choice("Show", self, "topic", (BREEDING, ANCESTRY, CRASHES)).at(FRect(16, 14, 560, 40)),
            Choice("Generation", self, "generation", generations).at(FRect(583, 14, 400, 40)),
            Action("Back", self.back).at(FRect(990, 14, 274, 40), centred=True),
            self._strip,
        ]
        self.menu = Menu(controls, in_order=True)
        self._follow_sheet()
        if self._strip.enabled:
            self.menu.focused = self._strip

    @property
    def sheet(self) -> Sheet | None:
        return self._sheets.get(self.topic)

    def update(self, dt: float) -> None:
        if self.generation != self._now.generation and (read := self._reading.ask(self.generation)):
            self._chosen_rank = None
            self._take(read)
        question = self._now.generation, self._chosen_rank or 0
        if self.topic == ANCESTRY and question != self._traced:
            self._sheets.pop(ANCESTRY, None)
            if steps := self._driving.ask(question):
                whose = f"car {self._chosen_rank + 1}" if self._chosen_rank else "the champion"
                self._sheets[ANCESTRY] = AncestrySheet(self._track, self.app.preferences.units, steps, whose)
                self._traced = question
        self._follow_sheet()
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        """A sheet is slow to draw and seldom changes, so its picture is kept."""
        sheet = self.sheet
        to_show = sheet, sheet and sheet.picked, canvas.surface.size
        if self._picture and to_show == self._picture_shows:
            canvas.surface.blit(self._picture)
        else:
            canvas.surface.fill(NIGHT)
            for box in (MAP, NOTES, STRIP):
                canvas.panel(box, alpha=255)
            if sheet:
                sheet.draw(canvas)
            self._picture = canvas.surface.copy()
            self._picture_shows = to_show
        if not sheet:
            text = in_words(self._driving.progress, "Tracing the line") if self.topic == ANCESTRY else _NOT_RECORDED
            canvas.text(text, MAP.center, 16, MUTED, anchor="center", wrap=MAP.width - 80)

    def _read(self, generation: int) -> _Read:
        census = database().census(self._state.run_id or 0, generation)
        return _Read(generation, census, census.stored_genomes if census else [])

    def _take(self, read: _Read) -> None:
        self._now = read
        self._sheets = {}
        self._traced = None
        census = read.census
        if not census:
            return
        basics = self._track, self.app.preferences.units
        if census.moves:
            self._chosen_rank = None
            self._sheets[BREEDING] = MovesSheet(*basics, census)
        else:
            self._sheets[BREEDING] = ParentsSheet(*basics, census, read.genomes, self._chosen_rank)
        self._sheets[CRASHES] = CrashesSheet(*basics, census, self._state.history)

    def _drive_ancestors(self, question: tuple[int, int], workers: Workers) -> list[Step]:
        generation, rank = question
        state = self._state
        census = database().census(state.run_id or 0, generation)
        if census:
            line = ancestry(database().censuses_back_from(state.run_id or 0, generation), census.members[rank].index)
        else:
            line = [Ancestor(number, genome) for number, genome in state.champions.items() if number <= generation]
        return workers.map(drive_steps, [(state.assignment.course, spread(line, MOST_ANCESTORS))])[0]

    def _follow_sheet(self) -> None:
        sheet = self.sheet
        self._strip.stops = sheet.count if sheet else 0
        if sheet:
            self._strip.position = sheet.picked
            self._strip.hints = sheet.hints

    def _pick(self, place: int) -> None:
        if sheet := self.sheet:
            sheet.picked = max(min(place, sheet.count - 1), 0)
            if isinstance(sheet, ParentsSheet):
                self._chosen_rank = sheet.picked

    def _press(self) -> None:
        if sheet := self.sheet:
            sheet.press()
            self._pick(sheet.picked)
