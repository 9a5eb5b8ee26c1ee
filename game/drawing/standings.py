"""A table of points over several rounds, and the prizes for them."""

from collections.abc import Sequence

from pygame import FRect

from game.art.trophies import METALS, star, trophy
from game.drawing.readouts import ordinal
from game.liveries import scheme_of
from game.race.points import POINTS, Standing
from game.widgets.canvas import BODY, BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT, Colour

TABLE = FRect(64, 112, 776, 480)


def draw_standings(
    canvas: Canvas,
    rows: Sequence[Standing],
    rounds: int,
    notes: Sequence[str] = (),
    notes_heading: str = "",
    places: Sequence[int] = range(1, len(POINTS) + 1),
) -> None:
    """`notes`, one for each row, get a column of their own. `places` are the rows' numbers."""
    first_x = TABLE.left + (350 if notes else 250)
    round_xs = [first_x + (TABLE.left + 680 - first_x) * (index + 0.5) / rounds for index in range(rounds)]
    y = TABLE.top + 26
    canvas.panel(TABLE)
    canvas.text("DRIVER", (TABLE.left + 76, y), 12, MUTED, BOLD)
    canvas.text(notes_heading, (TABLE.left + 236, y), 12, MUTED, BOLD)
    canvas.text("POINTS", (TABLE.right - 24, y), 12, MUTED, BOLD, "midright")
    for number, x in enumerate(round_xs, 1):
        canvas.text(f"R{number}", (x, y), 12, MUTED, BOLD, "center")
    for index, row in enumerate(rows[: len(POINTS)]):
        y = TABLE.top + 62 + 35.5 * index
        ink = ACCENT if row.driver.is_player else TEXT
        draw_driver(canvas, TABLE, y, places[index], row.driver.name, row.driver.livery, row.driver.is_player)
        if notes:
            canvas.text(shortened(canvas, notes[index], 15, BODY, 110), (TABLE.left + 236, y), 15, MUTED)
        for x, place in zip(round_xs, row.places, strict=False):
            canvas.text(ordinal(place) if place else "–", (x, y), 15, ink, TITLE if place == 1 else MEDIUM, "center")
        canvas.text(str(row.points), (TABLE.right - 24, y), 20, ink, TITLE, "midright")


def draw_driver(canvas: Canvas, table: FRect, y: float, place: int | None, name: str, livery: int, own: bool) -> None:
    """The start of a row in a table of results. A player's own row stands out."""
    ink = ACCENT if own else TEXT
    if own:
        canvas.panel(FRect(table.left + 8, y - 16, table.width - 16, 32), RAISED, 255, 6)
    canvas.text(str(place or "–"), (table.left + 46, y), 20, ink, TITLE, "midright")
    canvas.panel(FRect(table.left + 60, y - 10, 6, 20), scheme_of(livery).colour, 255, 3)
    canvas.text(shortened(canvas, name, 14, BOLD, 150), (table.left + 76, y), 18, ink, BOLD, fit=150)


def draw_trophy(canvas: Canvas, foot: Point, design: int, place: int | None, height: float) -> None:
    """Draw the trophy for a place, or only its silhouette if there is no place."""
    colour = METALS[place - 1] if place else RAISED
    canvas.image(trophy(design, colour, round(height * canvas.scale), bool(place)), foot, "midbottom")


def draw_star(canvas: Canvas, at: Point, is_won: bool, size: float = 18, colour: Colour | None = None) -> None:
    canvas.image(star(colour or (ACCENT if is_won else MUTED), round(size * canvas.scale), is_won), at)
