"""Spending generations on the team-mate."""

import math

import numpy as np
from pygame import FRect

from ai.trials.fitness import RACING_STYLES
from ai.trials.line import Line, known_lines
from ai.waypoints.stored import StoredGenome
from game.career.lines import lap_of
from game.career.state import GENERATIONS_PER_ROUND, Order
from game.career.weekend import Practice
from game.drawing.outline import TrackMap
from game.drawing.readouts import clock, counted
from game.race.laps.lap import Lap
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.sessions import AloneScreen
from game.screens.kit.picker import COMPACT_ITEM
from game.screens.kit.waiting import in_words
from game.screens.options.identity import CARD, draw_name_plate
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import Axes, padded
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, GOOD, MUTED, RAISED, TEXT
from physics.course import Course

STYLES = {
    "cautious": "Bred for its worst lap, in dust and on worn tyres. In a race it leaves room.",
    "balanced": "Bred for its mean lap. In a race it keeps to the side that it has chosen.",
    "reckless": "Bred for its best lap. In a race it follows closely and dives inside.",
}
ABOUT_GENERATIONS = (
    f"Each round brings {GENERATIONS_PER_ROUND}, and those that you save are kept for the season. "
    "What it learns here it still knows on the return."
)
CHART = FRect(CARD.left + 76, CARD.top + 190, CARD.width - 412, 290)
MAP = FRect(CARD.right - 320, CARD.top + 180, 300, 300)
MAP_SPEED = 4
"""The generations lap the map this many times as fast as they drive."""


