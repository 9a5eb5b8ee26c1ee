"""Who has just learned from whom."""

from collections.abc import Sequence

from pygame import FRect

from ai.racecraft.learning import Lesson
from game.art.liveries import LIVERIES
from game.race.race import RaceState
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, TEXT

ROWS, ROW_HEIGHT, WIDTH = 3, 20, 300
FRESH_S = 6.0


def draw_feed(canvas: Canvas, bottom_right: Point, race: RaceState, lessons: Sequence[Lesson]) -> FRect:
    shown = lessons[::-1][:ROWS]
    box = FRect(0, 0, WIDTH, 38 + ROW_HEIGHT * max(len(shown), 1))
    box.bottomright = bottom_right
    canvas.panel(box)
    canvas.text("LIVE EVOLUTION", (box.left + 14, box.top + 18), 12, ACCENT, BOLD)
    canvas.text(f"Lessons: {len(lessons)}", (box.right - 14, box.top + 18), 12, MUTED, MEDIUM, "midright")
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
