"""Watching the team-mate learn: each generation in turn, where on the lap it gained, and the rivals that it passes."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from pygame import FRect
from scipy.ndimage import gaussian_filter1d

from ai.rivals.roads import corners_of
from ai.trials.line import Line, known_lines
from ai.waypoints.stored import StoredGenome
from assets.wording import amount, counted
from game.career.lines import lap_of
from game.career.mate import GAIN
from game.career.state import GENERATIONS_PER_ROUND, Schooling
from game.drawing.helmets import draw_helmet
from game.drawing.outline import TrackMap
from game.drawing.readouts import clock, ordinal
from game.drawing.traits import QUICK_COLOUR
from game.screens.career.page import CareerPage
from game.screens.options.identity import CARD
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import Axes, padded
from game.widgets.palette import ACCENT, MUTED, NIGHT, RAISED, TEXT
from physics.course import Course

LADDER = FRect(CARD.left + 16, CARD.top + 176, 232, 350)
MAP = FRect(CARD.left + 270, CARD.top + 160, 440, 216)
CHART = FRect(CARD.left + 320, CARD.top + 412, 380, 92)
GENERATION_S = 2.5
"""Each generation is shown for this long, in which it laps the map once. Breeding a generation takes less time."""
CLIMB_ROWS_PER_S = 4
_SMOOTHING_M = 12
_MOST_MAP_POINTS = 160


class _Learned(NamedTuple):
    """What a generation has learned, measured from its lap."""

    line: Line
    turn: int  # the turn where it gained most on its parent, counted from 1
    marked: np.ndarray  # at each sample of the centre line, whether its gain since the round began is above average


class LearningCard:
    """Generations that were bred before it opened are shown at once, and new ones one by one."""

    def __init__(self, screen: CareerPage) -> None:
        self._paddock = screen.paddock
        self._course = self._paddock.career.current.course
        self._measuring = screen.lookup(_measure)
        self._learned: list[_Learned] = []
        self.shown = len(self._schooling.laps_s) - 1
        """The number of the generation on show, where 0 is the line that the round began with."""
        self._shown_s = GENERATION_S
        self._rivals = sorted(self._paddock.career.rivals, key=lambda rival: lap_of(rival.line_for(self._course)))
        self._row = float(self._place(self.shown) - 1)

    @property
    def _schooling(self) -> Schooling:
        career = self._paddock.career
        line = career.mate.line_for(self._course)
        return career.current.schooling or Schooling(line.best_s, (line.best_s,), (line,))

    def _place(self, generation: int) -> int:
        """A generation's place among the rivals, by flying laps."""
        lap_s = self._schooling.laps_s[generation] or math.inf
        return 1 + sum(lap_of(rival.line_for(self._course)) <= lap_s for rival in self._rivals)

    def update(self, dt: float) -> None:
        schooling = self._schooling
        self._learned = self._measuring.ask((self._course, schooling.leaders)) or self._learned
        self._shown_s += dt
        if self._shown_s >= GENERATION_S and self.shown + 1 < len(self._learned):
            self.shown += 1
            self._shown_s = 0.0
        most = CLIMB_ROWS_PER_S * dt
        self._row += min(max(self._place(self.shown) - 1 - self._row, -most), most)

    def draw(self, canvas: Canvas) -> None:
        career = self._paddock.career
        left, right = CARD.left + 24, CARD.right - 24
        canvas.panel(CARD, alpha=240)
        draw_helmet(canvas, (left + 30, CARD.top + 48), 60, career.identity.mates_livery)
        canvas.text(career.mate.name.upper(), (left + 74, CARD.top + 38), 30, face=TITLE, fit=360)
        canvas.text(f"Your team-mate, at {self._course.track.name}", (left + 74, CARD.top + 65), 15, MUTED, MEDIUM)
        canvas.text(clock(self._schooling.laps_s[self.shown]), (right, CARD.top + 38), 34, ACCENT, TITLE, "midright")
        rank = f"Quicker than {len(self._rivals) + 1 - self._place(self.shown)} of the {len(self._rivals)} rivals"
        canvas.text(rank, (right, CARD.top + 65), 15, MUTED, MEDIUM, "midright")
        canvas.text(self._commentary(), (left, CARD.top + 116), 18, face=MEDIUM, wrap=right - left)
        self._draw_ladder(canvas)
        self._draw_map(canvas)
        self._draw_chart(canvas)

    def _commentary(self) -> str:
        schooling = self._schooling
        is_breeding = self._paddock.career.current.order or self.shown + 1 < len(schooling.laps_s)
        if not self.shown:
            if is_breeding:
                return "The first generation is trying variations on its line…"
            return "Each generation tries variations on its line, and keeps what was quicker."
        if (is_breeding or self._shown_s < GENERATION_S) and self.shown < len(self._learned):
            return self._about_generation()
        generations = counted(self.shown, "generation")
        gain_s = self._gain_s(0)
        if gain_s <= 0:
            return f"{generations} found nothing that was both quicker and safe, so it keeps its line."
        start = "It could not hold its pace on your line, so it kept its own. " * schooling.could_not_copy
        return f"{start}After {generations} it laps {amount(gain_s, 2, ' s')} quicker than it did."

    def _about_generation(self) -> str:
        gain_s = self._gain_s(self.shown - 1)
        if gain_s <= 0:
            return f"Generation {self.shown} found nothing that was both quicker and safe."
        turn = self._learned[self.shown].turn
        about = f"Generation {self.shown} gained {amount(gain_s, 2, ' s')}. Its biggest gain was around turn {turn}."
        passed = self._rivals[self._place(self.shown) - 1 : self._place(self.shown - 1) - 1]
        return f"{about} It is now quicker than {passed[0].name}." if passed else about

    def _gain_s(self, since: int) -> float:
        before_s, now_s = (self._schooling.laps_s[number] for number in (since, self.shown))
        return before_s - now_s if before_s and now_s else 0.0

    def _draw_ladder(self, canvas: Canvas) -> None:
        """The team-mate's row slides up past each rival that it becomes quicker than."""
        career = self._paddock.career
        height = LADDER.height / (len(self._rivals) + 1)
        canvas.text("THE FIELD, BY FLYING LAP", (LADDER.left + 8, LADDER.top - 12), 12, MUTED, BOLD)

        def draw_row(row: float, name: str, livery: int, lap_s: float | None, is_own: bool) -> None:
            box = FRect(LADDER.left, LADDER.top + height * row, LADDER.width, height - 3)
            ink = NIGHT if is_own else TEXT
            canvas.panel(box, ACCENT if is_own else RAISED, 255 if is_own else 110, 6)
            canvas.text(ordinal(round(row) + 1), (box.left + 36, box.centery), 14, ink, BOLD, "midright")
            draw_helmet(canvas, (box.left + 54, box.centery), 22, livery)
            canvas.text(name, (box.left + 72, box.centery), 15, ink, BOLD, fit=92)
            canvas.text(clock(lap_s), (box.right - 8, box.centery), 14, ink, MEDIUM, "midright")

        for index, rival in enumerate(self._rivals):
            pushed_down = min(max(index + 1 - self._row, 0), 1)
            draw_row(index + pushed_down, rival.name, rival.livery, rival.line_for(self._course).best_s, False)
        draw_row(self._row, career.mate.name, career.identity.mates_livery, self._schooling.laps_s[self.shown], True)

    def _draw_map(self, canvas: Canvas) -> None:
        """The generation on show laps beside the round's first line, and pulls away from it."""
        track = self._course.track
        track_map = TrackMap(canvas, track, MAP)
        track_map.draw(dark=True)
        if self.shown >= len(self._learned):
            return
        first, latest = self._learned[0], self._learned[self.shown]
        step = len(track.line) // _MOST_MAP_POINTS + 1
        places = np.column_stack(track_map.place(track.line["x"][::step], track.line["y"][::step])).tolist()
        for ends, is_marked in zip(pairwise(places), latest.marked[::step], strict=False):
            if is_marked:
                canvas.line(ends, QUICK_COLOUR, 4)
        lap_s = first.line.lap_s(track.length_m)
        time_s = self._shown_s / GENERATION_S % 1 * lap_s
        for line, radius, colour in ((first.line, 5, TEXT), (latest.line, 7, ACCENT)):
            x, y = (np.interp(time_s, line.points["time_s"] - line.began_s, line.points[axis]) for axis in "xy")
            canvas.dot(track_map.place(float(x), float(y)), radius + 1.5, NIGHT)
            canvas.dot(track_map.place(float(x), float(y)), radius, colour)
        if self.shown:
            key = "Green marks where it has gained most. The white dot is its old line."
            canvas.text(key, (MAP.centerx, MAP.bottom + 10), 13, MUTED, anchor="center")

    def _draw_chart(self, canvas: Canvas) -> None:
        """Chart the team-mate's lap in each generation. The axes leave room for the generations still to come."""
        schooling = self._schooling
        order = self._paddock.career.current.order
        last = max(len(schooling.laps_s) - 1 + (order.generations if order else 0), GENERATIONS_PER_ROUND)
        first_s = schooling.laps_s[0] or math.nan
        laps_s = [lap_s or math.nan for lap_s in schooling.laps_s[: self.shown + 1]]
        axes = Axes(canvas, CHART, (0, last), padded([*laps_s, first_s * (1 - GAIN) ** last], 0.5))
        axes.draw_grid(3, "{:g} s")
        for number in range(0, last + 1, last // 12 + 1):
            canvas.text(str(number or "Start"), (axes.at(number, 0)[0], CHART.bottom + 16), 12, MUTED, anchor="center")
        for point in axes.draw_series(range(len(laps_s)), laps_s, ACCENT, 2.5):
            canvas.dot(point, 4, ACCENT)


def _measure(question: tuple[Course, tuple[StoredGenome, ...]]) -> list[_Learned]:
    course, leaders = question
    track = course.track
    lines = known_lines(course, [leader.genome for leader in leaders])
    speeds_ms = [np.maximum(line.along(track, "speed_ms"), 1) for line in lines]
    splits_s = [np.gradient(line.along(track, "time_s")) for line in lines]
    learned = []
    for number, line in enumerate(lines):
        on_parent_s = splits_s[max(number - 1, 0)] - splits_s[number]
        turn = np.bincount(corners_of(track, speeds_ms[number]).nearest, on_parent_s).argmax() + 1
        on_first_s = gaussian_filter1d(splits_s[0] - splits_s[number], _SMOOTHING_M, mode="wrap")
        learned.append(_Learned(line, int(turn), on_first_s > max(on_first_s.mean(), 0)))
    return learned
