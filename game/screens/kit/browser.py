"""Picking a file or a folder."""

import itertools
import os
import string
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import FRect

from assets.files import InputError
from assets.folders import data_folder
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.storage.shared import MAX_FILES
from game.widgets.buttons import Action
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.listbox import Column, ListBox, shortened
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED

COLUMNS = (Column("Name", 20, 660), Column("Kind", 720, 100))


class FolderEntry(NamedTuple):
    name: str
    path: Path
    is_folder: bool


class Listing(NamedTuple):
    folder: Path
    entries: list[FolderEntry]


def _entry(path: Path) -> FolderEntry:
    return FolderEntry(path.name, path, os.path.isdir(path))  # noqa: PTH112 (unlike Path.is_dir, it never raises)


def _list_folder(wanted: Path, suffixes: tuple[str, ...]) -> Listing:
    """If the folder has gone, the nearest one above it is listed."""
    folder = next((each for each in (wanted, *wanted.parents) if _entry(each).is_folder), wanted)
    try:
        with os.scandir(folder) as files:
            names = [file.name for file in itertools.islice(files, MAX_FILES)]
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    visible = [_entry(folder / name) for name in names if not name.startswith(".") and name.isprintable()]
    offered = [entry for entry in visible if entry.is_folder or entry.name.lower().endswith(suffixes)]
    offered.sort(key=lambda entry: (not entry.is_folder, entry.name.casefold()))
    return Listing(folder, _ways_up(folder) + offered)


def _ways_up(folder: Path) -> list[FolderEntry]:
    """The folder above or, at the top of a Windows drive, the other drives."""
    if folder.parent != folder:
        return [FolderEntry("Up one folder", folder.parent, True)]
    if os.name != "nt":
        return []
    drives = [Path(f"{letter}:\\") for letter in string.ascii_uppercase]
    return [FolderEntry(str(drive), drive, True) for drive in drives if drive != folder and _entry(drive).is_folder]


def _cells(entry: FolderEntry) -> tuple[str, str]:
    return entry.name, "Folder" if entry.is_folder else "File"


class BrowserScreen(MenuScreen):
    """Picks a file with one of the `suffixes` or, with `folders`, a folder to share."""

    noun = "driver"
    suffixes: tuple[str, ...] = (".json",)

    def __init__(
        self, app: Host, parent: Screen, title: str, chosen: Callable[[Path], object], folders: bool = False
    ) -> None:
        super().__init__(app, parent)
        self.title = title
        self.folder = data_folder().absolute()
        """The one whose entries are showing."""
        self._chosen = chosen
        self._folders = folders
        self._wanted = self.first_folder()
        self._listing = self.lookup(partial(_list_folder, suffixes=() if folders else self.suffixes))
        self._list = ListBox[FolderEntry](FRect(64, 160, 840, 492), COLUMNS, _cells, self._open, "Open")
        buttons = [
            Action("Home folder", lambda: self._enter(Path.home())),
            Action("Evolap's folder", lambda: self._enter(data_folder().absolute())),
            Action("Cancel", self.back),
        ]
        if folders:
            buttons.insert(0, Action("Share this folder", self._ask_to_share))
        self._buttons = grid(buttons, FRect(916, 160, 300, 46))
        self.menu = Menu([self._list, *self._buttons])

    def first_folder(self) -> Path:
        return self.folder

    def take_drop(self, path: Path) -> bool:
        self._open(_entry(path))
        return True

    def update(self, dt: float) -> None:
        super().update(dt)
        listing = self._listing.ask(self._wanted)
        if self._listing.failed:  # the player is told why
            self._wanted = self.folder
        elif listing and listing != (self.folder, self._list.rows):
            self.folder = listing.folder
            self._list.fill(listing.entries)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.panel(FRect(64, 112, 1152, 41), radius=8)
        canvas.text(shortened(canvas, str(self.folder), 17, MEDIUM, 1030, keep_end=True), (84, 132), 17, face=MEDIUM)
        if self._listing.waiting:
            canvas.text("Reading…", (1196, 132), 15, MUTED, anchor="midright")
        if self._folders:
            advice = "Any folder that your friends also see will do: a network drive, or one that is kept in sync."
        else:
            advice = f"Or drop a {self.noun} file on the window, at any time."
        canvas.text(advice, (920, self._buttons[-1].box.bottom + 14), 16, anchor="topleft", wrap=292)

    def _enter(self, folder: Path) -> None:
        self._wanted = folder
        self._listing.forget()  # so that the folder which is showing can be read again

    def _open(self, entry: FolderEntry) -> None:
        if entry.is_folder:
            self._enter(entry.path)
        elif not self._folders:
            self._choose(entry.path)

    def _ask_to_share(self) -> None:
        question = f"Share {self.folder.name or self.folder}?"
        about = "Evolap will read the driver files in it, and add one for each of your runs."
        self.app.show(ConfirmScreen(self.app, self, question, about, "Share", partial(self._choose, self.folder)))

    def _choose(self, path: Path) -> None:
        self.back()
        self._chosen(path)
