"""The game's name."""

from game.widgets.canvas import TITLE, Canvas, Point
from game.widgets.palette import ACCENT, TEXT


def draw_logo(canvas: Canvas, at: Point, size: float, centred: bool = False) -> None:
    x = at[0] - centred * canvas.measure("EVOLAP", size, TITLE) / 2
    x = canvas.text("EVO", (x, at[1]), size, ACCENT, TITLE).right
    canvas.text("LAP", (x - 0.02 * size, at[1]), size, TEXT, TITLE)
