"""The Circuit tab: what belongs to the whole track."""

from functools import partial
from typing import get_args

import numpy as np

from ai.genome import tidy
from ai.library import as_waypoints
from game.editor.document import State
from game.screens.dialogs import TextScreen
from game.screens.editor.controls import Row, choice
from game.screens.editor.tool import Tool
from game.widgets.menu import Action
from tracks import edits
from tracks.layout import MAX_ABOUT, MAX_NAME, Theme, checked
from tracks.points import positions

GROWTH = 1.1


class CircuitTool(Tool):
    name = "Circuit"

    def rows(self) -> list[Row]:
        editor, document, layout = self.editor, self.document, self.document.layout
        whole = document.track is not None
        scenery = "Paint the map as it looks in a race, whenever it has been still for a moment."
        return [
            "The circuit",
            (
                Action("Rename", partial(self._ask, "Name this track", "name", MAX_NAME)),
                Action("Describe", partial(self._ask, "Describe this track", "about", MAX_ABOUT), layout.about[:120]),
            ),
            choice("Theme", layout.theme, get_args(Theme), lambda theme: document.edit(theme=theme), "Scenery only."),
            (
                Action("Reverse", self._reverse, "Drive it the other way round.", whole),
                Action("Shrink", partial(self._scale, 1 / GROWTH), "The road keeps its width.", len(layout.points) > 3),
                Action("Enlarge", partial(self._scale, GROWTH), "The road keeps its width.", len(layout.points) > 3),
            ),
            "Start again",
            (
                Action("Surprise me", editor.surprise, "Replace this with a generated circuit. Undo brings it back."),
                Action("From a seed", self._ask_seed, "The same seed always gives the same circuit."),
            ),
            Action("Clear the map", lambda: document.edit(points=(), bumps=(), obstacles=()), "Undo brings it back."),
            "Trying it",
            editor.car_choice(),
            choice("Scenery", editor.scenery, (False, True), partial(setattr, editor, "scenery"), scenery, _on_or_off),
        ]

    def _reverse(self) -> None:
        waypoints = {car: ring[::-1] for car, ring in self.document.state.waypoints.items()}
        self.document.become(State(edits.reverse(self.document.layout), waypoints))

    def _scale(self, factor: float) -> None:
        layout, waypoints = checked(edits.scaled(self.document.layout, factor)), self.document.state.waypoints
        spread = {
            car: as_waypoints(tidy(np.array(ring) * [factor, factor, 1, 1, 1])) for car, ring in waypoints.items()
        }
        self.document.become(State(layout, spread))
        self.board.fit(positions(layout.points))

    def _ask(self, question: str, field: str, limit: int) -> None:
        def answered(text: str) -> None:
            if text.strip() or field == "about":
                self.document.edit(None, **{field: text.strip()})

        editor = self.editor
        editor.app.show(TextScreen(editor.app, editor, question, getattr(self.document.layout, field), limit, answered))

    def _ask_seed(self) -> None:
        editor = self.editor
        editor.app.show(TextScreen(editor.app, editor, "Seed: a number or any words", "", 30, editor.surprise))


def _on_or_off(value: bool) -> str:
    return "On" if value else "Off"
