"""What the heading of a column says: the role of its values, and their unit."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from assets.files import InputError
from tracks.importing.cells import numbers
from tracks.importing.survey import FOOT_M

_PLACE = "(world|car|gps)?(pos|position|location|center|centre|ref|coord|coordinate)?"
_AXES = {
    "x": "x|east|easting",
    "y": "y|north|northing",
    "z": "z",
    "longitude": "lon|lng|long|longitud(e|ine)?|längengrad",
    "latitude": "lat|latitud(e|ine)?|breitengrad",
    "height": "(ele|elev|elevation|alt|altitud(e|ine)?|height|höhe)(msl|asl)?",
}
_EDGE = "(track|road|cones?)?({})(border|bound|boundary|edge|side|cones?)?"
_SIDES = {
    "left": _EDGE.format("left|l|inner|inside|in|i|blue"),
    "right": _EDGE.format("right|r|outer|outside|out|o|yellow"),
}
_PATTERNS = {
    **{role: f"{_PLACE}({axis})|({axis}){_PLACE}" for role, axis in _AXES.items()},
    **{
        f"{side} {role}": f"{edge}({axis})|({axis}){edge}"
        for side, edge in _SIDES.items()
        for role, axis in _AXES.items()
    },
    "right width": "(w|wtr|(track|half)?width)?right(w|(half)?width)?|wr",
    "left width": "(w|wtr|(track|half)?width)?left(w|(half)?width)?|wl",
    "width": "w|(track|road|total|full)?width",
    "banking": "(track|road)?(bank|banking|superelevation)(angle)?|(track|road)?camber",
    "side": "side|edge|border|boundary|tag|(cone)?(type|color|colour)",
}
_AMONG_OTHER_WORDS = {
    **{axis: f".*(position|coord|coordinate|location){axis}" for axis in "xyz"},
    "longitude": ".*longitude.*",
    "latitude": ".*latitude.*",
    "height": ".*(altitude|elevation).*",
}
"""Patterns for headings such as m_worldPositionX or Baro Altitude. A plainer heading takes precedence."""
_ABOUT_A_VALUE = re.compile("acc|err|std|sigma|rate|speed|gain|diff|delta|angle")  # as in Altitude accuracy
_UNITS = {  # metres in a length, or degrees in an angle
    **dict.fromkeys(["m", "meter", "meters", "metre", "metres", "deg", "degree", "degrees"], 1.0),
    **dict.fromkeys(["ft", "feet"], FOOT_M),
    **dict.fromkeys(["rad", "radians"], math.degrees(1)),
    "percent": math.degrees(0.01),  # of a slope that is not steep
    "km": 1000.0,
    "cm": 0.01,
    "mm": 0.001,
}
_OPTIONAL = ("z", "height", "banking", "side")
"""Roles that several columns may have, since the circuit's shape does not depend on them."""

SIDES = ("", "left ", "right ")
"""What a role starts with if it is the line's, the left edge's or the right edge's."""


@dataclass
class TableColumn:
    role: str
    heading: str
    index: int  # its place in the table, from 0
    unit: float | None = None  # metres or degrees in one of its values, if the file says
    cells: list[str] = field(default_factory=list)

    @cached_property
    def values(self) -> np.ndarray:
        """In metres or degrees, with NaN for a cell that is not a number."""
        return np.array(numbers(self.cells), float) * (self.unit or 1.0)


def unit_of(text: str) -> float | None:
    return _UNITS.get(text.lower().strip("()[] "))


def find_roles(headings: list[str]) -> dict[str, TableColumn]:
    """The column for each role that a header has, still without its cells. Empty unless the roles include positions.

    Further columns of heights or banking follow under their role and a number, as "height 2".
    """
    found = _matching(headings, _PATTERNS)
    taken = {column.index for columns in found.values() for column in columns}
    rest = ["" if i in taken or _ABOUT_A_VALUE.search(text.lower()) else text for i, text in enumerate(headings)]
    for role, columns in _matching(rest, _AMONG_OTHER_WORDS).items():
        if role not in found or role == "height":
            found.setdefault(role, []).extend(columns)
    for side in SIDES:
        if side + "x" in found and side + "y" not in found and side + "z" in found:  # a world in which y is up
            found[side + "y"] = found.pop(side + "z")
    if not (has_positions(found) or has_edges(found)):
        return {}
    roles = {}
    for role, columns in found.items():
        roles[role], *others = _plainest_first(role, columns)
        if role in _OPTIONAL:
            roles |= {f"{role} {number}": column for number, column in enumerate(others, 2)}
    return roles


def has_positions(roles: dict, side: str = "") -> bool:
    """`side` is "left " or "right " for the positions of an edge."""
    return any(
        side + east in roles and side + north in roles for east, north in (("x", "y"), ("longitude", "latitude"))
    )


def has_edges(roles: dict) -> bool:
    return has_positions(roles, "left ") and has_positions(roles, "right ")


def _matching(headings: list[str], patterns: dict[str, str]) -> dict[str, list[TableColumn]]:
    found: dict[str, list[TableColumn]] = {}
    for index, heading in enumerate(headings):
        name, unit = _name_and_unit(heading)
        if role := next((role for role, pattern in patterns.items() if re.fullmatch(pattern, name)), None):
            found.setdefault(role, []).append(TableColumn(role, heading, index, unit))
    return found


def _name_and_unit(text: str) -> tuple[str, float | None]:
    text = "|".join(text.split("|")[:2])  # a logger may follow the name and the unit with a range and a rate
    words = re.findall(r"[^\W_]+", text.lower().replace("(%)", " percent"))
    if len(words) == 1 and re.fullmatch(r"(x|y|z|\w+(right|left|width))m", words[0]):
        words = [words[0][:-1], "m"]
    unit = _UNITS[words.pop()] if len(words) > 1 and words[-1] in _UNITS else None
    return "".join(words), unit


def _plainest_first(role: str, columns: list[TableColumn]) -> list[TableColumn]:
    """Two columns may share a role if their units differ. A column in metres or degrees comes first."""
    if role in ("x", "y"):  # the plain heading is the line's, beside others such as car_x
        columns = [column for column in columns if _name_and_unit(column.heading)[0] == role] or columns
    units = [column.unit or 1.0 for column in columns]
    if len(set(units)) < len(units) and role not in _OPTIONAL:
        raise InputError(f"two columns are headed as the {role} ({columns[-1].heading[:40]!r}): rename or remove one")
    return sorted(columns, key=lambda column: (not _is_plain(column), column.unit not in (None, 1.0)))


def _is_plain(column: TableColumn) -> bool:
    return bool(re.fullmatch(_PATTERNS[column.role], _name_and_unit(column.heading)[0]))
