"""Medals, each with its initial so that they differ by more than colour."""

from pygame import FRect

from game.art.trophies import METALS
from game.drawing.readouts import clock
from game.race.laps.champion import Medal
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, NIGHT, RAISED, TEXT

_METALS = dict(zip(("Gold", "Silver", "Bronze"), METALS, strict=True), Platinum=(150, 240, 255))


def draw_medal(canvas: Canvas, at: Point, medal: Medal, radius: float, won: bool = True) -> None:
    """Solid once it is won, and a ring until then."""
    metal = _METALS[medal.name]
    canvas.dot(at, radius, metal)
    if not won:
        canvas.dot(at, radius - 1.5, RAISED)
    canvas.text(medal.name[0], (at[0] - 0.5, at[1]), 1.2 * radius, NIGHT if won else metal, TITLE, "center")


def draw_medal_rows(canvas: Canvas, first: FRect, offered: list[Medal], best_s: float | None, whose: bool) -> None:
    for row, medal in enumerate(offered):
        y = first.centery + row * first.height
        won = best_s is not None and best_s <= medal.time_s
        draw_medal(canvas, (first.left + 9, y), medal, 9, won)
        name = canvas.text(medal.name, (first.left + 26, y), 14, TEXT if won else MUTED, MEDIUM)
        if whose and medal.whose:
            canvas.text(medal.whose, (first.left + 94, name.centery), 14, MUTED)
        canvas.text(clock(medal.time_s), (first.right, y), 14, TEXT, BOLD, "midright")


def draw_record_card(canvas: Canvas, box: FRect, heading: str, best_s: float | None, offered: list[Medal]) -> None:
    """The player's best time, over the medals that are on offer."""
    left = box.left + 18
    canvas.panel(box)
    canvas.text(heading.upper(), (left, box.top + 25), 17, face=TITLE)
    canvas.text(clock(best_s), (box.right - 18, box.top + 25), 19, ACCENT if best_s else MUTED, BOLD, "midright")
    draw_medal_rows(canvas, FRect(left, box.top + 40, box.width - 36, 20.5), offered, best_s, whose=True)
