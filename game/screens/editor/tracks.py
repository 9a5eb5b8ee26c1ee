"""The list of tracks: the way in to drawing, importing and editing one."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from assets.files import InputError
from assets.progress import report
from game.drawing.cards import draw_track_card
from game.editor.document import Document, State, layout_of
from game.editor.sketch import sketch
from game.jobs import Queue
from game.race.setup import RaceSetup
from game.screens.editor.editor import EditorScreen
from game.screens.editor.importing import CircuitBrowser, ImportScreen
from game.screens.editor.workbench import generated
from game.screens.field.breeding import BreedingScreen
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.screen import Host, MenuScreen, WayBack
from game.storage.drafts import Draft, drop_draft, load_drafts
from game.training.breeding import Breeding
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas
from game.widgets.listbox import Column, ListBox
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED
from physics.course import Course
from physics.specs import load_car
from tracks.importing.reading import read_circuit
from tracks.library import own_files, remove_track
from tracks.track import DEFAULT_TRACK, Track, load_track, shipped_track_ids

CARD = FRect(488, 172, 728, 330)
_LONGEST_ABOUT = 260


class TrackKind(StrEnum):
    UNSAVED = "Unsaved"
    YOURS = "Yours"
    DAMAGED = "Damaged"
    SHIPPED = "Shipped"


class TrackEntry(NamedTuple):
    key: str  # a track's id, or a draft's key
    name: str
    kind: TrackKind
    about: str
    draft: Draft | None = None


class _TrackCard(NamedTuple):
    entry: TrackEntry
    track: Track | None  # None if it is damaged, or not a circuit yet


def _entries() -> list[TrackEntry]:
    """Drafts, then the player's tracks, then the shipped ones."""
    about_draft = "Unsaved work, kept from last time. Edit it to carry on."
    about_shipped = "A shipped track. Changes to it are saved as a copy."
    entries = [
        TrackEntry(key, draft.name, TrackKind.UNSAVED, about_draft, draft) for key, draft in load_drafts().items()
    ]
    files = own_files()
    for done, (key, path) in enumerate(files.items()):
        report("Reading your tracks", done / len(files))
        entries.append(_own_entry(key, path))
    return entries + [
        TrackEntry(key, load_track(key).name, TrackKind.SHIPPED, about_shipped) for key in shipped_track_ids()
    ]


def _own_entry(key: str, path: Path) -> TrackEntry:
    try:
        name = read_circuit(path).layout.name
    except InputError as error:
        return TrackEntry(key, path.name, TrackKind.DAMAGED, str(error))
    return TrackEntry(key, name, TrackKind.YOURS, f"To share it, send this file: {path}")


def _card_of(entry: TrackEntry) -> _TrackCard:
    if entry.kind is TrackKind.DAMAGED:
        return _TrackCard(entry, None)
    layout = layout_of(entry.draft) if entry.draft else load_track(entry.key).layout
    return _TrackCard(entry, sketch(layout).track)


def _document_of(entry: TrackEntry) -> Document:
    return Document.recover(entry.key, entry.draft) if entry.draft else Document.open(entry.key)


def _surprise() -> Document:
    document = Document()
    document.become(State(generated()))
    return document


