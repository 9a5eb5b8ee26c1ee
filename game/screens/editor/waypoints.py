"""The Waypoints tab, which is the article's workflow: place them by hand, time them, and let evolution improve them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pygame import FRect

from ai.baseline import find_baseline
from ai.genome import MAX_SIZE_M, MAX_SPEED_MS, MIN_SIZE_M, MIN_SPEED_MS, SIZE, SPEED, Genome, tidy
from ai.library import Stable, Waypoint, as_waypoints
from game.drawing.overlay import WAYPOINT_BLUE
from game.drawing.readouts import clock, speed_colours, speed_in
from game.editor.document import State
from game.editor.timing import Timing, time_genome
from game.jobs import explain
from game.screens.editor.controls import Number, Row
from game.screens.editor.tool import Tool
from game.storage.stables import stable_for
from game.widgets.canvas import BOLD, Canvas
from game.widgets.control import Hints
from game.widgets.menu import Action
from game.widgets.palette import ACCENT, LOSS, MUTED, NIGHT, PANEL, TEXT, WARNING
from tracks.points import place
from tracks.rings import steps
from tracks.track import Track

if TYPE_CHECKING:
    from game.screens.editor.editor import EditorScreen

FEWEST, MOST = 8, 5000
_CORNERS = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])


class Timed(NamedTuple):
    track: Track
    car: str
    waypoints: tuple[Waypoint, ...]
    timing: Timing


class WaypointTool(Tool):
    name = "Waypoints"

    def __init__(self, editor: EditorScreen) -> None:
        super().__init__(editor)
        self._index: int | None = None
        self._sizing, self._waiting = False, ""
        self.timed: Timed | None = None

    @property
    def waypoints(self) -> tuple[Waypoint, ...]:
        return self.document.state.waypoints.get(self.editor.model.id, ())

    @property
    def genome(self) -> Genome:
        return np.array(self.waypoints, float).reshape(-1, 5)

    @property
    def index(self) -> int | None:
        return self._index if self._index is not None and self._index < len(self.waypoints) else None

    @property
    def hints(self) -> Hints:
        return (("Drag", "Move, or resize by a corner"), ("Right click", "Delete")) if self.waypoints else ()

    @property
    def advice(self) -> str:
        return self._waiting or ("" if self.waypoints else "Lay out the baseline's waypoints, then make them better.")

    def rows(self) -> list[Row]:
        ready = self.document.track is not None and not self._waiting
        drivable = ready and bool(self.waypoints)
        rows: list[Row] = [
            self.editor.car_choice(),
            "Lay them out as",
            (
                Action("The baseline", self._from_baseline, "On the centre line, at safe speeds.", ready),
                Action("The champion", self._from_champion, "The fastest rival bred for this layout and car.", ready),
            ),
            (
                Action("Time them", self._time, "Ten laps, four times over, beside the baseline.", drivable),
                Action("Improve them", self._improve, "Evolve these waypoints. Undo brings yours back.", drivable),
            ),
        ]
        if (i := self.index) is None:
            return rows
        units, (_, _, size_x, size_y, speed_ms) = self.editor.app.preferences.units, self.waypoints[i]
        per_ms, sizes = speed_in(1.0, units), (MIN_SIZE_M, MAX_SIZE_M, 0.5)
        speeds = (np.ceil(MIN_SPEED_MS * per_ms), np.floor(min(MAX_SPEED_MS, 95) * per_ms), 1)
        return [
            *rows,
            f"Waypoint {i + 1} of {len(self.waypoints)}",
            Number(
                "Target speed", round(speed_ms * per_ms), speeds, f" {units}", lambda v: self._set(SPEED, v / per_ms)
            ),
            Number("East to west", size_x, sizes, " m", partial(self._set, 2), "A larger one turns the car sooner."),
            Number("North to south", size_y, sizes, " m", partial(self._set, 3), "A larger one turns the car sooner."),
            (
                Action("Add one after", self._add, enabled=len(self.waypoints) < MOST),
                Action("Delete", self.delete, enabled=len(self.waypoints) > FEWEST),
            ),
        ]

    def select(self, at: complex) -> bool:
        index = self.nearest(self.genome[:, :2] @ [1, 1j], at)
        self._index = self._index if index is None else index
        return index is not None

    def deselect(self) -> bool:
        had, self._index = self.index is not None, None
        return had

    def grab(self, at: complex) -> bool:
        self._sizing = False
        if self.index is not None:
            gaps = np.abs(np.append(_corners(self.genome[self.index]), complex(*self.genome[self.index, :2])) - at)
            self._sizing = bool(gaps.argmin() < 4 and gaps.min() <= self.board.reach_m)
        return self._sizing or self.select(at)

    def drag(self, at: complex, by: complex) -> None:
        if not self._sizing:
            self.shift(by)
        elif self.index is not None:
            genome = self.genome
            genome[self.index, SIZE] = 2 * np.abs([at.real, at.imag] - genome[self.index, :2])
            self._store(genome, "size")

    def shift(self, by: complex) -> bool:
        if self.index is not None:
            genome = self.genome
            genome[self.index, :2] = [*place(complex(*genome[self.index, :2]) + by).values()]
            self._store(genome, "move")
        return self.index is not None

    def delete(self) -> None:
        if self.index is not None and len(self.waypoints) > FEWEST:
            self._store(np.delete(self.genome, self.index, axis=0))
            self._index = None

    def draw(self, canvas: Canvas) -> None:
        board, genome, units = self.board, self.genome, self.editor.app.preferences.units
        if self.timed and self.timed[:2] == (self.document.track, self.editor.model.id):
            self._draw_line(canvas, self.timed.timing)
        centres = genome[:, :2] @ [1, 1j]
        roomy = np.abs(steps(centres)) * board.units_per_m > 24
        for i in sorted(board.sees(centres, MAX_SIZE_M / 2), key=lambda i: i == self.index):
            lit, corners, (x, y) = i == self.index, board.spots(_corners(genome[i])), board.spot(centres[i])
            colour = ACCENT if lit else WAYPOINT_BLUE
            canvas.line([*corners, corners[0]], colour, 2 if lit else 1)
            for spot in [(x, y), *corners] if lit else [(x, y)]:
                canvas.dot(spot, 5, NIGHT)
                canvas.dot(spot, 3.5, colour)
            if lit or roomy[i]:
                canvas.panel(FRect(x - 13, y - 23, 26, 15), NIGHT, 215, 5)
                canvas.text(f"{speed_in(genome[i, SPEED], units):.0f}", (x, y - 16), 11, TEXT, BOLD, "center")

    def draw_below(self, canvas: Canvas, box: FRect) -> None:
        if not self.timed or self.timed[:2] != (self.document.track, self.editor.model.id) or box.height < 62:
            return
        timing, left, right = self.timed.timing, box.left + 16, box.right - 16
        canvas.panel(FRect(box.topleft, (box.width, 62)), PANEL, 255, 8)
        label = "These waypoints" if self.timed.waypoints == self.waypoints else "Before your change"
        spoilt = 1 - timing.driver.valid_share
        mine = clock(timing.driver.mean_s) + f", {spoilt:.0%} void" * (spoilt > 0) if timing.driver.mean_s else "No lap"
        for y, name, text in ((19, label, mine), (43, "Baseline", clock(timing.baseline_s))):
            canvas.text(name, (left, box.top + y), 14, MUTED)
            canvas.text(text, (right, box.top + y), 15, LOSS if spoilt and y < 30 else TEXT, BOLD, "midright", fit=125)

    def _draw_line(self, canvas: Canvas, timing: Timing) -> None:
        """The path that was driven, coloured by speed, and where it ended if it did not get round."""
        path = timing.line.points[:: max(round(6 / self.board.units_per_m), 1)]
        places, speeds = path["x"] + 1j * path["y"], path["speed_ms"]
        if len(path) > 1:
            spots, colours = self.board.spots(places), speed_colours(speeds, speeds.min(), speeds.max())
            for i in self.board.sees(places[:-1], 20):
                canvas.line(spots[i : i + 2], colours[i], 3)
            if not timing.line.complete:
                canvas.dot(spots[-1], 9, WARNING)
                canvas.text("×", spots[-1], 16, TEXT, BOLD, "center")

    def _store(self, genome: Genome, gesture: object = None, car: str = "") -> None:
        waypoints = self.document.state.waypoints | {car or self.editor.model.id: as_waypoints(tidy(genome))}
        self.document.become(State(self.document.layout, waypoints), gesture)

    def _set(self, column: int, value: float) -> None:
        if self.index is not None:
            genome = self.genome
            genome[self.index, column] = value
            self._store(genome, column)

    def _add(self) -> None:
        if (i := self.index) is not None:
            genome = self.genome
            self._store(np.insert(genome, i + 1, (genome[i] + genome[(i + 1) % len(genome)]) / 2, axis=0))
            self._index = i + 1

    def _from_baseline(self) -> None:
        track, model = self.editor.circuit(), self.editor.model

        def found(genome: Genome) -> None:
            self._rest()
            self._store(genome, car=model.id)

        self._waiting = "Driving the baseline…"
        self.editor.app.jobs.drive(lambda w: w.map(find_baseline, [(track, model)])[0].genome, found, self._failed)

    def _from_champion(self) -> None:
        stable = stable_for(self.editor.circuit(), self.editor.model)
        if stable and stable.drivers:
            self._store(stable.drivers[0].genome)
        else:
            self.editor.app.notify("No rivals have been bred for this layout and car yet.")

    def _time(self) -> None:
        track, model, waypoints = self.editor.circuit(), self.editor.model, self.waypoints

        def timed(timing: Timing) -> None:
            self._rest()
            self.timed = Timed(track, model.id, waypoints, timing)

        self._waiting = "Timing…"
        self.editor.app.jobs.drive(lambda w: w.map(time_genome, [(track, model, waypoints)])[0], timed, self._failed)

    def _improve(self) -> None:
        def improved(stable: Stable) -> None:
            self._store(stable.drivers[0].genome)
            self._time()

        self.editor.breed(self.genome, improved)

    def _failed(self, error: Exception) -> None:
        self._rest()
        self.editor.app.notify(explain(error))

    def _rest(self) -> None:
        self._waiting = ""


def _corners(waypoint: np.ndarray) -> np.ndarray:
    x, y, size_x, size_y, _ = waypoint
    return complex(x, y) + (_CORNERS.real * size_x + 1j * _CORNERS.imag * size_y) / 2
