"""The arena's HUD, its chart and its table of records."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import FRect

from ai.arena.population import SPELL_S, Game, Population
from assets.wording import counted
from game.arena.match import PLAYER_KIT
from game.arena.round import LIVES, STREAK_S, Round
from game.drawing.hud import EDGE
from game.screens.arena import sprites
from game.storage.ledger import KEPT_RESULTS, RoundResult
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.chart import Axes
from game.widgets.menu import GAP
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT, WARNING

HUD_TOP = 8
HUD_HEIGHT = 72
LAST_SECONDS_S = 10
"""The clock changes colour when no more than this is left."""
LOW_SHARE = 0.3
"""The bar of the car's body, or of the stock of cans, is red from here down."""
MEASURES: dict[Game, str] = {"hunters": "hits a minute", "scavengers": "cans a minute"}
TALLIES: dict[Game, str] = {"hunters": "hits this round", "scavengers": "taken this round"}
SMOOTHED_POINTS = 3
"""Each point of the chart is averaged with earlier points, this many in all."""
MOST_POINTS = 80


def rates(history: Sequence[int]) -> tuple[list[float], list[float]]:
    """Minutes, and the population's score a minute over the spells just before each."""
    spells_per_point = len(history) // MOST_POINTS + 1
    ends = np.arange(len(history), 0, -spells_per_point)[::-1]
    starts = np.maximum(ends - SMOOTHED_POINTS * spells_per_point, 0)
    totals = np.cumsum([0, *history])
    per_spell = (totals[ends] - totals[starts]) / (ends - starts)
    return (ends * SPELL_S / 60).tolist(), (per_spell * 60 / SPELL_S).tolist()


def _draw_progress(canvas: Canvas, box: FRect, history: Sequence[int], labelled: bool) -> None:
    """A chart of the population's score a minute, over all its rounds."""
    minutes, scores = rates(history)
    axes = Axes(canvas, box, (0, max([*minutes, 2])), (0, 1.1 * max([*scores, 10])))
    if labelled:
        axes.draw_grid(4)
        axes.draw_ticks_across(6, "{:g} min")
    else:
        canvas.line([box.topleft, box.bottomleft, box.bottomright], RAISED)
    if points := axes.draw_series(minutes, scores, ACCENT, 2):
        canvas.dot(points[-1], 3.5, ACCENT)


def draw_population(canvas: Canvas, box: FRect, population: Population) -> None:
    canvas.panel(box)
    canvas.text(f"GENERATION {population.generation}", (box.left + 18, box.top + 26), 19, face=TITLE)
    if not population.history:
        canvas.text("Nothing to chart yet. They learn as you play.", box.center, 16, MUTED, anchor="center")
        return
    plot = FRect(box.left + 54, box.top + 52, box.width - 86, box.height - 86)
    _draw_progress(canvas, plot, population.history, labelled=True)
    _, scores = rates(population.history)
    latest = f"{scores[-1]:.0f} {MEASURES[population.game]}"
    canvas.text(latest, (box.right - 18, box.top + 26), 16, ACCENT, BOLD, "midright")


def draw_records(
    canvas: Canvas, box: FRect, lot_name: str, results: Sequence[RoundResult], marked: RoundResult | None = None
) -> None:
    canvas.panel(box)
    canvas.text("YOUR BEST", (box.left + 18, box.top + 26), 19, face=TITLE)
    canvas.text(lot_name, (box.right - 18, box.top + 26), 14, MUTED, MEDIUM, "midright")
    for row in range(KEPT_RESULTS):
        y = box.top + 40 + (row + 0.5) * (box.height - 46) / KEPT_RESULTS
        canvas.text(str(row + 1), (box.left + 18, y), 15, MUTED, BOLD)
        if row >= len(results):
            canvas.text("–", (box.left + 112, y), 19, MUTED, TITLE, "midright")
            continue
        result = results[row]
        ink = ACCENT if result is marked else TEXT
        canvas.text(f"{result.points:,}", (box.left + 112, y), 19, ink, TITLE, "midright", fit=74)
        enemies = counted(result.enemies, "enemy", "enemies")
        lines = f"{result.wrecks} wrecked · gen. {result.generation}", f"{enemies} · {result.car}"
        for line, text in enumerate(lines):
            canvas.text(text, (box.left + 126, y - 7 + 14 * line), 12, MUTED, fit=box.width - 138)