class TracksScreen(MenuScreen):
    title = "Tracks"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        columns = (Column("Name", 20, 250), Column("Kind", 290, 90))
        self.list = ListBox[TrackEntry](
            FRect(64, 172, 412, 488), columns, lambda entry: (entry.name, entry.kind), self._edit, "Edit"
        )
        about_import = "CSV, GeoJSON, GPX, KML, SVG or a friend's track. Or drop it on the window."
        ways_in = [
            Action("Draw a track", partial(self._open, Document), "Start from an empty map."),
            Action("Surprise me", partial(self._open, _surprise), "Generate a circuit, and open it in the editor."),
            Action("Import a file", self._browse, about_import),
            Action("Back", self.back),
        ]
        self._uses = [
            Action("Race", partial(self._load, self._race), "With the car, laps and rivals of your last race."),
            Action("Edit", lambda: self._edit(self._selected)),
            Action("Breed rivals", partial(self._load, self._breed), "Evolve a field for this track and your car."),
            Action("Remove", self._ask_to_remove),
        ]
        above = grid(ways_in, FRect(64, 112, 282.75, 50), 4)
        below = grid(self._uses, FRect(488, 512, 176.75, 46), 4)
        self.menu = Menu([*above, self.list, *below])
        self._cards = self.lookup(_card_of)
        self._card: _TrackCard | None = None
        self._stale = True  # the files may change before this screen is shown, and whenever it is hidden
        self._last_track = ""  # the player's current track when the list was last filled
        self._fill(_entries())

    @property
    def _selected(self) -> TrackEntry:
        return self.list.rows[self.list.index]

    def import_file(self, path: Path) -> None:
        self.app.show(ImportScreen(self.app, self, path))

    def on_hide(self) -> None:
        super().on_hide()
        self._stale = True

    def warm_up(self, surface: pygame.Surface) -> None:
        self._stale = False
        self._card = _card_of(self._selected)
        super().warm_up(surface)

    def handle(self, event: pygame.Event) -> None:
        if self._freshen():
            super().handle(event)

    def update(self, dt: float) -> None:
        if self._freshen():
            self._enable_uses()
            self._card = self._cards.ask(self._selected) or self._card
            super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        entry = self._selected
        card = self._card if self._card and self._card.entry == entry else None
        if card and card.track:
            draw_track_card(canvas, CARD, card.track)
        else:
            canvas.panel(CARD)
            if card or self._cards.failed:
                why = "Not a circuit yet" if entry.draft else "This file cannot be read"
                canvas.text(why, CARD.center, 22, MUTED, BOLD, "center")
        canvas.panel(FRect(488, 568, 728, 92))
        canvas.text((self.menu.focused.help or entry.about)[:_LONGEST_ABOUT], (508, 614), 16, wrap=688)

    def _freshen(self) -> bool:
        """Read the list again after a return, before any row can be used. False if the player left meanwhile."""
        if not self._stale:
            return True
        self._stale = False
        job = self.app.jobs.run(_entries, self._fill, queue=Queue.LOADING)
        self.app.wait(job)
        if job.cancelled:
            self.back()
        return not job.cancelled

    def _fill(self, entries: list[TrackEntry]) -> None:
        """Select a new draft, or else a newly current track, or else what was selected."""
        keys = [entry.key for entry in entries]
        known = {entry.key for entry in self.list.rows}
        wanted = [entry.key for entry in entries if entry.draft and entry.key not in known]
        if self.app.preferences.track != self._last_track:
            self._last_track = self.app.preferences.track
            wanted.append(self._last_track)
        if self.list.selected:
            wanted.append(self.list.selected.key)
        self.list.fill(entries, next((keys.index(key) for key in wanted if key in keys), self.list.index))
        self._enable_uses()

    def _enable_uses(self) -> None:
        kind = self._selected.kind
        race, edit, breed, remove = self._uses
        race.enabled = breed.enabled = kind in (TrackKind.YOURS, TrackKind.SHIPPED)
        edit.enabled = kind is not TrackKind.DAMAGED
        remove.enabled = kind is not TrackKind.SHIPPED

    def _open(self, make_document: Callable[[], Document]) -> None:
        self.app.load(lambda: EditorScreen(self.app, self, make_document()))

    def _edit(self, entry: TrackEntry) -> None:
        self._open(partial(_document_of, entry))

    def _browse(self) -> None:
        self.app.show(CircuitBrowser(self.app, self, "Import a circuit", self.import_file))

    def _load(self, use: Callable[[Course], object]) -> None:
        """Wait for the selected track and the player's car, and make it the current track."""
        track_id = self._selected.key
        preferences = self.app.preferences

        def loaded(course: Course) -> None:
            preferences.track = track_id
            use(course)

        job = self.app.jobs.run(
            lambda: Course(load_track(track_id), load_car(preferences.car)), loaded, queue=Queue.LOADING
        )
        self.app.wait(job)

    def _race(self, course: Course) -> None:
        way_back = WayBack("Back to tracks", lambda: self.app.show(self))
        self.app.start_race(partial(RaceSetup.with_chosen_field, self.app.preferences, course), way_back)

    def _breed(self, course: Course) -> None:
        breeding = Breeding(course)
        self.app.show(BreedingScreen(self.app, self, breeding, "Race them", lambda _stable: self._race(course)))

    def _ask_to_remove(self) -> None:
        entry = self._selected
        about = "Its file moves to the folder tracks/earlier. Its drivers and records are kept."
        if entry.draft:
            about = "This work was never saved, and cannot be brought back."
        remove = partial(self._remove, entry)
        self.app.show(ConfirmScreen(self.app, self, f"Remove {entry.name}?", about, "Remove", remove))

    def _remove(self, entry: TrackEntry) -> None:
        self.app.save(partial(drop_draft if entry.draft else remove_track, entry.key))
        if self.app.preferences.track == entry.key:
            self.app.preferences.track = DEFAULT_TRACK
