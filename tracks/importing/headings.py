"""What the heading of a column says: the role of its values, and their unit."""

import math
import re
from typing import NamedTuple

from assets.files import InputError

_PLACE = "(world|car|gps)?(pos|position|location|center|centre|ref|coord|coordinate)?"
_AXES = {
    "x": "x|east|easting",
    "y": "y|north|northing",
    "z": "z",
    "longitude": "lon|lng|long|longitude",
    "latitude": "lat|latitude",
    "height": "(ele|elev|elevation|alt|altitude|height)(msl|asl)?",
}
_EDGE = "(track|road)?({})(border|bound|boundary|edge|side)?"
_SIDES = {"left": _EDGE.format("left|l|inner|inside|in|i"), "right": _EDGE.format("right|r|outer|outside|out|o")}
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
_UNITS = {  # metres in a length, or degrees in an angle
    **dict.fromkeys(["m", "meter", "meters", "metre", "metres", "deg", "degree", "degrees"], 1.0),
    **dict.fromkeys(["ft", "feet"], 0.3048),
    **dict.fromkeys(["rad", "radians"], math.degrees(1)),
    "percent": math.degrees(0.01),  # of a slope that is not steep
    "km": 1000.0,
    "cm": 0.01,
    "mm": 0.001,
}
_OPTIONAL = ("z", "height", "banking", "side")
"""Roles in which a second column is passed over, since the circuit's shape does not depend on them."""


class Heading(NamedTuple):
    text: str
    column: int
    unit: float | None  # metres or degrees in one of its values, if it says


def unit_of(text: str) -> float | None:
    return _UNITS.get(text.lower().strip("()[] "))


def find_roles(texts: list[str]) -> dict[str, Heading]:
    """The heading for each role that a header has. Empty unless they include positions."""
    found: dict[str, list[Heading]] = {}
    for column, text in enumerate(texts):
        name, unit = _name_and_unit(text)
        for role, pattern in _PATTERNS.items():
            if re.fullmatch(pattern, name):
                found.setdefault(role, []).append(Heading(text, column, unit))
                break
    if "x" in found and "y" not in found and "z" in found:  # the ground plan of a world in which y is up
        found["y"] = found.pop("z")
    if not (has_positions(found) or has_edges(found)):
        return {}
    return {role: _one_of(role, headings) for role, headings in found.items()}


def has_positions(roles: dict, side: str = "") -> bool:
    """`side` is "left " or "right " for the positions of an edge."""
    return any(
        side + east in roles and side + north in roles for east, north in (("x", "y"), ("longitude", "latitude"))
    )


def has_edges(roles: dict) -> bool:
    return has_positions(roles, "left ") and has_positions(roles, "right ")


def _name_and_unit(text: str) -> tuple[str, float | None]:
    words = re.findall(r"[a-z0-9]+", text.lower().replace("(%)", " percent"))
    if len(words) == 1 and re.fullmatch(r"(x|y|z|\w+(right|left|width))m", words[0]):
        words = [words[0][:-1], "m"]
    unit = _UNITS[words.pop()] if len(words) > 1 and words[-1] in _UNITS else None
    return "".join(words), unit


def _one_of(role: str, headings: list[Heading]) -> Heading:
    """One quantity in different units is no conflict. The column in metres or degrees is taken."""
    if role in ("x", "y"):  # the plain heading is the line's, beside others such as car_x
        headings = [heading for heading in headings if _name_and_unit(heading.text)[0] == role] or headings
    units = [heading.unit or 1.0 for heading in headings]
    if len(set(units)) < len(units) and role not in _OPTIONAL:
        raise InputError(f"two columns are headed as the {role} ({headings[-1].text[:40]!r}): rename or remove one")
    return headings[units.index(1.0)] if 1.0 in units else headings[0]
