"""JSON that holds plain arrays of coordinates. The keys that lead to an array are its heading."""

from collections.abc import Iterator
from typing import Any

from assets.files import InputError
from tracks.importing.columns import Table, survey_of
from tracks.importing.headings import find_roles
from tracks.importing.survey import Survey, check_count

_DEEPEST = 4
_MOST_FIELDS = 100


def read_arrays(document: Any, needs_widths: bool) -> Survey:
    """Without `needs_widths`, the arrays that give widths may hold anything."""
    arrays = list(_arrays(document, []))
    # The last two keys tell an edge, as in left.x; the last alone tells a line under any name, as in lap.x.
    roles = find_roles([" ".join(keys[-2:]) for keys, _ in arrays]) or find_roles([keys[-1] for keys, _ in arrays])
    if not roles:
        raise InputError(
            "it is JSON, but neither GeoJSON nor an Evolap track, and it has no arrays of x and y: "
            "save the circuit as GeoJSON or CSV"
        )
    count = max(len(arrays[column.index][1]) for column in roles.values())
    check_count(count)
    for column in roles.values():
        cells = ["" if value is None else str(value) for value in arrays[column.index][1]]
        column.cells = cells + [""] * (count - len(cells))
    survey = survey_of(Table(roles, "point", range(1, count + 1)), needs_widths, [])
    if isinstance(document, dict) and isinstance(document.get("name"), str):
        survey.name = document["name"]
    return survey


def _arrays(node: Any, keys: list[str]) -> Iterator[tuple[list[str], list[Any]]]:
    """Each array of single values, with the keys that lead to it. A list of points gives an array for each axis."""
    if len(keys) > _DEEPEST:
        return
    if isinstance(node, dict):
        for key, child in list(node.items())[:_MOST_FIELDS]:
            yield from _arrays(child, [*keys, key])
    elif isinstance(node, list) and len(node) >= 4:
        if isinstance(node[0], dict | list):
            points = [_as_fields(point) for point in node]
            for key in list(points[0])[:_MOST_FIELDS]:
                yield [*keys, key], [point.get(key) for point in points]
        elif keys:
            yield keys, node


def _as_fields(point: Any) -> dict[str, Any]:
    if isinstance(point, list):
        return dict(zip("xyz" if len(point) == 3 else "xy", point, strict=False))
    return point if isinstance(point, dict) else {}
