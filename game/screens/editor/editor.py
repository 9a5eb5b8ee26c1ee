"""The track editor: a map, a bar of commands above it, and a panel of tabs beside it."""

from functools import partial

import pygame
from pygame import FRect

from assets.wording import counted
from game.editor.document import Document
from game.editor.sketch import FEWEST_POINTS
from game.input.keys import key_name, shortcut_name
from game.screens.editor import chrome
from game.screens.editor.board import Board
from game.screens.editor.circuit import CircuitTool
from game.screens.editor.commands import Command, commands
from game.screens.editor.road import RoadTool
from game.screens.editor.saving import DocumentSaving
from game.screens.editor.things import ThingsTool
from game.screens.editor.tool import Tool
from game.screens.editor.waypoints import WaypointTool
from game.screens.editor.workbench import Workbench
from game.screens.kit.dialogs import Dialog
from game.screens.kit.screen import Host, MenuScreen, Screen, TrackUse
from game.screens.kit.waiting import in_words
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.listbox import shortened
from game.widgets.menu import Menu
from game.widgets.palette import MUTED, NIGHT

BAR_HEIGHT = 56
FOOT_HEIGHT = 40
HELP_HEIGHT = 66
PANEL_WIDTH = 312
VIEW_HINTS = (("Wheel", "Zoom"), ("Right drag", "Pan"))
_MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class EditorScreen(MenuScreen):
    full = True

    def __init__(self, app: Host, parent: Screen | None, document: Document, use: TrackUse | None = None) -> None:
        super().__init__(app, parent)
        self._use = use
        self.document = document
        self.board = Board(lambda: self.tool)
        self.bench = Workbench(self, document, self.board, self._deselect_all)
        self._things = ThingsTool(self.bench)
        self.tools: list[Tool] = [RoadTool(self.bench), self._things, CircuitTool(self.bench), WaypointTool(self.bench)]
        self.tool: Tool = self.tools[0]
        self.menu = Menu([self.board])
        self._saving = DocumentSaving(app, document, use.pick if use else self._pick_for_races)
        self._panel = chrome.Panel([], [], FRect())
        self._fitted = False  # the map is fitted to the circuit once the window's size is known

    def warm_up(self, surface: pygame.Surface) -> None:
        self._arrange(surface)
        self.draw(surface)

    def on_hide(self) -> None:
        super().on_hide()
        self._let_go()

    def leave(self) -> None:
        self._saving.keep_draft()

    def back(self) -> None:
        if not self.document.unsaved:
            super().back()
            return
        about = "It has unsaved changes."
        if self.document.is_shipped:
            about = "The shipped track stays as it is: changes to it are saved as a copy."
        keep = Action("Save", self._save_and_close) if self.bench.is_circuit else Action("Keep for later", self._close)
        answers = [Action("Discard", self._discard_and_close), keep]
        self.app.show(Dialog(self.app, self, f"Save {self.document.layout.name}?", about, answers))

    def handle(self, event: pygame.Event) -> None:
        canvas = Canvas(self.app.surface)
        command = self._command_for(event) if event.type == pygame.KEYDOWN else None
        if event.type == pygame.WINDOWFOCUSLOST:
            self._let_go()
        elif command:
            self.board.release()
            command()
        elif event.type in _MOUSE:
            self._handle_mouse(event, canvas)
        else:
            self.menu.handle(event, canvas)
        if event.type in (pygame.MOUSEBUTTONUP, pygame.KEYUP) and not self.board.busy:
            self.document.end_gesture()
        if event.type != pygame.MOUSEMOTION and self.app.screen is self:
            self._arrange(self.app.surface)

    def update(self, dt: float) -> None:
        self._saving.update(dt)
        self._arrange(self.app.surface)
        super().update(dt)
        self.bench.preview.update(dt, self.bench.sketch.track, self.board)

    def draw(self, surface: pygame.Surface) -> None:
        canvas = Canvas(surface)
        surface.fill(NIGHT)
        self._draw_map(canvas)
        self._draw_title(canvas)
        self.menu.draw(canvas)
        self._draw_panel(canvas)
        if self.app.screen is self:  # a dialog over it has hints of its own
            canvas.hints([*self.tool.hints, *VIEW_HINTS], (self.board.box.centerx, canvas.height - FOOT_HEIGHT / 2))

    def _command_for(self, event: pygame.Event) -> Command | None:
        """The command that a key press asks for, if any."""
        keys: dict[str, Command]
        if getattr(event, "mod", 0) & (pygame.KMOD_CTRL | pygame.KMOD_META):
            undo = self.document.redo if event.mod & pygame.KMOD_SHIFT else self.document.undo
            keys = {"z": undo, "y": self.document.redo, "s": self._saving.save}
            return keys.get(shortcut_name(event))
        by_position: dict[str, Command] = {"escape": self._escape}
        by_position |= {str(number): partial(self._open_tab, tool) for number, tool in enumerate(self.tools, 1)}
        keys = {"f": self.bench.fit, "t": self.bench.test_drive}
        keys |= dict.fromkeys(("delete", "backspace"), self.tool.delete)
        keys |= dict.fromkeys(("+", "=", "[+]"), partial(self.board.magnify, 1))  # the keypad's are in brackets
        keys |= dict.fromkeys(("-", "[-]"), partial(self.board.magnify, -1))
        return by_position.get(key_name(event)) or keys.get(shortcut_name(event))

    def _handle_mouse(self, event: pygame.Event, canvas: Canvas) -> None:
        """A drag that began on the map stays the map's, wherever it goes."""
        spot = canvas.units(event.pos)
        dragging_map = self.board.busy
        if dragging_map or event.type != pygame.MOUSEBUTTONDOWN or self.board.box.collidepoint(spot):
            self.board.mouse(event, spot)
        if not dragging_map or event.type == pygame.MOUSEBUTTONUP:
            self.menu.handle(event, canvas)

    def _arrange(self, surface: pygame.Surface) -> None:
        """Make the controls afresh. The focus goes to the one nearest to where it was."""
        canvas = Canvas(surface)
        map_width = canvas.width - PANEL_WIDTH
        self.board.arrange(FRect(0, BAR_HEIGHT, map_width, canvas.height - BAR_HEIGHT - FOOT_HEIGHT), canvas)
        if not self._fitted:
            self._fitted = True
            self.bench.fit()
        tabs = [Action(tool.name, partial(self._open_tab, tool)) for tool in self.tools]
        panel = FRect(map_width + 12, BAR_HEIGHT + 42, PANEL_WIDTH - 24, canvas.height - BAR_HEIGHT - 50 - HELP_HEIGHT)
        self._panel = chrome.stack(self.tool.rows(), panel)
        bar = commands(self.bench, self._saving.save, self._use)
        controls = [
            *chrome.side_by_side([Action("Back", self.back)], FRect(12, 11, 70, 34)),
            *chrome.side_by_side(bar, FRect(canvas.width - 792, 11, 780, 34), self._use.label if self._use else ""),
            *chrome.side_by_side(tabs, FRect(panel.left, BAR_HEIGHT, panel.width, 34), self.tool.name),
            *self._panel.controls,
        ]
        focused = self.menu.focused
        self.menu.items = [self.board, *controls]
        if focused is not self.board:
            was_at = pygame.Vector2(focused.box.center)
            self.menu.focused = min(controls, key=lambda control: was_at.distance_to(control.box.center))

    def _draw_map(self, canvas: Canvas) -> None:
        surface = canvas.surface
        area = pygame.Rect(canvas.pixels(self.board.box.topleft), self.board.view.size).clip(surface.get_rect())
        surface.blit(self.board.plan(self.document.layout.theme, self.bench.sketch.track), area)
        self.bench.preview.draw(surface.subsurface(area))
        surface.set_clip(area)
        try:
            self._draw_marks(canvas)
        finally:
            surface.set_clip(None)

    def _draw_marks(self, canvas: Canvas) -> None:
        board = self.board
        if track := self.bench.sketch.track:
            chrome.draw_start(canvas, board, track)
        if self.tool is not self._things:
            self._things.draw_outlines(canvas)
        self.tool.draw(canvas)
        chrome.draw_problems(canvas, board, self.bench.preview.problems)
        chrome.draw_scale(canvas, board)
        if advice := self._advice():
            chrome.draw_label(canvas, advice, (board.box.centerx, board.box.top + 28), board.box)
        progress = self.bench.preview.progress
        if progress and progress.text:
            chrome.draw_label(canvas, in_words(progress), board.box.bottomright, board.box)

    def _advice(self) -> str:
        sketch = self.bench.sketch
        if not sketch.track and len(sketch.layout.points) >= FEWEST_POINTS:
            return f"Not a circuit yet: {sketch.error}."
        return self.tool.advice

    def _draw_title(self, canvas: Canvas) -> None:
        layout = self.document.layout
        canvas.text(shortened(canvas, layout.name.upper(), 20, TITLE, canvas.width - 900), (96, 19), 20, face=TITLE)
        sketch = self.bench.sketch
        facts = [f"{sketch.track.length_m:,.0f} m", counted(sketch.corner_count, "corner")] if sketch.track else []
        if layout.points:
            canvas.text(" · ".join([*facts, self.status]), (96, 40), 13, MUTED)

    @property
    def status(self) -> str:
        if self.document.unsaved:
            return "not saved"
        return "shipped" if self.document.is_shipped else "saved"

    def _draw_panel(self, canvas: Canvas) -> None:
        """The panel's headings, the tool's own drawing and the help. The menu draws the controls."""
        for text, at in self._panel.headings:
            canvas.text(text, at, 12, MUTED, BOLD)
        spare = self._panel.spare
        self.tool.draw_below(canvas, spare)
        at = (spare.left + 4, canvas.height - HELP_HEIGHT)
        canvas.text(self.menu.focused.help, at, 14, MUTED, anchor="topleft", wrap=spare.width - 8)

    def _pick_for_races(self, track_id: str) -> None:
        self.app.preferences.track = track_id

    def _open_tab(self, tool: Tool) -> None:
        self.tool = tool

    def _escape(self) -> None:
        if not self.tool.deselect():
            self.back()

    def _deselect_all(self) -> None:
        for tool in self.tools:
            tool.deselect()

    def _let_go(self) -> None:
        """Forget the keys and buttons that are down, since another screen or window will hear them come up."""
        self.menu.release()
        self.board.release()
        self._saving.keep_draft()

    def _save_and_close(self) -> None:
        """The editor stays open if the save fails."""
        self.app.show(self)
        if self._saving.save():
            self._close()

    def _discard_and_close(self) -> None:
        self.document.discard()
        self._close()

    def _close(self) -> None:
        self._saving.keep_draft()
        super().back()
