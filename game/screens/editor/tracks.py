"""The list of tracks: the way in to drawing, importing and editing one."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import FRect

from ai.library import Stable
from game.drawing.cards import draw_track_card
from game.editor.breeding import Breeding
from game.editor.document import Document
from game.lookup import Lookup
from game.race.setup import preferred_race
from game.screens.dialogs import Dialog
from game.screens.editor.breeding import BreedingScreen
from game.screens.editor.editor import EditorScreen
from game.screens.editor.importing import CircuitBrowser, ImportScreen
from game.screens.page import Page
from game.screens.screen import Host
from game.storage.drafts import Draft, drop_draft, load_drafts
from game.widgets.canvas import BOLD, Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Action, Menu, grid
from game.widgets.palette import MUTED
from physics.specs import load_car
from tracks.library import own_files, remove_track
from tracks.track import DEFAULT_TRACK, Track, file_problem, load_track, shipped_track_ids

CARD = FRect(488, 172, 728, 330)


class Entry(NamedTuple):
    key: str  # a track's id, or a draft's key
    name: str
    kind: str
    about: str
    draft: Draft | None = None


def _entries() -> list[Entry]:
    unsaved = "Unsaved work, kept from last time. Edit it to carry on."
    rows = [Entry(key, draft.name, "Unsaved", unsaved, draft) for key, draft in load_drafts().items()]
    for key, path in own_files().items():
        if problem := file_problem(path):
            rows.append(Entry(key, path.name, "Damaged", problem))
        else:
            rows.append(Entry(key, load_track(key).name, "Yours", f"To share it, send this file: {path}"))
    shipped = "A shipped track. Changes to it are saved as a copy."
    return rows + [Entry(key, load_track(key).name, "Shipped", shipped) for key in shipped_track_ids()]


class TracksScreen(Page):
    title = "Tracks"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        columns = (Column("Name", 20, 250), Column("Kind", 290, 90))
        self.list = ListBox[Entry](FRect(64, 172, 412, 488), columns, lambda e: (e.name, e.kind), self._edit, "Edit")
        ways_in = [
            Action("Draw a track", lambda: self._open(Document()), "Start from an empty map."),
            Action("Surprise me", self._surprise, "Generate a circuit, and open it in the editor."),
            Action(
                "Import a file", self._browse, "CSV, GeoJSON, GPX, KML or a friend's track. Or drop it on the window."
            ),
            Action("Back", self.back),
        ]
        self._uses = [
            Action("Race", self._race, "With the car, laps and rivals of your last race."),
            Action("Edit", self._edit),
            Action("Breed rivals", self._breed, "Evolve a field for this track and your current car."),
            Action("Remove", self._ask_to_remove),
        ]
        top, below = grid(ways_in, FRect(64, 112, 282.75, 50), 4), grid(self._uses, FRect(488, 512, 176.75, 46), 4)
        self.menu = Menu([*top, self.list, *below])
        self._shown: tuple[Entry | None, Track | None] = (None, None)
        self._stale = False
        self._listing: Lookup[None, list[Entry]] = self.lookup(lambda _: _entries())
        self._fill(_entries())

    @property
    def track(self) -> Track | None:
        """The selected row's, if it is a circuit."""
        entry = self.list.selected
        if entry and entry is not self._shown[0]:
            self._shown = entry, None
            if entry.draft:
                self._shown = entry, Document.recover(entry.key, entry.draft).track
            elif entry.kind != "Damaged":
                self._shown = entry, load_track(entry.key)
        return self._shown[1]

    def _fill(self, rows: list[Entry]) -> None:
        wanted = (i for i, entry in enumerate(rows) if entry.draft or entry.key == self.app.preferences.track)
        self.list.fill(rows, next(wanted, len(rows)))

    def on_hide(self) -> None:
        super().on_hide()
        self._stale = True

    def import_file(self, path: Path) -> None:
        self.app.show(ImportScreen(self.app, self, path))

    def update(self, dt: float) -> None:
        if self._stale and (rows := self._listing.ask(None)):
            self._stale = False
            self._fill(rows)
        kind = self.list.selected.kind if self.list.selected else ""
        race, edit, breed, remove = self._uses
        race.enabled = breed.enabled = kind in ("Yours", "Shipped")
        edit.enabled, remove.enabled = kind != "Damaged", kind != "Shipped"
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        if track := self.track:
            draw_track_card(canvas, CARD, track)
        else:
            canvas.panel(CARD)
            canvas.text(
                "Not a circuit yet" if self._uses[1].enabled else "This file cannot be read",
                CARD.center,
                22,
                MUTED,
                BOLD,
                "center",
            )
        about = self.menu.focused.help or (self.list.selected.about if self.list.selected else "")
        canvas.panel(FRect(488, 568, 728, 92))
        canvas.text(about[:260], (508, 614), 16, wrap=688)

    def _open(self, document: Document) -> EditorScreen:
        self.app.show(editor := EditorScreen(self.app, self, document))
        return editor

    def _surprise(self) -> None:
        self._open(Document()).surprise()

    def _edit(self, entry: Entry | None = None) -> None:
        if entry := entry or self.list.selected:
            self._open(Document.recover(entry.key, entry.draft) if entry.draft else Document.open(entry.key))

    def _browse(self) -> None:
        self.app.show(CircuitBrowser(self.app, self, "Import a circuit", self.import_file))

    def _race(self, _: Stable | None = None) -> None:
        if track := self.track:
            self.app.preferences.track = track.id
            self.app.start_race(preferred_race(self.app.preferences, track, load_car(self.app.preferences.car)))

    def _breed(self) -> None:
        if track := self.track:
            self.app.preferences.track = track.id
            breeding = Breeding(track, load_car(self.app.preferences.car))
            self.app.show(BreedingScreen(self.app, self, breeding, "Race them", self._race))

    def _ask_to_remove(self) -> None:
        if entry := self.list.selected:
            kept = "Its file moves to the folder tracks/earlier. Its drivers and records are kept."
            about = "This work was never saved, and cannot be brought back." if entry.draft else kept
            self.app.show(
                Dialog(self.app, self, f"Remove {entry.name}?", about, [Action("Remove", partial(self._remove, entry))])
            )

    def _remove(self, entry: Entry) -> None:
        self.app.save(partial(drop_draft if entry.draft else remove_track, entry.key))
        if self.app.preferences.track == entry.key:
            self.app.preferences.track = DEFAULT_TRACK
        self.app.show(self)
