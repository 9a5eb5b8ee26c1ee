"""The Waypoints tab, which is the article's workflow: place them by hand, time them, and let evolution improve them."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pygame import FRect

from ai.library import Driver, Stable
from ai.runs.judging import baseline_from
from ai.trials.line import Line
from ai.waypoints.genome import CENTRE, MAX_SIZE_M, MIN_SIZE_M, MIN_SPEED_MS, SIZE, SPEED, WAYPOINT_GENES, Genome, tidy
from ai.waypoints.stored import Waypoint, as_rows
from game.drawing.legend import WAYPOINT_BLUE
from game.drawing.readouts import clock, speed_in
from game.drawing.speed_colours import speed_colours
from game.editor.document import State
from game.editor.timing import WaypointTiming, time_waypoints
from game.jobs import Queue
from game.screens.editor.controls import Dial, Limits, Row
from game.screens.editor.tool import Tool
from game.screens.editor.workbench import Workbench
from game.storage.stables import stable_for
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas, Point
from game.widgets.control import Hints
from game.widgets.palette import ACCENT, LOSS, MUTED, NIGHT, PANEL, TEXT, WARNING, Colour
from tracks.layout import Layout
from tracks.points import place
from tracks.rings import steps

FEWEST_WAYPOINTS, MOST_WAYPOINTS = 8, 5000
FASTEST_MS = 95.0
"""The top of the speed's slider, which is beyond every shipped car."""
SIZES_M = Limits(MIN_SIZE_M, MAX_SIZE_M, 0.5)
_SIZE_X, _SIZE_Y = SIZE.start, SIZE.start + 1
_CORNERS = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])
_LABEL_ROOM = 24
"""A waypoint's speed is shown if the next waypoint is this many layout units away."""
_MOST_BOXES = 300
"""With more waypoints than this in view, only their centres are drawn."""
_LINE_STEP = 6
"""The driven line is thinned to about this many of its points for each metre that a layout unit covers."""


class Timed(NamedTuple):
    layout: Layout
    car: str
    waypoints: tuple[Waypoint, ...]
    timing: WaypointTiming


