"""Lists the names that scripts can import, and compares call shapes.

`python -m tests.released.names` prints the listing for the code as it is. `names.txt` is that listing for the first
release: lines may be added to it, and none is ever changed or removed.

A line is a module, or an indented name in it. Parameters follow whatever can be called, with `=` after optional ones.
A colon is followed by a class's attributes, or by a record's fields.
"""

import ast
import importlib
import inspect
import textwrap
from contextlib import suppress
from enum import Enum
from functools import cache
from inspect import Parameter
from typing import TypeVar

import numpy as np

from assets.folders import ROOT

PACKAGES = ("ai", "assets", "physics", "tracks")


def parameters(function):
    """Such as `["track", "laps=", "*", "seed="]`."""
    signature = inspect.signature(getattr(function, "py_func", function))  # a kernel wraps its Python function
    bare = [
        Parameter(each.name, each.kind, default=Parameter.empty if each.default is Parameter.empty else ...)
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(bare))[1:-1].replace("Ellipsis", "").replace(",", "").split()


def _split(shape):
    """The parameters that can be given by position, and the rest."""
    star = next((i for i, name in enumerate(shape) if name.startswith("*")), len(shape))
    return [name for name in shape[:star] if name != "/"], [name for name in shape[star:] if name != "*"]


def still_binds(released, current):
    """Whether every call that fitted the released parameters fits the current ones, with the same meaning."""
    released_in_order, released_rest = _split(released)
    current_in_order, current_rest = _split(current)
    order = [name.rstrip("=") for name in released_in_order]
    if [name.rstrip("=") for name in current_in_order[: len(order)]] != order:
        return False
    before, after = {*released_in_order, *released_rest}, {*current_in_order, *current_rest}
    kept = all(name in after or f"{name}=" in after for name in before)
    return kept and all(name.endswith("=") or name.startswith("*") for name in after - before)


def _defined(statements):
    """The public names that statements define, leaving out what they import."""
    names = []
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            nodes = [node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
            names += [node.id for node in nodes if isinstance(node.ctx, ast.Store)]
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


@cache
def members(kind):
    """The public names that a class's own source gives to it or to its instances."""
    if kind.__module__.partition(".")[0] not in PACKAGES:
        return []
    with suppress(OSError):  # a class made by a call has no source
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(kind))).body
        stored = [n for n in ast.walk(definition) if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
        own = [node.attr for node in stored if ast.unparse(node.value) == "self" and not node.attr.startswith("_")]
        return list(dict.fromkeys([*_defined(definition.body), *own]))
    return []


def _is_function(value):
    return inspect.isfunction(inspect.unwrap(value)) or inspect.ismethod(value)


def _call(name, function):
    return f"{name}({', '.join(parameters(function))})"


def _class_lines(name, kind):
    methods = [member for member in members(kind) if _is_function(getattr(kind, member, None))]
    attributes = [member for member in members(kind) if member not in methods]
    heading = name if issubclass(kind, Enum | Exception) else _call(name, kind)
    yield f"{heading}: {' '.join(attributes)}" if attributes else heading
    for method in methods:
        yield _call(f"{name}.{method}", getattr(kind, method))


def _module_lines(module, functions_only):
    for name in _defined(ast.parse(inspect.getsource(module)).body):
        value = getattr(module, name)
        if _is_function(value):
            yield _call(name, value)
        elif functions_only or isinstance(value, TypeVar):
            continue
        elif inspect.isclass(value) and value.__module__ == module.__name__:
            yield from _class_lines(name, value)
        elif isinstance(value, np.dtype) and value.names:
            yield f"{name}: {' '.join(value.names)}"
        else:
            yield name


def listing():
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        module = importlib.import_module(name)
        yield name
        functions_only = name.startswith("tracks.importing.") and name != "tracks.importing.reading"
        for line in (*_module_lines(module, functions_only), *getattr(module, "__all__", ())):
            yield f"  {line}"


if __name__ == "__main__":
    print("\n".join(listing()))
