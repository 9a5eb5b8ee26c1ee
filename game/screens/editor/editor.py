"""The track editor: a map, a bar of commands above it, and a panel of tabs beside it."""

from __future__ import annotations

import secrets
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ai.genome import Genome
from ai.library import Stable
from assets.files import InputError
from game.drawing.readouts import counted
from game.editor.breeding import Breeding
from game.editor.document import Document, State
from game.race.setup import preferred_race
from game.screens.dialogs import Dialog
from game.screens.editor import chrome
from game.screens.editor.board import Board
from game.screens.editor.breeding import BreedingScreen
from game.screens.editor.circuit import CircuitTool
from game.screens.editor.commands import commands, shortcut
from game.screens.editor.driving import EditorRace
from game.screens.editor.preview import LEAST_ZOOM, Preview
from game.screens.editor.road import RoadTool
from game.screens.editor.things import ThingsTool
from game.screens.editor.tool import VIEW_HINTS, Tool
from game.screens.editor.waypoints import WaypointTool
from game.screens.page import Page
from game.screens.screen import Host, Screen
from game.widgets.canvas import BOLD, TITLE, Canvas, Point
from game.widgets.listbox import shortened
from game.widgets.menu import Action, Choice, Menu
from game.widgets.palette import MUTED, NIGHT
from physics.specs import CarModel, car_ids, load_car
from tracks.generator import generate
from tracks.points import positions
from tracks.track import Track

