"""Who has just learned from whom, and what the rivals have come to expect of the player."""

from pygame import FRect

from ai.racecraft.learning import Learning
from game.art.liveries import LIVERIES
from game.race.race import RaceState
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, TEXT

ROWS, ROW_HEIGHT, WIDTH = 3, 20, 300
FRESH_S = 6.0
HABITS = {
    "expects_inside": (0.25, "cover the inside"),
    "expects_braking": (0.35, "brake early"),
    "expects_line": (0.5, "take the racing line"),
}
"""The most telling first, each with the value from which it is named."""
SETTLED_LESSONS = 10


def expected_habit(expectations: dict[str, float], lessons: int) -> str:
    otherwise = "hold your lane" if lessons >= SETTLED_LESSONS else ""
    return next((words for name, (least, words) in HABITS.items() if expectations[name] >= least), otherwise)


def draw_feed(canvas: Canvas, bottom_right: Point, race: RaceState, learning: Learning) -> FRect:
    lessons = learning.lessons
    habit = expected_habit(learning.expectations, len(lessons)) if race.player else ""
    shown = lessons[::-1][:ROWS]
    box = FRect(0, 0, WIDTH, 38 + ROW_HEIGHT * (max(len(shown), 1) + bool(habit)))
    box.bottomright = bottom_right
    canvas.panel(box)
    canvas.text("LIVE EVOLUTION", (box.left + 14, box.top + 18), 12, ACCENT, BOLD)
    canvas.text(f"Lessons: {len(lessons)}", (box.right - 14, box.top + 18), 12, MUTED, MEDIUM, "midright")
    if habit:
        canvas.text(f"They expect you to {habit}.", (box.left + 14, box.bottom - 17), 13, ACCENT, MEDIUM)
    if not shown:
        canvas.text("The rivals are being judged.", (box.left + 14, box.top + 40), 13, MUTED)
    for row, lesson in enumerate(shown):
        x, y = box.left + 14, box.top + 40 + ROW_HEIGHT * row
        ink = TEXT if race.time_s - lesson.time_s < FRESH_S else MUTED
        for word, index in zip(("", "learned from", "+"), (lesson.pupil, *lesson.teachers), strict=False):
            entrant = race.scores[index].entrant
            x = canvas.text(word, (x, y), 12, MUTED).right + 5 if word else x
            canvas.panel(FRect(x, y - 6, 4, 12), LIVERIES[entrant.livery].colour, 255, 2)
            x = canvas.text(entrant.name, (x + 7, y), 13, ink, MEDIUM).right + 5
    return box
