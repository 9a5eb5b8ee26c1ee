"""Picking a file or a folder."""

from __future__ import annotations

import itertools
import os
import string
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pygame import FRect

from assets.files import InputError
from assets.folders import data_folder
from game.screens.dialogs import ConfirmScreen
from game.screens.page import Page
from game.screens.screen import Host, Screen
from game.storage.shared import MAX_FILES
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.listbox import Column, ListBox, shortened
from game.widgets.menu import Action, Menu, grid


class Entry(NamedTuple):
    name: str
    path: Path
    is_folder: bool


def _entries(folder: Path, suffixes: tuple[str, ...]) -> tuple[Path, list[Entry]]:
    folder = next((each for each in (folder, *folder.parents) if each.is_dir()), folder)
    try:
        with os.scandir(folder) as listing:
            found = [Entry(e.name, Path(e.path), os.path.isdir(e)) for e in itertools.islice(listing, MAX_FILES)]  # noqa: PTH112
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    found = [e for e in found if e.name[0] != "." and e.name.isprintable()]
    found = [e for e in found if e.is_folder or e.name.lower().endswith(suffixes)]
    above = [Entry("Up one folder", folder.parent, True)]
    if folder.parent == folder:
        drives = [Path(f"{letter}:\\") for letter in string.ascii_uppercase] if os.name == "nt" else []
        above = [Entry(str(drive), drive, True) for drive in drives if drive != folder and os.path.isdir(drive)]  # noqa: PTH112
    return folder, above + sorted(found, key=lambda entry: (not entry.is_folder, entry.name.casefold()))


class BrowserScreen(Page):
    noun = "driver"
    suffixes: tuple[str, ...] = (".json",)

    def __init__(
        self, app: Host, parent: Screen, title: str, chosen: Callable[[Path], object], folders: bool = False
    ) -> None:
        super().__init__(app, parent)
        self.title, self._chosen, self._folders, self.folder = title, chosen, folders, data_folder().absolute()
        columns = (Column("Name", 20, 660), Column("Kind", 720, 100))
        self._list = ListBox[Entry](
            FRect(64, 160, 840, 492),
            columns,
            lambda e: (e.name, "Folder" if e.is_folder else "File"),
            self._open,
            "Open",
        )
        items = [
            *([Action("Share this folder", self._ask)] if folders else []),
            Action("Home folder", lambda: self._enter(Path.home())),
            Action("Evolap's folder", lambda: self._enter(data_folder().absolute())),
            Action("Cancel", self.back),
        ]
        self._buttons = grid(items, FRect(916, 160, 300, 46))
        self.menu = Menu([self._list, *self._buttons])
        self._enter(self.first_folder())

    def first_folder(self) -> Path:
        return self.folder

    def take_drop(self, path: Path) -> bool:
        self._open(Entry(path.name, path, os.path.isdir(path)))  # noqa: PTH112 (never raises)
        return True

    def draw_content(self, canvas: Canvas) -> None:
        canvas.panel(FRect(64, 112, 1152, 41), radius=8)
        canvas.text(shortened(canvas, str(self.folder), 17, MEDIUM, 1110, keep_end=True), (84, 132), 17, face=MEDIUM)
        advice = "Any folder that your friends also see will do: a network drive, or one that is kept in sync."
        advice = advice if self._folders else f"Or drop a {self.noun} file on the window, at any time."
        canvas.text(advice, (920, self._buttons[-1].box.bottom + 14), 16, anchor="topleft", wrap=292)

    def _enter(self, folder: Path) -> None:
        self.app.jobs.run(lambda: _entries(folder, () if self._folders else self.suffixes), self._listed)

    def _listed(self, listing: tuple[Path, list[Entry]]) -> None:
        self.folder = listing[0]
        self._list.fill(listing[1])

    def _open(self, entry: Entry) -> None:
        if entry.is_folder:
            self._enter(entry.path)
        elif not self._folders:
            self._choose(entry.path)

    def _ask(self) -> None:
        folder, about = self.folder, "Evolap will read the driver files in it, and add one for each of your runs."
        self.app.show(
            ConfirmScreen(
                self.app, self, f"Share {folder.name or folder}?", about, "Share", lambda: self._choose(folder)
            )
        )

    def _choose(self, path: Path) -> None:
        self.back()
        self._chosen(path)
