"""The editor's bar of commands, and its keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import pygame

from game.drawing.readouts import counted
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
    keys: dict[int, Callable[[], object]]
    if held & (pygame.KMOD_CTRL | pygame.KMOD_META):
        undo = document.redo if held & pygame.KMOD_SHIFT else document.undo
        keys = {pygame.K_z: undo, pygame.K_y: document.redo, pygame.K_s: editor.save}
    else:
        keys = {pygame.K_1 + i: partial(setattr, editor, "tool", tool) for i, tool in enumerate(editor.tools)}
        keys |= dict.fromkeys((pygame.K_DELETE, pygame.K_BACKSPACE), editor.tool.delete)
        keys |= dict.fromkeys((pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS), partial(editor.board.magnify, 1))
        keys |= dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), partial(editor.board.magnify, -1))
        keys |= {pygame.K_f: editor.fit, pygame.K_t: partial(editor.drive, TestDrive), pygame.K_ESCAPE: editor.escape}
    return keys.get(event.key)
