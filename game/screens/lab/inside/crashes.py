"""Where a population comes to grief, and how its diversity and its finishers have changed."""

import math
from collections import Counter
from collections.abc import Sequence

from pygame import FRect

from ai.runs.history import GenerationSummary
from ai.search.census import Census
from assets.wording import counted
from game.screens.lab.history_chart import MOST_POINTS
from game.screens.lab.inside.sheet import NOTES, STRIP, Map, Sheet, draw_caption, draw_notes
from game.widgets.canvas import BOLD, Canvas
from game.widgets.chart import Axes
from game.widgets.palette import ACCENT, LOSS, NIGHT, TEXT
from tracks.track import Track

_PLACES = 40
"""Crashes are counted at this many places round the lap."""


class CrashesSheet(Sheet):
    def __init__(self, track: Track, units: str, census: Census, history: Sequence[GenerationSummary]) -> None:
        super().__init__(track, units)
        self._census = census
        self._history = history

    def draw(self, canvas: Canvas) -> None:
        members = self._census.members
        crashes_m = [each.distance_m for each in members if each.ending == "crashed"]
        slips_m = [each.mishap_m for each in members if each.ending != "crashed" and each.mishap_m is not None]
        chart = Map(canvas, self.track)
        for stations_m, is_crash in ((slips_m, False), (crashes_m, True)):
            self._draw_counts(canvas, chart, stations_m, is_crash)
        chart.key([(LOSS, "Crashed out here"), (ACCENT, "First slip of a car that drove on")])
        slow = sum(each.ending == "too slow" for each in members)
        notes = [
            f"Of {len(members)} cars, {len(members) - len(crashes_m) - slow} finished the trial."
            + (f" The trial stopped {counted(slow, 'car')} for being too slow." if slow else ""),
            "Diversity is how far the cars' waypoints lie apart. Selection uses it up, and mutation adds to it.",
        ]
        bottom = draw_notes(canvas, f"{counted(len(crashes_m), 'car')} crashed out", notes)
        box = FRect(NOTES.left + 62, bottom + 40, NOTES.width - 90, NOTES.bottom - bottom - 76)
        self._draw_curve(canvas, box, "Diversity", [each.diversity_m for each in self._history], "{:g} m")
        shares = [None if each.finished is None else 100 * each.finished for each in self._history]
        box = FRect(STRIP.left + 62, STRIP.top + 38, STRIP.width - 90, STRIP.height - 68)
        self._draw_curve(canvas, box, "Finished, in each generation", shares, "{:g}%")

    def _draw_counts(self, canvas: Canvas, chart: Map, stations_m: list[float], is_crash: bool) -> None:
        place_m = self.track.length_m / _PLACES
        counts = Counter(round(station_m / place_m) % _PLACES for station_m in stations_m)
        for place, count in reversed(counts.most_common()):
            at = chart.at_station(place * place_m)
            radius = 4 + 34 * math.sqrt(count / len(self._census.members))
            canvas.dot(at, radius + 1, NIGHT)
            canvas.dot(at, radius if is_crash else 0.6 * radius, LOSS if is_crash else ACCENT)
            if is_crash and radius > 7:
                canvas.text(str(count), at, 12, NIGHT, BOLD, "center")

    def _draw_curve(self, canvas: Canvas, box: FRect, name: str, values: list[float | None], form: str) -> None:
        known = [(number, value) for number, value in enumerate(values, 1) if value is not None]
        numbers, heights = zip(*known[:: len(known) // MOST_POINTS + 1], strict=True)
        axes = Axes(canvas, box, (0, max(len(values), 10)), (0, 1.05 * max(*heights, 0.1)))
        draw_caption(canvas, name, (box.left - 44, box.top - 20))
        axes.draw_grid(4, form)
        axes.draw_ticks_across(6)
        axes.draw_series(numbers, heights, ACCENT, 2)
        generation = self._census.generation
        canvas.dot(axes.at(generation, values[generation - 1] or 0), 4.5, TEXT)
