"""Importing a circuit: what the file gives, each repair, and the choices that may put it right."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs
from pygame import FRect

from assets.files import InputError
from game.drawing.cards import draw_track_card
from game.screens.kit.browser import BrowserScreen
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.waiting import in_words
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, Canvas
from game.widgets.menu import Menu, grid
from game.widgets.palette import ACCENT, LOSS, MUTED, RULE, TEXT, Colour
from tracks.importing import scales
from tracks.importing.loops import SeveralLoopsError
from tracks.importing.reading import SUFFIXES, Options, read_circuit
from tracks.importing.survey import MapLoop
from tracks.library import add_track
from tracks.track import Track

CARD = FRect(488, 112, 728, 290)
NOTES = FRect(488, 412, 728, 248)
LOOPS_WIDTH = 300
"""The width of the map of a file's loops, which is drawn to the left of the notes."""
WIDTHS_M = (None, *map(float, range(6, 25)))
SCALES = (None, *scales.SCALES)
LINE_NUMBERS = (None, *map(str, range(1, 1000)))
_LONGEST_REFUSAL = 600
_NOTE_SIZES = range(17, 8, -1)
_CHOICE_FOR_FLAG = {"--width": "Width", "--scale": "Scale", "--pick": "Circuit"}


class _Reading(NamedTuple):
    track: Track | None
    notes: list[str]  # the repairs or, without a track, why there is none
    loops: Sequence[MapLoop] = ()  # the loops to pick from; with a track, the first is that track's


def _read(path: Path, options: Options) -> _Reading:
    try:
        layout, notes, loops = read_circuit(path, options)
    except SeveralLoopsError as error:
        return _Reading(None, [], error.loops)
    except InputError as error:
        return _Reading(None, [str(error).replace(str(path), path.name)[:_LONGEST_REFUSAL] + "."])
    return _Reading(Track("imported", layout), notes, loops)


class CircuitBrowser(BrowserScreen):
    noun = "circuit"
    suffixes = SUFFIXES

    def first_folder(self) -> Path:
        return platformdirs.user_downloads_path()


