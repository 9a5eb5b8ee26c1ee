"""The editor's bar of commands."""

from collections.abc import Callable
from functools import partial

from assets.wording import counted
from game.screens.editor.workbench import Workbench
from game.screens.kit.screen import TrackUse
from game.widgets.buttons import Action

Command = Callable[[], object]


def commands(bench: Workbench, save: Command, use: TrackUse | None) -> list[Action]:
    document = bench.document
    is_circuit = bench.is_circuit
    return [
        _problems_button(bench),
        Action("Fit", bench.fit, "Show the whole circuit (F)."),
        Action("Undo", document.undo, "Ctrl+Z", document.can_undo),
        Action("Redo", document.redo, "Ctrl+Y", document.can_redo),
        Action("Save", save, "To a file that you can share (Ctrl+S).", is_circuit and document.unsaved),
        Action("Test drive", bench.test_drive, "Drive the track alone, without saving it (T).", is_circuit),
        *_uses(bench, use),
    ]


def _uses(bench: Workbench, use: TrackUse | None) -> list[Action]:
    if use:
        return [Action(use.label, partial(bench.put_to, use), use.about, bench.is_circuit)]
    about_breeding = f"Evolve a field for this layout and the {bench.model.id} car."
    return [
        Action("Breed rivals", bench.breed_rivals, about_breeding, bench.is_circuit),
        Action("Race", bench.race, "Against rivals that are bred for this layout.", bench.is_circuit),
    ]


def _problems_button(bench: Workbench) -> Action:
    if problem := bench.problem:
        return Action(counted(len(bench.preview.problems), "problem"), bench.visit_next_problem, problem.text)
    return Action("No problems", bench.visit_next_problem, enabled=False)
