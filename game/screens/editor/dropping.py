"""A circuit's file, dropped on the window."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from game.screens.editor.editor import EditorScreen
from game.screens.editor.importing import ImportScreen
from game.screens.editor.tracks import TracksScreen
from game.screens.picker import PickerScreen
from game.screens.title import TitleScreen
from tracks.importing.reading import read_circuit
from tracks.library import add_track

if TYPE_CHECKING:
    from game.app import App


def take_circuit(app: App, path: Path) -> None:
    """Show it, unless that would interrupt something: then add it as it is."""
    screen = app.screen
    if isinstance(screen, ImportScreen) and screen.parent:
        screen.go(ImportScreen(app, screen.parent, path))
    elif isinstance(screen, EditorScreen | TracksScreen):
        screen.go(ImportScreen(app, screen, path))
    elif isinstance(screen, TitleScreen | PickerScreen):
        TracksScreen(app).import_file(path)
    else:
        app.lab.errands.run(lambda: _add(path), app.lab.say)


def _add(path: Path) -> str:
    layout, notes = read_circuit(path)
    add_track(layout, path.stem)
    return " ".join([f"Added {layout.name} to your tracks.", *notes])
