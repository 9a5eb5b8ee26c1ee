"""Who has just learned from whom, and what the rivals have come to expect of the player."""

from typing import NamedTuple

from pygame import FRect

from ai.racecraft.learning import Learning, Lesson
from game.art.liveries import LIVERIES
from game.race.race import RaceState
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, TEXT

ROWS = 3
ROW_HEIGHT = 20
WIDTH = 300
FRESH_S = 6.0
"""A lesson is written brightly for this long."""
SETTLED_LESSONS = 10
"""After this many lessons, rivals that expect none of the `HABITS` are said to expect a steady player."""


class Habit(NamedTuple):
    gene: str
    named_from: float  # the least value of the gene at which the feed names the habit
    words: str


HABITS = (
    Habit("expects_inside", 0.25, "cover the inside"),
    Habit("expects_braking", 0.35, "brake early"),
    Habit("expects_line", 0.5, "take the racing line"),
)
"""The first that applies is named."""


def expected_habit(expectations: dict[str, float], lessons: int) -> str:
    """What the rivals expect the player to do. Empty while it is too early to say."""
    for habit in HABITS:
        if expectations[habit.gene] >= habit.named_from:
            return habit.words
    return "hold your lane" if lessons >= SETTLED_LESSONS else ""


def draw_feed(canvas: Canvas, bottom_right: Point, race: RaceState, learning: Learning) -> FRect:
    """Returns the box that it covers."""
    lessons = learning.lessons
    habit = expected_habit(learning.expectations, len(lessons)) if race.player else ""
    newest = lessons[-ROWS:]
    rows = max(len(newest), 1)
    if habit:
        rows += 1
    box = FRect(0, 0, WIDTH, 38 + ROW_HEIGHT * rows)
    box.bottomright = bottom_right
    left = box.left + 14
    canvas.panel(box)
    canvas.text("LIVE EVOLUTION", (left, box.top + 18), 12, ACCENT, BOLD)
    canvas.text(f"Lessons: {len(lessons)}", (box.right - 14, box.top + 18), 12, MUTED, MEDIUM, "midright")
    if habit:
        canvas.text(f"They expect you to {habit}.", (left, box.bottom - 17), 13, ACCENT, MEDIUM)
    if not newest:
        canvas.text("The rivals are being judged.", (left, box.top + 40), 13, MUTED)
    for row, lesson in enumerate(reversed(newest)):
        _draw_lesson(canvas, (left, box.top + 40 + ROW_HEIGHT * row), race, lesson)
    return box


def _draw_lesson(canvas: Canvas, at: Point, race: RaceState, lesson: Lesson) -> None:
    """One row: "Pupil learned from Teacher + Teacher", with each car's colour before its name."""
    x, y = at
    ink = TEXT if race.time_s - lesson.time_s < FRESH_S else MUTED
    for words_before, car in zip(("", "learned from", "+"), (lesson.pupil, *lesson.teachers), strict=False):
        entrant = race.scores[car].entrant
        if words_before:
            x = canvas.text(words_before, (x, y), 12, MUTED).right + 5
        canvas.panel(FRect(x, y - 6, 4, 12), LIVERIES[entrant.livery].colour, 255, 2)
        x = canvas.text(entrant.name, (x + 7, y), 13, ink, MEDIUM).right + 5
