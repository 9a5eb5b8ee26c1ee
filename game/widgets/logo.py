"""The game's name."""

from game.widgets.canvas import TITLE, Canvas, Point
from game.widgets.palette import ACCENT, TEXT


def draw_logo(canvas: Canvas, at: Point, size: float, centred: bool = False) -> None:
    x, y = at
    if centred:
        x -= canvas.measure("EVOLAP", size, TITLE) / 2
    x = canvas.text("EVO", (x, y), size, ACCENT, TITLE).right
    canvas.text("LAP", (x - 0.02 * size, y), size, TEXT, TITLE)
