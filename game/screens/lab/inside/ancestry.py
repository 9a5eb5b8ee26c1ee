"""A car's line of descent, with what each step gained and where."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ai.runs.pedigree import Ancestor
from ai.trials.line import record_first_laps
from ai.trials.trial import ONE_LAP
from assets.wording import quicker_by
from game.drawing.laps import compare
from game.screens.lab.inside.parents import MUTATION_COLOUR
from game.screens.lab.inside.sheet import STRIP, Map, Sheet, draw_caption, draw_cross, draw_notes
from game.widgets.canvas import Canvas
from game.widgets.palette import GOOD, LOSS, NIGHT, TEXT
from physics.course import Course
from tracks.track import Track

STRETCHES = 21
"""A lap is cut into this many stretches. The number divides the stations of a comparison evenly."""
_LEAST_MARKED_S, _LEAST_LABELLED_S = 0.002, 0.005
_LABELLED_STRETCHES = 2
"""This many of the stretches that gained are labelled, and as many of those that lost."""


@dataclass(frozen=True)
class Step:
    ancestor: Ancestor
    lap_s: float | None
    distance_m: float
    gains_s: np.ndarray  # time gained on the ancestor before, in each stretch; NaN after either crashed

    @property
    def gain_s(self) -> float:
        return float(np.nansum(self.gains_s))


def drive_steps(course: Course, ancestors: list[Ancestor]) -> list[Step]:
    """Drive each ancestor's opening lap, all in the same conditions."""
    lines = record_first_laps(course.swept, [each.genome for each in ancestors], 0, ONE_LAP)
    steps = []
    for ancestor, (before, line) in zip(ancestors, pairwise([lines[0], *lines]), strict=True):
        gained_s = compare([line, before], course.track.length_m, (0, course.track.length_m)).gained_s
        ends = np.linspace(0, len(gained_s) - 1, STRETCHES + 1).astype(int)
        lap_s = line.lap_s(course.track.length_m) if line.complete else None
        steps.append(Step(ancestor, lap_s, float(line.points["distance_m"].max()), np.diff(gained_s[ends])))
    return steps


class AncestrySheet(Sheet):
    hints = (("Left / Right", "Pick a step"), ("Up / Down", "Move"))

    def __init__(self, track: Track, units: str, steps: list[Step], whose: str) -> None:
        super().__init__(track, units)
        self._steps = steps
        self._whose = whose
        self.count = len(steps)
        self.picked = self.count - 1

    def draw(self, canvas: Canvas) -> None:
        step = self._steps[self.picked]
        self._draw_map(canvas, step)
        draw_notes(canvas, f"Born in generation {step.ancestor.generation:,}", self._notes(step))
        draw_caption(canvas, f"The ancestors of {self._whose}, and the time that each gained", (32, STRIP.top + 16))
        draw_caption(canvas, "Generation", (32, STRIP.bottom - 14))
        generations = [each.ancestor.generation for each in self._steps]
        self.draw_bars(canvas, [each.gain_s for each in self._steps], generations)

    def _notes(self, step: Step) -> list[str]:
        notes = [
            f"Its opening lap takes {step.lap_s:.2f} s."
            if step.lap_s
            else f"It crashes after {step.distance_m:,.0f} m."
        ]
        if not self.picked:
            notes.append("It is the oldest ancestor on record.")
        else:
            where = "" if step.lap_s and self._steps[self.picked - 1].lap_s else ", up to the crash"
            notes.append(f"It is {quicker_by(step.gain_s)} than the one before{where}.")
        if birth := step.ancestor.birth:
            made = "a copy of one parent" if birth.point is None else f"a crossover at waypoint {birth.point + 1}"
            notes.append(f"It came from {made}, and {len(birth.mutations) or 'none'} of its waypoints mutated.")
            notes.append("The line goes back through the parent that gave most waypoints.")
        notes.append(
            "Each drove that lap in the same conditions. It starts slowly, so the run's timed laps are quicker."
        )
        return notes

    def _draw_map(self, canvas: Canvas, step: Step) -> None:
        chart = Map(canvas, self.track)
        stretch_m = self.track.length_m / STRETCHES
        gains_s = np.nan_to_num(step.gains_s)
        largest_first = np.argsort(-np.abs(gains_s)).tolist()
        marked = [stretch for stretch in largest_first if abs(gains_s[stretch]) >= _LEAST_MARKED_S]
        for stretch in marked:
            width = 2 + 8 * abs(gains_s[stretch] / gains_s[marked[0]])
            road = chart.along(stretch * stretch_m, (stretch + 1) * stretch_m, 14)
            canvas.line(road, GOOD if gains_s[stretch] > 0 else LOSS, width)
        key = [(GOOD, "Gained"), (LOSS, "Lost")]
        birth, waypoints = step.ancestor.birth, step.ancestor.genome.waypoints
        if birth:
            key.append((MUTATION_COLOUR, "Mutated"))
            for waypoint, _ in birth.mutations:
                canvas.dot(chart.at(waypoints[waypoint]), 6, NIGHT)
                canvas.dot(chart.at(waypoints[waypoint]), 4.5, MUTATION_COLOUR)
            if birth.point is not None:
                chart.label("Crossover", chart.at(waypoints[birth.point]), TEXT)
        gaining = [stretch for stretch in marked if gains_s[stretch] > _LEAST_LABELLED_S]
        losing = [stretch for stretch in marked if gains_s[stretch] < -_LEAST_LABELLED_S]
        for stretch in gaining[:_LABELLED_STRETCHES] + losing[:_LABELLED_STRETCHES]:
            gained = gains_s[stretch] > 0
            text = f"{'Gained' if gained else 'Lost'} {abs(gains_s[stretch]):.2f} s"
            chart.label(text, chart.at_station((stretch + 0.5) * stretch_m), GOOD if gained else LOSS)
        if not step.lap_s:
            draw_cross(canvas, chart.at_station(step.distance_m), TEXT, 6)
            chart.label("Crashed", chart.at_station(step.distance_m), TEXT, filled=False)
        chart.key(key)
