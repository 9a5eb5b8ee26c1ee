"""The news's pictures of a race, of the title fight and of the nemesis. They are quick to draw."""

from collections.abc import Collection, Sequence

import numpy as np
from pygame import FRect

from game.career.state import Career, RoundNews
from game.drawing.helmets import draw_helmet
from game.liveries import scheme_of
from game.race.points import Standing
from game.screens.career.people import TEMPERAMENTS, Biography, draw_person
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED, RAISED, RULE, TEXT

TABLE_ROWS = 6
_NAME_WIDTH = 170
_CURVE = np.linspace(0, 1, 24)


def draw_race(canvas: Canvas, box: FRect, news: RoundNews, marked: Collection[int]) -> None:
    """Each driver's way from the grid to the flag. The liveries in `marked` stand out."""
    left, right = box.left + _NAME_WIDTH + 24, box.right - _NAME_WIDTH - 24
    row_height = (box.height - 30) / len(news.result)
    drivers = sorted(enumerate(news.result, 1), key=lambda pair: pair[1].livery in marked)
    canvas.text("THE FLAG", (right + 12, box.top + 10), 12, MUTED, BOLD)
    if news.grid_places:
        canvas.text("THE GRID", (left - 12, box.top + 10), 12, MUTED, BOLD, "midright")
    for place, driver in drivers:
        is_marked = driver.livery in marked
        ink = ACCENT if driver.is_player else TEXT if is_marked else MUTED
        face = BOLD if is_marked else MEDIUM
        end = box.top + 12 + row_height * place
        canvas.text(str(place), (right + 30, end), 16, ink, TITLE, "midright")
        draw_helmet(canvas, (right + 50, end), 22, driver.livery)
        canvas.text(driver.name, (right + 68, end), 16, ink, face, fit=_NAME_WIDTH - 56)
        if news.grid_places:
            started = news.grid_places[place - 1]
            start = box.top + 12 + row_height * started
            canvas.text(str(started), (left - 12, start), 16, ink, TITLE, "midright")
            canvas.text(driver.name, (left - 42, start), 16, ink, face, "midright", fit=_NAME_WIDTH - 30)
            eased = _CURVE**2 * (3 - 2 * _CURVE)
            points = zip(
                (left + (right - left) * _CURVE).tolist(), (start + (end - start) * eased).tolist(), strict=True
            )
            canvas.line(points, scheme_of(driver.livery).colour if is_marked else RULE, 4 if is_marked else 1.5)


def draw_title_fight(canvas: Canvas, box: FRect, table: Sequence[Standing]) -> None:
    """The points of the first few, as bars."""
    rows = table[:TABLE_ROWS]
    left = box.left + _NAME_WIDTH + 70
    for index, (driver, _, points) in enumerate(rows):
        y = box.top + box.height * (index + 0.5) / len(rows)
        ink = ACCENT if driver.is_player else TEXT
        canvas.text(str(index + 1), (box.left + 36, y), 22, ink, TITLE, "midright")
        draw_helmet(canvas, (box.left + 72, y), 40, driver.livery)
        canvas.text(driver.name, (box.left + 102, y), 19, ink, BOLD, fit=left - box.left - 114)
        bar = FRect(left, y - 11, (box.right - left - 70) * points / rows[0].points, 22)
        canvas.panel(bar, scheme_of(driver.livery).colour, 255, 5)
        canvas.text(str(points), (bar.right + 10, y), 20, ink, TITLE)


def draw_rivalry(canvas: Canvas, box: FRect, career: Career, biography: Biography) -> None:
    """The player's record against the nemesis, and who the nemesis is."""
    nemesis = career.nemesis
    assert nemesis
    rival = biography.person
    y = box.top + 66
    for side, name, livery in ((-1, career.identity.name, career.identity.livery), (1, rival.name, rival.livery)):
        x = box.centerx + 190 * side
        draw_helmet(canvas, (x, y), 104, livery)
        canvas.text(name.upper(), (x, y + 72), 22, face=TITLE, anchor="center", fit=220)
    canvas.text(f"{nemesis.wins} – {nemesis.losses}", (box.centerx, y), 60, ACCENT, TITLE, "center", fit=240)
    canvas.text("DUELS WON", (box.centerx, y + 46), 12, MUTED, BOLD, "center")
    card = FRect(box.left + 10, box.top + 172, box.width - 20, box.height - 180)
    canvas.panel(card, RAISED, 130, 8)
    draw_person(canvas, FRect(card.left + 20, card.top + 14, 260, 0), biography)
    about = f"{TEMPERAMENTS[rival.temperament.name]} {biography.history}"
    canvas.text(about, (card.left + 310, card.centery), 16, wrap=card.width - 330)