class ImportScreen(MenuScreen):
    title = "Import a circuit"
    leaving = "Cancel"

    def __init__(self, app: Host, parent: Screen | None, path: Path) -> None:
        super().__init__(app, parent)
        self.width_m: float | None = None
        self.scale: float | None = None
        self.pick: str | None = None
        self.reverse = False
        self.track: Track | None = None
        """The track as the file was last read, which may have been with earlier choices."""
        self.notes: list[str] = []
        self.loops: dict[str | None, MapLoop] = {}
        """The circuits of a map that holds several, by the `pick` that selects each.

        The default circuit is under None.
        """
        self._path = path
        self._reading = self.lookup(partial(_read, path))
        self._add = Action("Add to my tracks", self._save, "It can then be raced and edited.")
        about_picking = "Which one, in a map with several."
        self._picking = Choice("Circuit", self, "pick", LINE_NUMBERS, about_picking, self._name_of, enabled=False)
        items: list[Action | Choice] = [
            self._add,
            Choice("Width", self, "width_m", WIDTHS_M, "In place of the file's own.", _or_given("{:g} m")),
            Choice("Scale", self, "scale", SCALES, "Metres in one of the file's units.", _or_given("× {:g}")),
            Choice("Reverse", self, "reverse", (False, True), "Drive it the other way round."),
            self._picking,
            Action("Cancel", self.back),
        ]
        self.menu = Menu(grid(items, FRect(64, 112, 400, 50)))

    @property
    def options(self) -> Options:
        return Options(self.width_m, self.scale, self.reverse, self.pick)

    def update(self, dt: float) -> None:
        reading = self._reading.ask(self.options)
        if reading and reading.loops and not reading.track:
            self._offer({loop.pick: loop for loop in reading.loops})
        elif reading:
            if reading.loops and not self.loops:
                self._offer({None: reading.loops[0], **{loop.pick: loop for loop in reading.loops[1:]}})
            self.track = reading.track
            self.notes = reading.notes
            self._picking.enabled |= any("--pick" in note for note in reading.notes)  # they list the lines by number
            self._add.enabled = reading.track is not None
        elif self._reading.failed:
            self.track = None
            self._add.enabled = False
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        canvas.text(self.menu.focused.help, (68, self.menu.items[-1].box.bottom + 14), 16, anchor="topleft", wrap=392)
        self._draw_card(canvas)
        notes = NOTES.copy()
        if self.loops:
            self._draw_loops(canvas, FRect(NOTES.topleft, (LOOPS_WIDTH - 10, NOTES.height)))
            notes.left += LOOPS_WIDTH
            notes.width -= LOOPS_WIDTH
        self._draw_notes(canvas, notes)

    def _draw_card(self, canvas: Canvas) -> None:
        reading = in_words(self._reading.progress, "Reading")
        if self.track:
            draw_track_card(canvas, CARD, self.track)
            if self._reading.waiting:
                canvas.text(reading, (CARD.left + 24, CARD.top + 24), 15, ACCENT, BOLD)
            return
        canvas.panel(CARD)
        if self._add.enabled or self._reading.waiting:
            canvas.text(reading, CARD.center, 22, TEXT, BOLD, "center")
        else:
            canvas.text("This file cannot be imported as it is", CARD.center, 22, LOSS, BOLD, "center")

    def _draw_notes(self, canvas: Canvas, box: FRect) -> None:
        canvas.panel(box)
        if not self.track and not self.notes:
            return
        canvas.text("NOTES" if self.track else "WHY", (box.left + 24, box.top + 24), 12, MUTED, BOLD)
        text = _without_flags("\n".join(self.notes) or "It needed no repairs.")
        wrap = box.width - 48
        fitting = (size for size in _NOTE_SIZES if canvas.extent(text, size, wrap=wrap)[1] < box.height - 52)
        canvas.text(text, (box.left + 24, box.top + 42), next(fitting, _NOTE_SIZES[-1]), anchor="topleft", wrap=wrap)

    def _draw_loops(self, canvas: Canvas, box: FRect) -> None:
        """Draw all the circuits as they lie on the map, with the picked one lit."""
        canvas.panel(box)
        loops = list(self.loops.values())
        number = list(self.loops).index(self.pick) + 1
        canvas.text(f"CIRCUIT {number} OF {len(loops)}", (box.left + 24, box.top + 24), 12, MUTED, BOLD)
        plot = FRect(box.left + 24, box.top + 44, box.width - 48, box.height - 64)
        everything = np.concatenate([loop.outline for loop in loops])
        middle = (everything.min(axis=0) + everything.max(axis=0)) / 2
        units_per_m = (plot.size / np.maximum(np.ptp(everything, axis=0), 1)).min()

        def draw_loop(outline: np.ndarray, colour: Colour, width: float) -> None:
            spots = (plot.center + (outline - middle) * units_per_m * (1, -1)).tolist()
            canvas.line([*spots, spots[0]], colour, width)

        for loop in loops:
            draw_loop(loop.outline[:: 1 + len(loops) // 8], RULE, 2)  # coarser the more there are
        draw_loop(loops[number - 1].outline, ACCENT, 3)

    def _offer(self, loops: dict[str | None, MapLoop]) -> None:
        self.loops = loops
        self.pick = next(iter(loops))
        self._picking.values = list(self.loops)
        self._picking.enabled = True
        if self.pick:  # the file has no default circuit, so the player must choose
            self.menu.focused = self._picking

    def _name_of(self, pick: str | None) -> str:
        loop = self.loops.get(pick)
        if not loop:
            return f"Number {pick}" if pick else "From the file"
        length = f"{loop.length_m:,.0f} m"
        return f"{loop.name[:24]}, {length}" if loop.name else length

    def _save(self) -> None:
        """Save the track that is on show. Nothing happens while the file is still being read."""
        reading = self._reading.ask(self.options)
        if reading and reading.track:
            add = partial(add_track, reading.track.layout, self._path.stem)
            self.app.wait(self.app.jobs.save(add, partial(self._added, reading.track.name)), "SAVING")

    def _added(self, name: str, track_id: str) -> None:
        self.app.preferences.track = track_id
        self.app.notify(f"Added {name} to your tracks.", warning=False)
        if self.app.screen is self:
            self.back()


def _without_flags(text: str) -> str:
    """A message for the command line, naming this screen's choices instead."""
    return re.sub("|".join(_CHOICE_FOR_FLAG), lambda flag: _CHOICE_FOR_FLAG[flag[0]], text)


def _or_given(pattern: str) -> Callable[[object], str]:
    return lambda value: "From the file" if value is None else pattern.format(value)
