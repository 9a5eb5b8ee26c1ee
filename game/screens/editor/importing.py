"""Importing a circuit: what the file gives, each repair, and the choices that may put it right."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import platformdirs
from pygame import FRect

from assets.files import InputError
from game.drawing.cards import draw_track_card
from game.jobs import Queue
from game.screens.browser import BrowserScreen
from game.screens.page import Page
from game.screens.screen import Host, Screen
from game.widgets.canvas import BOLD, Canvas
from game.widgets.menu import Action, Choice, Menu, grid
from game.widgets.palette import LOSS, MUTED, TEXT
from tracks.importing.reading import SUFFIXES, Options, read_circuit
from tracks.library import add_track
from tracks.track import Track

CARD, NOTES = FRect(488, 112, 728, 290), FRect(488, 412, 728, 248)
SCALES = (None, 0.001, 0.01, 0.1, 0.25, 0.3048, 0.5, 1, 2, 5, 10, 12, 20, 1000)


def _without_flags(text: str) -> str:
    """A message for the command line, naming this screen's choices instead."""
    names = {"width": "Width", "scale": "Scale", "pick": "Line"}
    return re.sub("--(width|scale|pick)", lambda flag: names[flag[1]], text)


class CircuitBrowser(BrowserScreen):
    noun, suffixes = "circuit", SUFFIXES

    def first_folder(self) -> Path:
        return platformdirs.user_downloads_path()


class ImportScreen(Page):
    title, leaving = "Import a circuit", "Cancel"

    def __init__(self, app: Host, parent: Screen | None, path: Path) -> None:
        super().__init__(app, parent)
        self._path = path
        self.width_m: float | None = None
        self.scale: float | None = None
        self.pick: str | None = None
        self.reverse = False
        self.track: Track | None = None
        self.notes: list[str] = []
        self._shown: Options | None = None
        self._reading = False
        self._add = Action("Add to my tracks", self._save, "It can then be raced and edited.")
        lines = [None, *map(str, range(1, 100))]
        items: list[Action | Choice] = [
            self._add,
            Choice("Width", self, "width_m", (None, *range(6, 25)), "In place of the file's own.", _or_given("{} m")),
            Choice("Scale", self, "scale", SCALES, "Metres in one of the file's units.", _or_given("× {:g}")),
            Choice("Reverse", self, "reverse", (False, True), "Drive it the other way round."),
            Choice("Line", self, "pick", lines, "Which one, in a map file with several.", _or_given("Number {}")),
            Action("Cancel", self.back),
        ]
        self.menu = Menu(grid(items, FRect(64, 112, 400, 50)))

    @property
    def options(self) -> Options:
        return Options(self.width_m and float(self.width_m), self.scale, self.reverse, self.pick)

    def update(self, dt: float) -> None:
        if self._shown != self.options and not self._reading:
            self._shown, self._reading = (options := self.options), True
            self.app.jobs.run(lambda: self._read(options), self._show, queue=Queue.PAINTING)
        self._add.enabled = self._reading or self.track is not None
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text(self.menu.focused.help, (68, self.menu.items[-1].box.bottom + 14), 16, anchor="topleft", wrap=392)
        if self.track:
            draw_track_card(canvas, CARD, self.track)
        else:
            canvas.panel(CARD)
            state = "Reading…" if self._reading else "This file cannot be imported as it is"
            canvas.text(state, CARD.center, 22, TEXT if self._reading else LOSS, BOLD, "center")
        canvas.panel(NOTES)
        canvas.text(
            "NOTES" if self.track else "WHY" * bool(self.notes), (NOTES.left + 24, NOTES.top + 24), 12, MUTED, BOLD
        )
        text = _without_flags("\n".join(self.notes or ["It needed no repairs."] * bool(self.track)))
        wrap = NOTES.width - 48
        size = next((n for n in range(17, 9, -1) if canvas.extent(text, n, wrap=wrap)[1] < NOTES.height - 52), 9)
        canvas.text(text, (NOTES.left + 24, NOTES.top + 42), size, anchor="topleft", wrap=wrap)

    def _read(self, options: Options) -> tuple[Track | None, list[str]]:
        try:
            layout, notes = read_circuit(self._path, options)
        except InputError as error:
            return None, [str(error).replace(str(self._path), self._path.name)[:600] + "."]
        return Track("imported", layout), notes

    def _show(self, result: tuple[Track | None, list[str]]) -> None:
        (self.track, self.notes), self._reading = result, False

    def _save(self) -> None:
        if self.track and not self._reading:
            self.app.wait(
                self.app.jobs.save(partial(add_track, self.track.layout, self._path.stem), self._added), "SAVING"
            )

    def _added(self, track_id: str) -> None:
        self.app.preferences.track = track_id
        self.app.notify(f"Added {self.track.name if self.track else track_id} to your tracks.", warning=False)
        if self.app.screen is self:
            self.back()


def _or_given(pattern: str) -> Callable[[object], str]:
    return lambda value: "From the file" if value is None else pattern.format(value)
