"""SVG drawings. The circuit is the drawing's longest closed line, and one of the drawing's units is a metre."""

import io
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from assets.files import InputError
from assets.wording import counted
from tracks.importing import edges
from tracks.importing.building import NARROWEST_M
from tracks.importing.survey import LEFT, RIGHT, Survey, X, Y, blank_rows, check_count
from tracks.layout import MAX_WIDTH_M, one_line
from tracks.rings import distances_along

_READ_TAGS = {"svg", "g", "a", "switch", "style", "path", "polygon", "polyline", "circle", "ellipse", "rect"}
"""Other elements are not lines. `use` is left out too, since copies of copies can make a small file endless."""
_PAGE_ATTRIBUTES = ("viewBox", "width", "height")
_MOST_SHAPES = 5000
_POINTS_ROUND_A_LINE, _POINTS_TO_MEASURE_A_CURVE = 1000, 9
_WIDEST_GAP = 0.02  # between the ends of a closed line, as a share of its length
_LEAST_RIVAL = 0.5  # a line shorter than this share of the longest is not the circuit or its other edge
_SAME_LINE, _WIDEST_ROAD = 0.0005, 0.04  # distances between two lines, as shares of their length
_MOST_LISTED = 8


class _DrawnLine(NamedTuple):
    name: str  # the id of its shape
    path: np.ndarray  # complex, with north up
    length: float
    pen_width: float  # 0 if it is not stroked

    @property
    def is_closed(self) -> bool:
        return bool(abs(self.path[-1] - self.path[0]) <= _WIDEST_GAP * self.length)

    @property
    def rows(self) -> np.ndarray:
        rows = blank_rows(len(self.path))
        rows[:, X], rows[:, Y] = self.path.real, self.path.imag
        return rows


def read_drawing(root: Element, pick: str | None, scale: float | None) -> Survey:
    """`scale` only decides whether the pen is as wide as a road. The survey is in the drawing's own units."""
    lines = sorted(_lines(root), key=lambda line: (not line.is_closed, -line.length))
    if not lines:
        raise InputError("the drawing has no line: draw the circuit as one closed path, not as a picture or a clone")
    line = _picked(lines, pick) if pick else lines[0]
    survey = Survey(line.rows, name=root.findtext("title") or "")
    if not scale:
        survey.notes.append("Took one unit of the drawing for a metre; --scale sets another.")
    rivals = [each for each in lines if each.is_closed and each.length >= _LEAST_RIVAL * line.length]
    others = [] if pick else [each for each in rivals if _gaps(line, each).max() > _SAME_LINE]
    if edge := next((each for each in others if _is_other_edge(line, each)), None):
        survey.rows = edges.between_edges(line.rows, edge.rows, survey.notes)
        others = [each for each in others if _gaps(edge, each).max() > _SAME_LINE]
    elif NARROWEST_M <= line.pen_width * (scale or 1) <= MAX_WIDTH_M:
        survey.rows[:, [RIGHT, LEFT]] = line.pen_width / 2
        survey.notes.append("Took the width of the drawn line for the road's; --width sets another.")
    if others:
        survey.notes.append(f"Took the longest closed line; --pick takes another of {_listed(lines)}.")
    return survey


def _gaps(line: _DrawnLine, other: _DrawnLine) -> np.ndarray:
    """The distances from points of one line to the other, as shares of the first line's length."""
    return edges.distances_between(line.path, other.path) / line.length


def _is_other_edge(line: _DrawnLine, other: _DrawnLine) -> bool:
    gaps = _gaps(line, other)
    return bool(gaps.min() > _SAME_LINE and gaps.max() < _WIDEST_ROAD)


def _picked(lines: list[_DrawnLine], pick: str) -> _DrawnLine:
    for number, line in enumerate(lines, 1):
        if pick.lower() in (str(number), line.name.lower()):
            return line
    raise InputError(f"the drawing has no line {pick!r}: pick one of {_listed(lines)}")


def _listed(lines: list[_DrawnLine]) -> str:
    entries = [
        f"{number} ({f'{line.name}, ' if line.name else ''}{line.length:,.0f} units long)"
        for number, line in enumerate(lines[:_MOST_LISTED], 1)
    ]
    unlisted = len(lines) - len(entries)
    return ", ".join(entries) + (f" and {counted(unlisted, 'more line')}" if unlisted else "")


def _lines(root: Element) -> list[_DrawnLine]:
    import svgelements  # slow to import, and seldom needed

    try:
        drawing = svgelements.SVG.parse(io.StringIO(_simplified(root)), on_error="raise")
        shapes = [each for each in drawing.elements() if isinstance(each, svgelements.Shape)]
        lines = []
        for shape in shapes:
            if isinstance(shape, svgelements.Rect) and not shape.rx:  # a background or a frame
                continue
            is_stroked = shape.stroke is not None and shape.stroke.value is not None
            pen_width = float(shape.implicit_stroke_width or 0) if is_stroked else 0.0
            for part in abs(svgelements.Path(shape)).as_subpaths():
                if len(path := _points_along([each for each in part if not isinstance(each, svgelements.Move)])):
                    name = one_line(shape.id or "")[:40]
                    lines.append(_DrawnLine(name, path, float(distances_along(path)[-1]), pen_width))
    except InputError:
        raise
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError, RecursionError) as error:
        raise InputError("a shape in the drawing is damaged: save it again as plain SVG") from error
    return lines


def _simplified(root: Element) -> str:
    """The drawing's shapes as text. The page's size is left out, or its units would be turned into pixels."""
    styles = list(root.iter("style"))
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if child.tag in _READ_TAGS - {"style"}]
    root[:0] = styles  # this keeps the styles that were inside <defs>
    elements = list(root.iter())
    if len(elements) > _MOST_SHAPES:
        raise InputError(f"the drawing has more than {_MOST_SHAPES:,} shapes: save the circuit's line by itself")
    check_count(sum(len(each.get("d", each.get("points", ""))) for each in elements) // 10)
    for name in _PAGE_ATTRIBUTES:
        root.attrib.pop(name, None)
    return ElementTree.tostring(root, "unicode")


def _points_along(segments: list[Any]) -> np.ndarray:
    """Points about evenly spaced along some segments, with north up. Empty if they have no length."""

    def sampled(segment: Any, count: int) -> np.ndarray:
        return np.asarray(segment.npoint(np.linspace(0, 1, count)), float) @ (1, -1j)

    lengths = np.array([distances_along(sampled(each, _POINTS_TO_MEASURE_A_CURVE))[-1] for each in segments])
    if not 0 < lengths.sum() < np.inf:
        return np.zeros(0, complex)
    steps = np.ceil(_POINTS_ROUND_A_LINE * lengths / lengths.sum()).astype(int)
    parts = [sampled(segment, count + 1) for segment, count in zip(segments, steps.tolist(), strict=True) if count]
    return np.concatenate([parts[0][:1], *(part[1:] for part in parts)])
