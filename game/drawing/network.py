"""A brain's network as it thinks: its inputs, its neurons, the links that matter most just now, and its controls."""

import numpy as np
from pygame import FRect

from ai.brains.driving import BrainArrays
from ai.brains.inputs import INPUTS, LEVEL_GROUPS, LEVEL_INPUTS, SIDED_GROUPS
from ai.brains.network import DIRECT, PAIRS, TO_PEDALS, TO_STEERING
from game.drawing.legend import WAYPOINT_BLUE
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, GOOD, LOSS, MUTED, PANEL, RAISED, TEXT, Colour, mix

_GROUPS = LEVEL_GROUPS | SIDED_GROUPS
_GROUP_OF_INPUT = np.repeat(np.arange(len(_GROUPS)), list(_GROUPS.values()))
_ROW_OF_INPUT = np.arange(INPUTS) + _GROUP_OF_INPUT  # with an empty row between two groups
_ROW_OF_NEURON = np.arange(2 * PAIRS) + np.arange(2 * PAIRS) // PAIRS
_MIRRORED = np.where(np.arange(INPUTS) < LEVEL_INPUTS, 1, -1)
_LINKS_IN, _LINKS_OUT, _DIRECT_LINKS = 36, 8, 4  # how many of the strongest are drawn
_STRONG_LINK = 0.5
_KEY = (
    "A larger dot is a stronger signal. Yellow is more, or left; blue is less, or right. "
    "On the track, rays find walls and dots mark the road."
)


def draw_network(canvas: Canvas, box: FRect, brains: BrainArrays, row: int, full_turn_share: float) -> None:
    """Draw the network in one `row` of `brains`. The steering gauge is full at `full_turn_share` of full lock."""
    weights, inputs = brains.weights[row], brains.inputs[row]
    neurons = brains.neurons[row, :, :PAIRS].ravel()
    plot = FRect(box.left + 166, box.top + 48, box.width - 266, box.height - 104)
    input_places = _column(plot, plot.left, _ROW_OF_INPUT)
    neuron_places = _column(plot, plot.centerx, _ROW_OF_NEURON)
    pedals, steering = (plot.right, plot.top + 0.28 * plot.height), (plot.right, plot.top + 0.74 * plot.height)

    canvas.panel(box, alpha=248)
    for heading, x in (("SENSES", box.left + 92), ("NEURONS", plot.centerx), ("CONTROLS", box.right - 52)):
        canvas.text(heading, (x, box.top + 24), 12, MUTED, BOLD, "center")
    canvas.text(_KEY, (box.left + 16, box.bottom - 27), 12, MUTED, wrap=box.width - 32)
    for group, name in enumerate(_GROUPS):
        middle = np.mean([y for (_, y), own in zip(input_places, _GROUP_OF_INPUT, strict=True) if own == group])
        canvas.text(name, (plot.left - 12, float(middle)), 12, TEXT, anchor="midright")

    signals = np.hstack([weights[:INPUTS, :PAIRS] * each[:, None] for each in (inputs, _MIRRORED * inputs)])
    _draw_links(canvas, input_places, neuron_places, signals * (neurons > 0), _LINKS_IN)
    outward = [np.tile(weights[TO_PEDALS, :PAIRS], 2), np.outer([1, -1], weights[TO_STEERING, :PAIRS]).ravel()]
    for output, links in zip((pedals, steering), outward, strict=True):
        _draw_links(canvas, neuron_places, [output], (links * neurons)[:, None], _LINKS_OUT)
    direct = (weights[:INPUTS, DIRECT] * inputs)[:, None] * np.column_stack([_MIRRORED > 0, _MIRRORED < 0])
    _draw_links(canvas, input_places, [pedals, steering], direct, _DIRECT_LINKS)

    for place, value in zip(input_places, inputs.tolist(), strict=True):
        _draw_cell(canvas, place, value, 3.6)
    for place, value in zip(neuron_places, neurons.tolist(), strict=True):
        _draw_cell(canvas, place, value, 5.6)
    steer, throttle, brake, _ = brains.hands[row].wanted.tolist()
    _draw_pedals(canvas, pedals, throttle, brake)
    _draw_steering(canvas, steering, steer / full_turn_share)


def _column(plot: FRect, x: float, rows: np.ndarray) -> list[Point]:
    return [(x, y) for y in (plot.top + plot.height * rows / rows[-1]).tolist()]


def _colour_of(value: float, strength: float) -> Colour:
    return mix(PANEL, ACCENT if value > 0 else WAYPOINT_BLUE, strength)


def _draw_links(canvas: Canvas, starts: list[Point], ends: list[Point], signals: np.ndarray, most: int) -> None:
    """`signals` is [start, end]. The strongest is drawn last."""
    for link in np.abs(signals).argsort(axis=None)[-most:].tolist():
        start, end = divmod(link, len(ends))
        if signal := signals.item(start, end):
            canvas.line([starts[start], ends[end]], _colour_of(signal, 0.1 + 0.7 * min(abs(signal) / _STRONG_LINK, 1)))


def _draw_cell(canvas: Canvas, at: Point, value: float, radius: float) -> None:
    canvas.dot(at, radius, RAISED)
    if value:
        canvas.dot(at, radius * min(0.3 + 0.6 * abs(value), 1), _colour_of(value, 1))


def _draw_pedals(canvas: Canvas, at: Point, throttle: float, brake: float) -> None:
    x, y = at
    canvas.dot(at, 5, TEXT)
    for name, share, colour, down in (("Throttle", throttle, GOOD, -16), ("Brake", brake, LOSS, 20)):
        canvas.text(name, (x + 14, y + down - 12), 13, face=MEDIUM)
        canvas.bar(FRect(x + 14, y + down - 2, 72, 9), round(share, 1), colour)


def _draw_steering(canvas: Canvas, at: Point, share: float) -> None:
    x, y = at
    gauge = FRect(x + 14, y - 2, 72, 9)
    canvas.dot(at, 5, TEXT)
    canvas.text("Steering", (gauge.left, y - 12), 13, face=MEDIUM)
    canvas.bar(gauge, None)
    canvas.dot((gauge.centerx - 31 * float(np.clip(share, -1, 1)), gauge.centery), 6.5, _colour_of(share, 1))