class MateScreen(CareerPage):
    def __init__(self, paddock: Paddock, best: Lap | None) -> None:
        super().__init__(paddock)
        career = paddock.career
        self._best = best
        self._driving = self.lookup(_lines_of)
        self._lines: list[Line] = []
        self._lapped_s = 0.0
        self._track = career.current.track
        self.title = f"Breed {career.mate.name}"
        self.style = career.mate.style
        self.from_lap = best is not None and best.time_s < lap_of(career.mate.lines[self._track.id])
        self.generations = career.current.generations_left
        about_start = "Drive a lap here, and it can start from a copy of that."
        if best:
            about_start = "It can start from your best lap here: it takes your line, at about its own pace."
        self._style = Choice("Style", self, "style", RACING_STYLES, show=str.capitalize)
        self._count = Choice("Generations", self, "generations", (), ABOUT_GENERATIONS, self._count_text, wraps=False)
        start = Choice(
            "Start from", self, "from_lap", (False, True) if best else (False,), about_start, self._start_text
        )
        self._go = Action("Breed", self._breed, "It is bred in the background, so you can practise meanwhile.")
        self._practise = Action(
            "Practise",
            lambda: self.app.load(lambda: AloneScreen(paddock, Practice(paddock.file))),
            "Drive laps with the coach. Any breeding goes on.",
        )
        self._choices = [self._style, start, self._count]
        self._back = Action("Back", self.back)
        self.menu = Menu([self._go, *self._choices, self._practise, self._back], COMPACT_ITEM)
        self._refresh()

    def back(self) -> None:
        self.paddock.go_on()

    def _start_text(self, from_lap: bool) -> str:
        if from_lap and self._best:
            return f"Your lap, {clock(self._best.time_s)}"
        return f"Its line, {clock(self.paddock.career.mate.lines[self._track.id].best_s)}"

    def _count_text(self, count: int) -> str:
        left = self.paddock.career.current.generations_left
        return f"{count} of {left}" if left else "None left"

    def _breed(self) -> None:
        self.paddock.breed(Order(self.style, self.from_lap, self.generations))
        self.menu.focused = self._back if self.paddock.career.current.is_managed else self._practise
        self._refresh()

    def update(self, dt: float) -> None:
        super().update(dt)
        season = self.paddock.career.current
        leaders = season.schooling.leaders if season.schooling else ()
        self._lines = (
            self._driving.ask((season.course, leaders or (self.paddock.career.mate.lines[self._track.id],))) or []
        )
        self._lapped_s = self._lapped_s + MAP_SPEED * dt if self._lines else 0.0
        self._refresh()

    def _refresh(self) -> None:
        season = self.paddock.career.current
        left = season.generations_left
        self._count.values = range(1, left + 1)
        self.generations = min(max(self.generations, 1), left)
        self._style.help = STYLES.get(self.style, "")
        for control in (self._go, *self._choices):
            control.enabled = left > 0 and not season.order

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        self.draw_help(canvas)
        career = self.paddock.career
        line = career.mate.lines[self._track.id]
        rivals_s = sorted(filter(None, (rival.lines[self._track.id].best_s for rival in career.rivals)))
        beaten = sum(lap_s > lap_of(line) for lap_s in rivals_s)
        canvas.panel(CARD)
        role = f"Its line for {self._track.name}: generation {line.generation}"
        draw_name_plate(canvas, CARD, career.mate.name, career.identity.mates_livery, role)
        canvas.text(clock(line.best_s), (CARD.right - 24, CARD.top + 38), 34, ACCENT, TITLE, "midright")
        rank = f"Quicker than {beaten} of the {len(rivals_s)} rivals"
        canvas.text(rank, (CARD.right - 24, CARD.top + 65), 15, MUTED, MEDIUM, "midright")
        if progress := self.paddock.breeding:
            canvas.text(in_words(progress, "Starting"), (CARD.left + 24, CARD.top + 112), 17, face=MEDIUM)
            canvas.bar(FRect(CARD.left + 24, CARD.top + 132, CARD.width - 48, 8), progress.share)
        else:
            canvas.text(self._verdict(), (CARD.left + 24, CARD.top + 120), 17, face=MEDIUM, wrap=CARD.width - 48)
        schooling = career.current.schooling
        self._draw_chart(canvas, schooling.laps_s if schooling else (line.best_s,), rivals_s)
        self._draw_generations(canvas)

    def _draw_generations(self, canvas: Canvas) -> None:
        """They set off together, lap after lap, and the later ones pull away."""
        track_map = TrackMap(canvas, self._track, MAP)
        track_map.draw(dark=True)
        slowest_s = max((line.lap_s(self._track.length_m) for line in self._lines), default=1.0)
        for number, line in enumerate(self._lines):
            points = line.points
            x, y = (
                np.interp(self._lapped_s % slowest_s, points["time_s"] - line.began_s, points[axis]) for axis in "xy"
            )
            is_latest = number == len(self._lines) - 1
            canvas.dot(track_map.place(float(x), float(y)), 6 if is_latest else 4, ACCENT if is_latest else TEXT)
        if len(self._lines) > 1:
            canvas.text(
                "Its generations race. The latest is yellow.",
                (MAP.centerx, MAP.bottom + 38),
                13,
                MUTED,
                anchor="center",
            )

    def _verdict(self) -> str:
        career = self.paddock.career
        schooling = career.current.schooling
        now_s = career.mate.lines[self._track.id].best_s
        if not schooling:
            return "It has a line for each track. A generation tries variations on it, and keeps what was quicker."
        generations = counted(len(schooling.laps_s) - 1, "generation")
        if now_s and schooling.before_s and now_s < schooling.before_s:
            start = "It could not hold its pace on your line, so it kept its own. " * schooling.could_not_copy
            return f"{start}After {generations} it laps {schooling.before_s - now_s:.2f} s quicker than it did."
        return f"{generations.capitalize()} found nothing that was both quicker and safe, so it keeps its line."

    def _draw_chart(self, canvas: Canvas, laps_s: tuple[float | None, ...], rivals_s: list[float]) -> None:
        """Its lap in each generation, beside the rivals' and the player's."""
        own_s = [self._best.time_s] if self._best else []
        values = [lap_s or math.nan for lap_s in laps_s]
        last = max(len(laps_s) - 1, GENERATIONS_PER_ROUND)
        axes = Axes(canvas, CHART, (0, last), padded([*values, *rivals_s, *own_s], 4))
        canvas.text("FLYING LAP", (CARD.left + 24, CHART.top - 20), 12, MUTED, BOLD)
        if rivals_s:
            top, bottom = (axes.at(0, lap_s)[1] for lap_s in (rivals_s[-1], rivals_s[0]))
            canvas.panel(FRect(CHART.left, top, CHART.width, max(bottom - top, 2)), RAISED, 200, 0)
            canvas.text("The rivals", (CHART.left + 24, (top + bottom) / 2), 14, TEXT, MEDIUM)
        axes.draw_grid(6, "{:g} s")
        for lap_s in own_s:
            axes.draw_level(lap_s, GOOD)
            canvas.text("Your best", (CHART.right - 4, axes.at(0, lap_s)[1] - 12), 14, GOOD, MEDIUM, "midright")
        for number in range(0, last + 1, last // 12 + 1):
            canvas.text(str(number or "Start"), (axes.at(number, 0)[0], CHART.bottom + 16), 12, MUTED, anchor="center")
        canvas.text("Generation", (CHART.centerx, CHART.bottom + 38), 12, MUTED, anchor="center")
        for point in axes.draw_series(range(len(values)), values, ACCENT, 2.5):
            canvas.dot(point, 5, ACCENT)


def _lines_of(question: tuple[Course, tuple[StoredGenome, ...]]) -> list[Line]:
    course, genomes = question
    return [line for line in known_lines(course, [each.genome for each in genomes]) if line.complete]
