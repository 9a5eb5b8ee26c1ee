"""The editor's bar of commands, and its keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import pygame

from game.drawing.readouts import counted
from game.input.keys import key_name, shortcut_name
from game.screens.editor.driving import EditorRace, TestDrive
from game.widgets.menu import Action

if TYPE_CHECKING:
    from game.screens.editor.editor import EditorScreen


def commands(editor: EditorScreen) -> list[Action]:
    document, problems, whole = editor.document, editor.preview.problems, editor.document.track is not None
    trouble = problems[editor.visited % len(problems)].text if problems else ""
    return [
        Action(counted(len(problems), "problem") if problems else "No problems", editor.visit, trouble, bool(problems)),
        Action("Fit", editor.fit, "Show the whole circuit (F)."),
        Action("Undo", document.undo, "Ctrl+Z", document.can_undo),
        Action("Redo", document.redo, "Ctrl+Y", document.can_redo),
        Action("Save", editor.save, "To a file that you can share (Ctrl+S).", whole and document.unsaved),
        Action("Test drive", partial(editor.drive, TestDrive), "Alone, as it is now (T).", whole),
        Action("Breed rivals", editor.breed, f"Evolve a field for this layout and the {editor.model.id} car.", whole),
        Action("Race", partial(editor.drive, EditorRace), "Against bred rivals, or else the baseline.", whole),
    ]


def shortcut(editor: EditorScreen, event: pygame.Event) -> Callable[[], object] | None:
    held, document = getattr(event, "mod", 0), editor.document
    keys: dict[str, Callable[[], object]]
    if held & (pygame.KMOD_CTRL | pygame.KMOD_META):
        undo = document.redo if held & pygame.KMOD_SHIFT else document.undo
        keys = {"z": undo, "y": document.redo, "s": editor.save}
        return keys.get(shortcut_name(event))
    tabs = {str(number): partial(setattr, editor, "tool", tool) for number, tool in enumerate(editor.tools, 1)}
    keys = {"f": editor.fit, "t": partial(editor.drive, TestDrive), "escape": editor.escape}
    keys |= dict.fromkeys(("delete", "backspace"), editor.tool.delete)
    keys |= dict.fromkeys(("+", "=", "[+]"), partial(editor.board.magnify, 1))  # the keypad's are in brackets
    keys |= dict.fromkeys(("-", "[-]"), partial(editor.board.magnify, -1))
    return tabs.get(key_name(event)) or keys.get(shortcut_name(event))