def draw_hud(canvas: Canvas, match: Round, record: int) -> None:
    points = FRect(EDGE, HUD_TOP, 214, HUD_HEIGHT)
    evolution = FRect(canvas.width - EDGE - 310, HUD_TOP, 310, HUD_HEIGHT)
    _draw_points(canvas, points, match, record)
    _draw_state(canvas, points.move(points.width + GAP, 0), match)
    _draw_evolution(canvas, evolution, match)
    _draw_clock(canvas, FRect(evolution.left - GAP - 104, HUD_TOP, 104, HUD_HEIGHT), match.left_s)


def _draw_points(canvas: Canvas, box: FRect, match: Round, record: int) -> None:
    canvas.panel(box)
    canvas.text(f"{match.points:,}", (box.left + 14, box.top + 27), 36, ACCENT, TITLE, fit=132)
    below = box.left + 14, box.top + 56
    if match.points > record > 0:
        canvas.text("NEW RECORD", below, 12, ACCENT, BOLD)
    else:
        canvas.text(f"RECORD {record:,}" if record else "NO RECORD YET", below, 12, MUTED, BOLD)
    ink = TEXT if match.multiplier > 1 else MUTED
    canvas.text(f"×{match.multiplier}", (box.right - 35, box.top + 28), 28, ink, TITLE, "center")
    streak_left_s = match.streak_ends_s - max(match.time_s, 0)
    canvas.bar(FRect(box.right - 56, box.top + 53, 42, 6), streak_left_s / STREAK_S)


def _draw_evolution(canvas: Canvas, box: FRect, match: Round) -> None:
    canvas.panel(box)
    generation = round(sum(brain.generation for brain in match.brains) / len(match.brains))
    canvas.text(f"GENERATION {generation}", (box.left + 14, box.top + 17), 12, MUTED, BOLD, fit=112)
    canvas.text(str(sum(match.spells)), (box.left + 14, box.top + 38), 22, face=TITLE)
    canvas.text(TALLIES[match.game], (box.left + 14, box.top + 58), 12, MUTED, MEDIUM)
    plot = FRect(box.left + 134, box.top + 10, 162, box.height - 34)
    _draw_progress(canvas, plot, match.history, labelled=False)
    canvas.text(f"{MEASURES[match.game]}, all rounds", (plot.left, box.top + 58), 12, MUTED, MEDIUM)


def _draw_clock(canvas: Canvas, box: FRect, left_s: float) -> None:
    minutes, seconds = divmod(math.ceil(left_s), 60)
    canvas.panel(box)
    canvas.text(f"{minutes}:{seconds:02}", box.center, 36, TEXT if left_s > LAST_SECONDS_S else ACCENT, TITLE, "center")


def _draw_state(canvas: Canvas, box: FRect, match: Round) -> None:
    """Draw the player's cars or cans, the damage or the stock, and the gun's rounds."""
    player = match.fighters[match.you]
    hunters = match.game == "hunters"
    left = box.left + 62
    bar = FRect(left, box.top + 32, 138, 8)
    canvas.panel(box)
    for row, name in enumerate(("CARS", "BODY", "GUN") if hunters else ("CANS", "STOCK", "GUN")):
        canvas.text(name, (box.left + 14, box.top + 17 + 19 * row), 11, MUTED, BOLD)
    if hunters:
        share = 1 - player.damage
        bar.width -= 50
        canvas.text(counted(match.hits_left, "hit"), (box.right - 14, bar.centery), 13, TEXT, BOLD, "midright")
        for life in range(LIVES):
            colour = ACCENT if life < match.lives else RAISED
            canvas.panel(FRect(left + 26 * life, box.top + 12, 21, 11), colour, 255, 4)
    else:
        share = match.stock / match.full_stock
        canvas.image(sprites.can(6 * canvas.scale), (left + 6, box.top + 18))
        canvas.text(f"{match.stock} left", (left + 18, box.top + 17), 15, face=BOLD)
    canvas.bar(bar, share, TEXT if share > LOW_SHARE else WARNING)
    pitch = 141 / PLAYER_KIT.magazine
    for i in range(int(PLAYER_KIT.magazine)):
        colour = ACCENT if i + 1 <= player.rounds else RAISED
        canvas.panel(FRect(left + i * pitch, box.top + 51, pitch - 3, 8), colour, 255, 2)
