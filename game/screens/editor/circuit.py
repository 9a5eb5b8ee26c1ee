"""The Circuit tab: what belongs to the whole track."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import get_args

import numpy as np
from pygame import FRect

from ai.waypoints.genome import CENTRE, tidy
from ai.waypoints.stored import Waypoint, as_rows
from game.drawing.strategy import RAIN_BLUE
from game.editor.document import State
from game.editor.sketch import FEWEST_POINTS, Follower
from game.jobs import Queue
from game.screens.editor.controls import Row, Selector
from game.screens.editor.tool import Tool
from game.screens.editor.workbench import Workbench
from game.screens.kit.dialogs import TextScreen
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, Canvas
from game.widgets.palette import NIGHT
from tracks import edits
from tracks.layout import MAX_ABOUT, MAX_NAME, PitPlace, Theme, checked
from tracks.pit_lane import PitLane
from tracks.points import place

GROWTH = 1.1
"""Enlarge multiplies the circuit's size by this, and Shrink divides it."""
LONGEST_SEED = 30
_LONGEST_HELP = 120
_ABOUT_PITS = "Let the game place the pit lane again. A click on the map moves it. Only races with stops have it."


class CircuitTool(Tool):
    name = "Circuit"
    hints = (("Click", "Move the pit lane"),)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._laying = Follower(bench.screen.lookup(attrgetter("pit_lane"), Queue.PAINTING))
        self._lane: PitLane | None = None

    def click(self, at: complex) -> None:
        """The lane goes to the nearest place that has room for it."""
        if self.bench.is_circuit:
            self.document.edit(pits=PitPlace(**place(at)))

    def draw(self, canvas: Canvas) -> None:
        track = self.bench.sketch.track
        lane = self._lane = (self._laying.follow(track) or self._lane) if track else None
        if not lane:
            return
        path = self.board.spots(lane.points(lane.path_m)[lane.mouth :] @ (1, 1j))
        canvas.line(path, NIGHT, 7)
        canvas.line(path, RAIN_BLUE, 4)
        label = FRect(0, 0, 68, 20).move_to(center=path[len(path) // 2])
        canvas.panel(label, RAIN_BLUE, 255, 6)
        canvas.text("PIT LANE", label.center, 12, NIGHT, BOLD, "center")

    def rows(self) -> list[Row]:
        bench = self.bench
        layout = self.document.layout
        can_scale = len(layout.points) >= FEWEST_POINTS
        about_scenery = "Paint the map as it looks in a race, whenever it has been still for a moment."
        ask_name = partial(self._ask, "Name this track", layout.name, MAX_NAME, self._rename)
        ask_about = partial(self._ask, "Describe this track", layout.about, MAX_ABOUT, self._describe)
        ask_seed = partial(self._ask, "Seed: a number or any words", "", LONGEST_SEED, bench.surprise)
        clear = partial(self.document.edit, points=(), bumps=(), obstacles=(), pits=None)
        return [
            "The circuit",
            (Action("Rename", ask_name), Action("Describe", ask_about, layout.about[:_LONGEST_HELP])),
            Selector(
                "Theme", layout.theme, get_args(Theme), lambda theme: self.document.edit(theme=theme), "Scenery only."
            ),
            (
                Action("Reverse", self._reverse, "Drive it the other way round.", bench.is_circuit),
                Action("Shrink", partial(self._scale, 1 / GROWTH), "The road keeps its width.", can_scale),
                Action("Enlarge", partial(self._scale, GROWTH), "The road keeps its width.", can_scale),
            ),
            Action("Pit lane by the start", partial(self.document.edit, pits=None), _ABOUT_PITS, bool(layout.pits)),
            "Start again",
            (
                Action("Surprise me", bench.surprise, "Replace this with a generated circuit. Undo brings it back."),
                Action("From a seed", ask_seed, "The same seed always gives the same circuit."),
            ),
            Action("Clear the map", clear, "Undo brings it back."),
            "Trying it",
            bench.car_choice(),
            Choice("Scenery", bench.preview, "scenery", (False, True), about_scenery),
        ]

    def _reverse(self) -> None:
        waypoints = {car: ring[::-1] for car, ring in self.document.state.waypoints.items()}
        self.document.become(State(edits.reverse(self.document.layout), waypoints))

    def _scale(self, factor: float) -> None:
        layout = checked(edits.scaled(self.document.layout, factor))
        waypoints = {car: _scaled(ring, factor) for car, ring in self.document.state.waypoints.items()}
        self.document.become(State(layout, waypoints))
        self.bench.fit()

    def _rename(self, name: str) -> None:
        if name.strip():
            self.document.edit(name=name.strip())

    def _describe(self, about: str) -> None:
        self.document.edit(about=about.strip())

    def _ask(self, question: str, text: str, limit: int, answered: Callable[[str], object]) -> None:
        app = self.bench.app
        app.show(TextScreen(app, self.bench.screen, question, text, limit, answered))


def _scaled(waypoints: tuple[Waypoint, ...], factor: float) -> tuple[Waypoint, ...]:
    """The waypoints moved as the road is. They keep their sizes and speeds."""
    table = np.array(waypoints, float)
    table[:, CENTRE] *= factor
    return as_rows(tidy(table))
