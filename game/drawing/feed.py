"""How much quicker the field has become, who has just learned what, and what the rivals expect of the player."""

from typing import NamedTuple

from pygame import FRect

from assets.wording import amount
from game.liveries import scheme_of
from game.race.modes.chase import Gain
from game.race.modes.endurance import Endurance
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, TEXT

ROWS = 3
ROW_HEIGHT = 20
WIDTH = 300
FRESH_S = 6.0
"""A note is written brightly for this long."""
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
    "alongside_s": ("moves aside later", "moves aside sooner"),
    "mirrors": ("yields less", "yields more"),
    "foresight_s": ("looks less far ahead", "looks further ahead"),
    "passing_ms": ("passes more gently", "passes faster"),
    "lane_care": ("is bolder off its line", "is warier off its line"),
    "lane_margin": ("corners harder off line", "corners gently off line"),
    "expects_line": ("expects less weaving", "expects a racing line"),
    "expects_inside": ("expects an open inside", "expects a shut inside"),
    "expects_braking": ("expects late braking", "expects early braking"),
}
"""For each racecraft gene, what less of it and what more of it does."""


class Note(NamedTuple):
    time_s: float
    car: int
    words: str  # the words that follow the car's name


def _note_of(gain: Gain) -> Note:
    if gain.corner:
        return Note(gain.time_s, gain.car, f"took your line through turn {gain.corner}")
    return Note(gain.time_s, gain.car, f"found {amount(gain.gained_s, 2, ' s')} a lap")


def newest_notes(race: Endurance) -> list[Note]:
    """The newest first. Of one turn's gains, a copied corner comes first and then the largest."""
    gains = sorted(race.chase.gains[-2 * ROWS :], key=lambda gain: (gain.time_s, bool(gain.corner), gain.gained_s))
    notes = list(map(_note_of, gains[1 - ROWS :]))[::-1]
    for lesson in race.learning.lessons[-1:]:
        notes.append(Note(lesson.time_s, lesson.pupil, f"now {CHANGES[lesson.gene][lesson.change > 0]}"))
    return notes


def expected_habit(expectations: dict[str, float], lessons: int) -> str:
    """What the rivals expect the player to do. Empty while it is too early to say."""
    for habit in HABITS:
        if expectations[habit.gene] >= habit.named_from:
            return habit.words
    return "hold your lane" if lessons >= SETTLED_LESSONS else ""


def draw_feed(canvas: Canvas, bottom_right: Point, race: Endurance) -> FRect:
    """Returns the box that it covers."""
    chase, learning = race.chase, race.learning
    habit = expected_habit(learning.expectations, len(learning.lessons)) if race.player else ""
    notes = newest_notes(race)
    box = FRect(0, 0, WIDTH, 38 + ROW_HEIGHT * (1 + len(notes) + bool(habit)))
    box.bottomright = bottom_right
    left = box.left + 14
    canvas.panel(box)
    canvas.text("LIVE EVOLUTION", (left, box.top + 18), 12, ACCENT, BOLD)
    canvas.text(f"Generation {chase.generations}", (box.right - 14, box.top + 18), 12, MUTED, MEDIUM, "midright")
    gain = amount(100 * chase.quicker_by, 1, "%")
    news = f"The field is {gain} quicker." if chase.gains else "The first children are being tried."
    canvas.text(news, (left, box.top + 39), 15, TEXT, BOLD, fit=box.width - 28)
    for row, note in enumerate(notes):
        y = box.top + 41 + ROW_HEIGHT * (row + 1)
        entrant = race.scores[note.car].entrant
        ink = TEXT if race.time_s - note.time_s < FRESH_S else MUTED
        canvas.panel(FRect(left, y - 6, 4, 12), scheme_of(entrant.livery).colour, 255, 2)
        canvas.text(f"{entrant.name} {note.words}.", (left + 9, y), 13, ink, fit=WIDTH - 37)
    if habit:
        canvas.text(f"They expect you to {habit}.", (left, box.bottom - 17), 13, ACCENT, MEDIUM)
    return box
