"""Who has just learned from whom, and what the rivals have come to expect of the player."""

from typing import NamedTuple

from pygame import FRect

from ai.racecraft.learning import Learned, Learning, RaceLesson
from game.liveries import scheme_of
from game.race.state import RaceState
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, TEXT

ROWS = 2
ROW_HEIGHT = 20
LESSON_HEIGHT = 36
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

CHANGES = {
    "line_pull": ("roams more", "holds its line more"),
    "commitment": ("switches sides sooner", "commits to a side"),
    "inside": ("passes outside more", "passes inside more"),
    "mirrors": ("yields less", "yields more"),
    "optimism": ("attacks less", "attacks more"),
    "pull_out_m": ("pulls out later", "pulls out sooner"),
    "pull_out_s": ("slipstreams longer", "slipstreams less"),
    "swerve_ms": ("changes lane gently", "changes lane faster"),
    "gap_m": ("follows closer", "follows further back"),
    "headway_s": ("follows closer at speed", "hangs back at speed"),
    "braking_headway_s": ("closes up into corners", "hangs back into corners"),
    "start_headway_s": ("starts more boldly", "starts more warily"),
    "braking_g": ("brakes sooner in traffic", "brakes later in traffic"),
    "side_room_m": ("leaves less room", "leaves more room"),
    "alongside_s": ("makes room later", "makes room sooner"),
    "foresight_s": ("looks less far ahead", "looks further ahead"),
    "passing_ms": ("passes more gently", "passes faster"),
    "lane_care": ("is bolder off its line", "is warier off its line"),
    "lane_margin": ("corners harder off line", "corners gently off line"),
    "expects_line": ("expects less weaving", "expects a racing line"),
    "expects_inside": ("expects an open inside", "expects a shut inside"),
    "expects_braking": ("expects late braking", "expects early braking"),
}
"""For each racecraft gene, what less of it and what more of it does."""
LEAST_NAMED_GAIN_S = 0.05


def what_was_learned(learned: Learned) -> str:
    line = "Same pace"
    if abs(learned.gained_s) >= LEAST_NAMED_GAIN_S:
        line = f"Line {abs(learned.gained_s):.1f} s {'quicker' if learned.gained_s > 0 else 'slower'}"
    return f"{line} · {CHANGES[learned.gene][learned.change > 0]}"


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
    newest = list(zip(lessons[-ROWS:], learning.learned[-ROWS:], strict=False))
    box = FRect(0, 0, WIDTH, 38 + (LESSON_HEIGHT * len(newest) or ROW_HEIGHT) + (ROW_HEIGHT if habit else 0))
    box.bottomright = bottom_right
    left = box.left + 14
    canvas.panel(box)
    canvas.text("LIVE EVOLUTION", (left, box.top + 18), 12, ACCENT, BOLD)
    canvas.text(f"Lessons: {len(lessons)}", (box.right - 14, box.top + 18), 12, MUTED, MEDIUM, "midright")
    if habit:
        canvas.text(f"They expect you to {habit}.", (left, box.bottom - 17), 13, ACCENT, MEDIUM)
    if not newest:
        canvas.text("The rivals are being judged.", (left, box.top + 40), 13, MUTED)
    for row, (lesson, learned) in enumerate(reversed(newest)):
        _draw_lesson(canvas, (left, box.top + 40 + LESSON_HEIGHT * row), race, lesson, learned)
    return box


def _draw_lesson(canvas: Canvas, at: Point, race: RaceState, lesson: RaceLesson, learned: Learned) -> None:
    """Who learned from whom, with each car's colour before its name, and under that, what."""
    x, y = at
    ink = TEXT if race.time_s - lesson.time_s < FRESH_S else MUTED
    canvas.text(what_was_learned(learned), (x + 7, y + 16), 12, ink, fit=WIDTH - 35)
    for words_before, car in zip(("", "learned from", "+"), (lesson.pupil, *lesson.teachers), strict=False):
        entrant = race.scores[car].entrant
        if words_before:
            x = canvas.text(words_before, (x, y), 12, MUTED).right + 5
        canvas.panel(FRect(x, y - 6, 4, 12), scheme_of(entrant.livery).colour, 255, 2)
        x = canvas.text(entrant.name, (x + 7, y), 13, ink, MEDIUM).right + 5