class WaypointTool(Tool):
    name = "Waypoints"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._resizing = False
        self._timed: Timed | None = None

    @property
    def items(self) -> tuple[Waypoint, ...]:
        return self.document.state.waypoints.get(self.bench.model.id, ())

    @property
    def table(self) -> np.ndarray:
        """A copy of the waypoints as [waypoint, gene], to change and store."""
        return np.array(self.items, float).reshape(-1, WAYPOINT_GENES)

    @property
    def places(self) -> np.ndarray:
        x, y = self.table[:, CENTRE].T
        return x + 1j * y

    @property
    def timed(self) -> Timed | None:
        """The last timing, if it was on this layout with this car."""
        timed = self._timed
        return timed if timed and timed.layout == self.document.layout and timed.car == self.bench.model.id else None

    @property
    def hints(self) -> Hints:
        return (("Drag", "Move, or resize by a corner"), ("Right click", "Delete")) if self.items else ()

    @property
    def advice(self) -> str:
        return "" if self.items else "Lay out the baseline's waypoints, then make them better."

    def rows(self) -> list[Row]:
        ready = self.bench.is_circuit
        drivable = ready and bool(self.items)
        rows: list[Row] = [
            self.bench.car_choice(),
            "Lay them out as",
            (
                Action("The baseline", self._from_baseline, "On the centre line, with no margin for dust.", ready),
                Action("The champion", self._from_champion, "The fastest rival bred for this layout and car.", ready),
            ),
            (
                Action("Time them", self._time, "Ten laps, four times over, beside the baseline.", drivable),
                Action("Improve them", self._improve, "Evolve these waypoints. Undo brings yours back.", drivable),
            ),
        ]
        return rows + self._rows_of(self.selected[0]) if self.selected else rows

    def grab(self, at: complex) -> bool:
        self._resizing = False
        for waypoint in self.table[self.selected]:
            to_corner_m = np.abs(_corners(waypoint) - at).min()
            to_centre_m = abs(complex(*waypoint[CENTRE]) - at)
            self._resizing = bool(to_corner_m <= min(to_centre_m, self.board.reach_m))
        return self._resizing or self.select(at)

    def drag(self, at: complex, by: complex) -> None:
        if not self._resizing:
            self.shift(by)
        elif self.selected:
            from_centre = at - self.places[self.selected[0]]
            self._set(SIZE, 2 * np.abs([from_centre.real, from_centre.imag]))

    def shift(self, by: complex) -> bool:
        if self.selected:
            moved = place(self.places[self.selected[0]] + by)
            self._set(CENTRE, (moved["x"], moved["y"]))
        return bool(self.selected)

    def delete(self) -> None:
        if self.selected and len(self.items) > FEWEST_WAYPOINTS:
            self._store(np.delete(self.table, self.selected, axis=0))
            self.deselect()

    def draw(self, canvas: Canvas) -> None:
        if timed := self.timed:
            self._draw_line(canvas, timed.timing.line)
        table = self.table
        centres = self.places
        spots = self.board.spots(centres)
        has_room = np.abs(steps(centres)) * self.board.units_per_m > _LABEL_ROOM
        seen = self.board.sees(centres, MAX_SIZE_M / 2)
        for i in seen:
            if len(seen) <= _MOST_BOXES:
                self._draw_box(canvas, table[i], WAYPOINT_BLUE, 1)
            _draw_handle(canvas, spots[i], WAYPOINT_BLUE)
            if has_room[i]:
                self._draw_speed(canvas, table[i], spots[i])
        for i in self.selected:
            self._draw_selected(canvas, table[i], spots[i])

    def draw_below(self, canvas: Canvas, box: FRect) -> None:
        """The last timing, beside the baseline's."""
        timed = self.timed
        if not timed or box.height < 62:
            return
        canvas.panel(FRect(box.topleft, (box.width, 62)), PANEL, 255, 8)

        def draw_row(y: float, name: str, driver: Driver | None) -> None:
            void_share = 1 - driver.valid_share if driver else 0
            result = clock(driver.mean_s) if driver and driver.mean_s else "No lap"
            if driver and driver.mean_s and void_share:
                result += f", {void_share:.0%} void"
            canvas.text(name, (box.left + 16, box.top + y), 14, MUTED)
            ink = LOSS if void_share else TEXT
            canvas.text(result, (box.right - 16, box.top + y), 15, ink, BOLD, "midright", fit=125)

        label = "These waypoints" if timed.waypoints == self.items else "Before your change"
        draw_row(19, label, timed.timing.driver)
        draw_row(43, "Baseline", timed.timing.baseline)

    def _rows_of(self, index: int) -> list[Row]:
        _, _, size_x, size_y, speed_ms = self.items[index]
        count = len(self.items)
        units = self.bench.app.preferences.units
        per_ms = speed_in(1.0, units)
        speeds = Limits(np.ceil(MIN_SPEED_MS * per_ms), np.floor(FASTEST_MS * per_ms), 1)
        about_size = "A larger one turns the car sooner."

        def set_speed(shown: float) -> None:
            self._set(SPEED, shown / per_ms)

        return [
            f"Waypoint {index + 1} of {count}",
            Dial("Target speed", round(speed_ms * per_ms), speeds, f" {units}", set_speed),
            Dial("East to west", size_x, SIZES_M, " m", partial(self._set, _SIZE_X), about_size),
            Dial("North to south", size_y, SIZES_M, " m", partial(self._set, _SIZE_Y), about_size),
            (
                Action("Add one after", partial(self._add_after, index), enabled=count < MOST_WAYPOINTS),
                Action("Delete", self.delete, enabled=count > FEWEST_WAYPOINTS),
            ),
        ]

    def _draw_box(self, canvas: Canvas, waypoint: np.ndarray, colour: Colour, width: float) -> None:
        corners = self.board.spots(_corners(waypoint))
        canvas.line([*corners, corners[0]], colour, width)

    def _draw_speed(self, canvas: Canvas, waypoint: np.ndarray, centre: Point) -> None:
        x, y = centre
        speed = speed_in(waypoint[SPEED], self.bench.app.preferences.units)
        canvas.panel(FRect(x - 13, y - 23, 26, 15), NIGHT, 215, 5)
        canvas.text(f"{speed:.0f}", (x, y - 16), 11, TEXT, BOLD, "center")

    def _draw_selected(self, canvas: Canvas, waypoint: np.ndarray, centre: Point) -> None:
        self._draw_box(canvas, waypoint, ACCENT, 2)
        for spot in (centre, *self.board.spots(_corners(waypoint))):
            _draw_handle(canvas, spot, ACCENT)
        self._draw_speed(canvas, waypoint, centre)

    def _draw_line(self, canvas: Canvas, line: Line) -> None:
        """The path that was driven, coloured by speed, and where it ended if it did not get round."""
        path = line.points[:: max(round(_LINE_STEP / self.board.units_per_m), 1)]
        if len(path) < 2:
            return
        places = path["x"] + 1j * path["y"]
        speeds_ms = path["speed_ms"]
        seen = np.array(self.board.sees(places[:-1], 20), int)
        starts = self.board.spots(places[seen])
        ends = self.board.spots(places[seen + 1])
        colours = speed_colours(speeds_ms[seen], speeds_ms.min(), speeds_ms.max())
        for start, end, colour in zip(starts, ends, colours, strict=True):
            canvas.line([start, end], colour, 3)
        if not line.complete:
            last = self.board.spot(places[-1])
            canvas.dot(last, 9, WARNING)
            canvas.text("×", last, 16, TEXT, BOLD, "center")

    def _store(self, table: np.ndarray, gesture: object = None) -> None:
        waypoints = self.document.state.waypoints | {self.bench.model.id: as_rows(tidy(table))}
        self.document.become(State(self.document.layout, waypoints), gesture)

    def _set(self, genes: int | slice, value: ArrayLike) -> None:
        """Change one or two genes of the selected waypoint."""
        if self.selected:
            table = self.table
            table[self.selected, genes] = value
            self._store(table, gesture=genes)

    def _add_after(self, index: int) -> None:
        table = self.table
        halfway = (table[index] + table[(index + 1) % len(table)]) / 2
        self._store(np.insert(table, index + 1, halfway, axis=0))
        self._selected = [index + 1]

    def _from_baseline(self) -> None:
        self.bench.drive_laps("THE BASELINE", baseline_from, lambda baseline: self._store(baseline.genome.waypoints))

    def _from_champion(self) -> None:
        app = self.bench.app
        job = app.jobs.run(lambda: stable_for(self.bench.course()), self._take_best, queue=Queue.DRIVING)
        app.wait(job, "THE CHAMPION")

    def _take_best(self, stable: Stable | None) -> None:
        if stable and stable.drivers:
            self._store(stable.drivers[0].genome.waypoints)
        else:
            self.bench.app.notify("No rivals have been bred for this layout and car yet.")

    def _time(self) -> None:
        work = partial(time_waypoints, waypoints=self.items)
        self.bench.drive_laps("TIMING", work, self._note_timing)

    def _note_timing(self, timing: WaypointTiming) -> None:
        self._timed = Timed(self.document.layout, self.bench.model.id, self.items, timing)

    def _improve(self) -> None:
        def take_and_time(stable: Stable) -> None:
            self._take_best(stable)
            self._time()

        self.bench.breed("Take the best", take_and_time, start=Genome.plain(self.table))


def _corners(waypoint: np.ndarray) -> np.ndarray:
    x, y, size_x, size_y, _ = waypoint
    return complex(x, y) + (_CORNERS.real * size_x + 1j * _CORNERS.imag * size_y) / 2


def _draw_handle(canvas: Canvas, spot: Point, colour: Colour) -> None:
    canvas.dot(spot, 5, NIGHT)
    canvas.dot(spot, 3.5, colour)