BAR, FOOT, PANEL_WIDTH, HELP = 56, 40, 312, 66
DRAFT_EVERY_S = 0.5
_MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class EditorScreen(Page):
    full = True

    def __init__(self, app: Host, parent: Screen | None, document: Document) -> None:
        super().__init__(app, parent)
        self.document, self.scenery = document, True
        self.board = Board(lambda: self.tool)
        self.preview = Preview(self.app.jobs)
        self._cars = {name: load_car(name) for name in car_ids()}
        self.tools: list[Tool] = [kind(self) for kind in (RoadTool, ThingsTool, CircuitTool, WaypointTool)]
        self.tool: Tool = self.tools[0]
        self.menu = Menu([self.board])
        self._headings: list[tuple[str, Point]] = []
        self._spare, self._undrafted_s = FRect(), 0.0
        self.visited = 0
        """How many problems have been looked at."""
        self._arrange()
        self.fit()

    @property
    def model(self) -> CarModel:
        return self._cars[self.app.preferences.car]

    def car_choice(self) -> Choice:
        about = "For driving, breeding and waypoints. Each car has rivals of its own."
        return Choice("Car", self.app.preferences, "car", list(self._cars), about, lambda car: self._cars[car].name)

    def circuit(self) -> Track:
        if not self.document.track:
            raise InputError(f"This is not a circuit yet: {self.document.built.error}.")
        return self.document.track

    def surprise(self, words: str = "") -> None:
        words = words.strip() or str(secrets.randbelow(10**6))
        self.document.become(State(generate(int(words) if words.isdecimal() else zlib.crc32(words.encode()))))
        for tool in self.tools:
            tool.deselect()
        self.fit()

    def save(self) -> None:
        self.app.wait(self.app.jobs.save(self.document.save_job(), self._saved), "SAVING")

    def _saved(self, path: Path | None) -> None:
        self.app.preferences.track = self.document.track_id
        self.app.notify(f"Saved as {path}" if path else "Saved the waypoints.", warning=False)
        self._keep_draft()

    def breed(self, start: Genome | None = None, onward: Callable[[Stable], object] | None = None) -> None:
        breeding, verb = Breeding(self.circuit(), self.model, start), "Take the best" if onward else "Race them"
        self.app.show(BreedingScreen(self.app, self, breeding, verb, onward or (lambda _: self.drive(EditorRace))))

    def on_hide(self) -> None:
        super().on_hide()
        self._pause()

    def leave(self) -> None:
        self._keep_draft()

    def back(self) -> None:
        if not self.document.unsaved:
            super().back()
            return
        answers = [Action("Discard", partial(self._leave, self.document.discard))]
        answers.append(
            Action("Save", partial(self._leave, self.save))
            if self.document.track
            else Action("Keep for later", self._leave)
        )
        about = "The shipped track stays as it is: changes to it are saved as a copy." * self.document.is_shipped
        self.app.show(
            Dialog(self.app, self, f"Save {self.document.layout.name}?", about or "It has unsaved changes.", answers)
        )

    def handle(self, event: pygame.Event) -> None:
        canvas = Canvas(self.app.surface)
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE, pygame.WINDOWFOCUSLOST):
            self._pause()
        elif event.type == pygame.KEYDOWN and (command := shortcut(self, event)):
            self.board.release()
            command()
        elif event.type in _MOUSE:
            at, held = canvas.units(event.pos), self.board.busy
            if held or event.type != pygame.MOUSEBUTTONDOWN or self.board.box.collidepoint(at):
                self.board.mouse(event, at)
            if not held or event.type == pygame.MOUSEBUTTONUP:
                self.menu.handle(event, canvas)
        else:
            self.menu.handle(event, canvas)
        if event.type in (pygame.MOUSEBUTTONUP, pygame.KEYUP) and not self.board.busy:
            self.document.end_gesture()
        if event.type != pygame.MOUSEMOTION:
            self._arrange()

    def update(self, dt: float) -> None:
        self._arrange()
        super().update(dt)
        painted = self.scenery and self.board.units_per_m >= LEAST_ZOOM
        self.preview.update(0 if self.board.busy else dt, self.document.track, self.board.view if painted else None)
        self._undrafted_s += dt
        if self._undrafted_s > DRAFT_EVERY_S:
            self._keep_draft()

    def draw(self, surface: pygame.Surface) -> None:
        canvas, board, track, layout = Canvas(surface), self.board, self.document.track, self.document.layout
        surface.fill(NIGHT)
        area = pygame.Rect(canvas.pixels(board.box.topleft), board.view.size).clip(surface.get_rect())
        surface.blit(board.plan(layout, track), area)
        self.preview.draw(surface.subsurface(area))
        surface.set_clip(area)
        try:
            self._draw_marks(canvas)
        finally:
            surface.set_clip(None)
        room = canvas.width - 900
        canvas.text(shortened(canvas, layout.name.upper(), 20, TITLE, room), (96, 19), 20, face=TITLE)
        facts = [f"{track.length_m:,.0f} m", counted(len(track.corners), "corner")] if track else []
        state = "not saved" if self.document.unsaved else "shipped" if self.document.is_shipped else "saved"
        canvas.text(" · ".join([*facts, state] if layout.points else []), (96, 40), 13, MUTED)
        for text, at in self._headings:
            canvas.text(text, at, 12, MUTED, BOLD)
        self.menu.draw(canvas)
        self.tool.draw_below(canvas, self._spare)
        at = (self._spare.left + 4, canvas.height - HELP)
        canvas.text(self.menu.focused.help, at, 14, MUTED, anchor="topleft", wrap=self._spare.width - 8)
        canvas.hints([*self.tool.hints, *VIEW_HINTS], (board.box.centerx, canvas.height - FOOT / 2))

    def _draw_marks(self, canvas: Canvas) -> None:
        board, track = self.board, self.document.track
        if track:
            chrome.draw_start(canvas, board, track)
        for tool in dict.fromkeys([self.tools[1], self.tool]):  # things show on every tab
            tool.draw(canvas)
        chrome.draw_problems(canvas, board, self.preview.problems)
        chrome.draw_scale(canvas, board)
        stuck = not track and len(self.document.layout.points) >= 4
        if advice := f"Not a circuit yet: {self.document.built.error}." if stuck else self.tool.advice:
            chrome.draw_label(canvas, advice, (board.box.centerx, board.box.top + 28), board.box)

    def _arrange(self) -> None:
        canvas = Canvas(self.app.surface)
        left = canvas.width - PANEL_WIDTH
        self.board.arrange(FRect(0, BAR, left, canvas.height - BAR - FOOT), canvas)
        tabs = [Action(tool.name, partial(setattr, self, "tool", tool)) for tool in self.tools]
        panel = FRect(left + 12, BAR + 42, PANEL_WIDTH - 24, canvas.height - BAR - 50 - HELP)
        rows, self._headings, self._spare = chrome.stack(self.tool.rows(), panel)
        was = pygame.Vector2(self.menu.focused.box.center)
        on_board = self.menu.focused is self.board
        self.menu.items = controls = [
            self.board,
            *chrome.side_by_side([Action("Back", self.back)], FRect(12, 11, 70, 34)),
            *chrome.side_by_side(commands(self), FRect(canvas.width - 792, 11, 780, 34)),
            *chrome.side_by_side(tabs, FRect(panel.left, BAR, panel.width, 34), self.tool.name),
            *rows,
        ]
        if not on_board:
            self.menu.focused = min(controls[1:], key=lambda control: was.distance_to(control.box.center))

    def escape(self) -> None:
        if not self.tool.deselect():
            self.back()

    def fit(self) -> None:
        self.board.fit(positions(self.document.layout.points))

    def visit(self) -> None:
        """Look at the next problem."""
        if problems := self.preview.problems:
            self.visited += 1
            x, y, _ = problems[self.visited % len(problems)]
            self.board.centre, self.board.zoom = complex(x, y), max(self.board.zoom, 3)

    def drive(self, kind: type[EditorRace]) -> None:
        setup = preferred_race(self.app.preferences, self.circuit(), self.model)
        self._pause()
        self.app.load(lambda: kind(self.app, setup, self))

    def _leave(self, first: Callable[[], object] = lambda: None) -> None:
        first()
        self._keep_draft()
        super().back()

    def _pause(self) -> None:
        self.menu.release()
        self.board.release()
        self.preview.stop()
        self._keep_draft()

    def _keep_draft(self) -> None:
        self._undrafted_s = 0.0
        if job := self.document.draft_job():
            self.app.save(job)
