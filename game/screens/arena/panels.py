"""The arena's HUD, its chart and its table of records."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import FRect

from ai.arena.population import SPELL_S, Game
from game.arena.match import PLAYER_KIT
from game.arena.round import LIVES, STREAK_S, Round
from game.drawing.hud import EDGE
from game.screens.arena import sprites
from game.storage.ledger import KEPT_RESULTS, Result
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import Axes, ticks
from game.widgets.menu import GAP
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT, WARNING, Colour

TOP, TALL = 8, 72
MEASURES: dict[Game, str] = {"hunters": "hits a minute", "scavengers": "cans a minute"}
SMOOTHED_SPELLS, MOST_POINTS = 3, 80


def rates(history: Sequence[int]) -> tuple[list[float], list[float]]:
    """Minutes, and the population's score a minute over the spells just before each."""
    stride = len(history) // MOST_POINTS + 1
    ends, totals = np.arange(len(history), 0, -stride)[::-1], np.cumsum([0, *history])
    starts = np.maximum(ends - SMOOTHED_SPELLS * stride, 0)
    return (ends * SPELL_S / 60).tolist(), ((totals[ends] - totals[starts]) / (ends - starts) * 60 / SPELL_S).tolist()


def draw_progress(canvas: Canvas, box: FRect, history: Sequence[int], labelled: bool = True) -> float | None:
    """The population getting better. Returns its latest score a minute."""
    minutes, scores = rates(history)
    axes = Axes(canvas, box, (0, max([*minutes, 2])), (0, 1.1 * max([*scores, 10])))
    if labelled:
        axes.draw_grid(4)
        for tick in ticks(*axes.across, 6):
            canvas.text(f"{tick:g} min", (axes.at(tick, 0)[0], box.bottom + 14), 12, MUTED, anchor="center")
    else:
        canvas.line([box.topleft, box.bottomleft, box.bottomright], RAISED)
    for point in axes.draw_series(minutes, scores, ACCENT, 2)[-1:]:
        canvas.dot(point, 3.5, ACCENT)
    return scores[-1] if scores else None


def draw_population(canvas: Canvas, box: FRect, game: Game, generation: int, history: Sequence[int]) -> None:
    canvas.panel(box)
    canvas.text(f"GENERATION {generation}", (box.left + 18, box.top + 26), 19, face=TITLE)
    plot = FRect(box.left + 54, box.top + 52, box.width - 86, box.height - 86)
    if (latest := draw_progress(canvas, plot, history)) is None:
        canvas.text("Random brains. They learn as you play.", plot.center, 16, MUTED, anchor="center")
    else:
        canvas.text(f"{latest:.0f} {MEASURES[game]}", (box.right - 18, box.top + 26), 16, ACCENT, BOLD, "midright")


def draw_records(canvas: Canvas, box: FRect, results: Sequence[Result], marked: Result | None = None) -> None:
    canvas.panel(box)
    canvas.text("YOUR BEST", (box.left + 18, box.top + 26), 19, face=TITLE)
    for row in range(KEPT_RESULTS):
        y, result = box.top + 62 + row * (box.height - 54) / KEPT_RESULTS, results[row] if row < len(results) else None
        ink = ACCENT if result and result is marked else TEXT if result else MUTED
        canvas.text(str(row + 1), (box.left + 18, y), 15, MUTED, BOLD)
        canvas.text(f"{result.points:,}" if result else "–", (box.left + 112, y), 19, ink, TITLE, "midright", fit=74)
        if result:
            about = f"{result.wrecks} wrecked · gen. {result.generation}", f"{result.enemies} enemies · {result.car}"
            for line, text in enumerate(about):
                canvas.text(text, (box.left + 126, y - 7 + 15 * line), 12, MUTED, fit=box.width - 138)


def _bar(canvas: Canvas, box: FRect, share: float, colour: Colour) -> None:
    canvas.panel(box, RAISED, 255, 3)
    if share > 0:
        canvas.panel(FRect(box.topleft, (round(box.width * min(share, 1)), box.height)), colour, 255, 3)


def draw_hud(canvas: Canvas, match: Round, record: int) -> None:
    box = FRect(EDGE, TOP, 214, TALL)
    canvas.panel(box)
    canvas.text(f"{match.points:,}", (box.left + 14, box.top + 27), 36, ACCENT, TITLE, fit=132)
    best = "NEW RECORD" if match.points > record > 0 else f"RECORD {record:,}" if record else "NO RECORD YET"
    canvas.text(best, (box.left + 14, box.top + 56), 12, ACCENT if match.points > record > 0 else MUTED, BOLD)
    ink = TEXT if match.multiplier > 1 else MUTED
    canvas.text(f"×{match.multiplier}", (box.right - 35, box.top + 28), 28, ink, TITLE, "center")
    _bar(
        canvas,
        FRect(box.right - 56, box.top + 53, 42, 6),
        (match.streak_ends_s - max(match.time_s, 0)) / STREAK_S,
        ACCENT,
    )
    _draw_state(canvas, box.move(box.width + GAP, 0), match)

    box = FRect(canvas.width - EDGE - 310, TOP, 310, TALL)
    canvas.panel(box)
    generation = round(sum(brain.generation for brain in match.brains) / len(match.brains))
    canvas.text(f"GENERATION {generation}", (box.left + 14, box.top + 17), 12, MUTED, BOLD, fit=112)
    latest = draw_progress(canvas, FRect(box.left + 134, box.top + 10, 162, TALL - 22), match.history, False)
    canvas.text("–" if latest is None else f"{latest:.0f}", (box.left + 14, box.top + 38), 22, face=TITLE)
    canvas.text(MEASURES[match.game], (box.left + 14, box.top + 58), 12, MUTED, MEDIUM)

    box, (minutes, seconds) = FRect(box.left - GAP - 104, TOP, 104, TALL), divmod(math.ceil(match.left_s), 60)
    canvas.panel(box)
    canvas.text(f"{minutes}:{seconds:02}", box.center, 36, TEXT if match.left_s > 10 else ACCENT, TITLE, "center")


def _draw_state(canvas: Canvas, box: FRect, match: Round) -> None:
    """What the player can lose, and the gun."""
    own, hunters, left = match.fighters[-1], match.game == "hunters", box.left + 62
    share = 1 - own.damage if hunters else match.stock / match.full_stock
    canvas.panel(box)
    for row, name in enumerate(("CARS", "BODY", "GUN") if hunters else ("CANS", "DEPOT", "GUN")):
        canvas.text(name, (box.left + 14, box.top + 17 + 19 * row), 11, MUTED, BOLD)
    if hunters:
        for life in range(LIVES):
            canvas.panel(
                FRect(left + 26 * life, box.top + 12, 21, 11), ACCENT if life < match.lives else RAISED, 255, 4
            )
    else:
        canvas.image(sprites.can(6 * canvas.scale), (left + 6, box.top + 18))
        canvas.text(f"{match.stock} left", (left + 18, box.top + 17), 15, face=BOLD)
    _bar(canvas, FRect(left, box.top + 32, 138, 8), share, TEXT if share > 0.3 else WARNING)
    step = 141 / PLAYER_KIT.magazine
    for i in range(int(PLAYER_KIT.magazine)):
        canvas.panel(
            FRect(left + i * step, box.top + 51, step - 3, 8), ACCENT if i + 1 <= own.rounds else RAISED, 255, 2
        )
