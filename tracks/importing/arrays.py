"""Plain arrays of coordinates, in NumPy's format or in JSON. In JSON, an array's keys serve as its heading."""

import io
from collections.abc import Iterator
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import recfunctions

from assets.files import InputError
from tracks.importing.columns import Table, survey_of
from tracks.importing.headings import find_roles
from tracks.importing.survey import Survey, check_count

NUMPY_MAGIC = np.lib.format.MAGIC_PREFIX
_DEEPEST = 4
_MOST_FIELDS = 100


def numpy_as_csv(raw: bytes) -> str:
    """A `.npy` file as a table, with a row for each point. The names of a structured array are its headings."""
    way_out = "save an array of numbers with a row for each point"
    try:
        array = np.load(io.BytesIO(raw), allow_pickle=False)
        headings = ",".join(array.dtype.names or ())
        if headings:
            array = recfunctions.structured_to_unstructured(array)
    except (ValueError, TypeError, EOFError, MemoryError, OverflowError, SyntaxError, TokenError) as error:
        raise InputError(f"it is a NumPy file that is damaged, or that holds Python objects: {way_out}") from error
    array = array.squeeze()
    if array.ndim != 2 or array.dtype.kind not in "iuf" or not array.size:
        raise InputError(f"it is a NumPy array of {array.dtype.name} with the shape {array.shape}: {way_out}")
    if len(array) < array.shape[1] and not headings:
        array = array.T
    check_count(len(array))
    rows = (",".join(map(repr, row)) for row in array[:, :_MOST_FIELDS].astype(float).tolist())
    return "\n".join([headings, *rows]).lstrip()


def read_arrays(document: Any, needs_widths: bool) -> Survey:
    """Without `needs_widths`, the arrays that give widths may hold anything."""
    arrays = list(_arrays(document, []))
    # The last two keys identify an edge, as in left.x. The last key alone identifies a centre line, as in lap.x.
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
