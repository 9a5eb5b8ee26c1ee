"""Scripts that import from `ai`, `assets`, `physics` and `tracks` keep working."""

import importlib
import re
from pathlib import Path

import numpy as np
import pytest

from tests.released.names import PACKAGES, members, parameters, still_binds

LINE = re.compile(r"  (?P<name>[\w.]+)(\((?P<parameters>.*)\))?(: (?P<attributes>.*))?")


def released_lines(package):
    """Each name of a package, with its module. Every module is imported, even one without names."""
    listing = Path(__file__).with_name("names.txt").read_text("utf-8")
    for block in re.split(r"\n(?=\S)", listing):
        module_name, *lines = block.splitlines()
        if module_name.partition(".")[0] == package:
            module = importlib.import_module(module_name)
            yield from ((module, LINE.fullmatch(line)) for line in lines)


def attributes_of(value):
    if isinstance(value, np.dtype):
        return set(value.names)
    return {*dir(value), *(name for kind in value.__mro__ for name in members(kind))}


def broken_promises(module, line):
    value = module
    for part in line["name"].split("."):
        if not hasattr(value, part):
            yield "is gone"
            return
        value = getattr(value, part)
    if line["parameters"] is not None and not still_binds(
        line["parameters"].replace(",", "").split(), parameters(value)
    ):
        yield f"took ({line['parameters']}) and takes ({', '.join(parameters(value))})"
    if line["attributes"] and (lost := set(line["attributes"].split()) - attributes_of(value)):
        yield f"has lost {', '.join(sorted(lost))}"


@pytest.mark.parametrize("package", PACKAGES)
def test_every_released_name_exists_and_takes_the_same_calls(package):
    lines = list(released_lines(package))
    broken = [
        f"{module.__name__}.{line['name']} {problem}"
        for module, line in lines
        for problem in broken_promises(module, line)
    ]
    assert lines
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("current", "binds"),
    [
        (lambda track, laps=3, *, seed=0: None, True),
        (lambda track=None, laps=3, seed=0, grid=0, **more: None, True),
        (lambda circuit, laps=3, *, seed=0: None, False),
        (lambda track, grid=0, laps=3, *, seed=0: None, False),
        (lambda track, laps, *, seed=0: None, False),
        (lambda track, *, laps=3, seed=0: None, False),
        (lambda track, laps=3: None, False),
        (lambda track, laps=3, *, seed=0, grid: None, False),
    ],
)
def test_only_changes_that_break_no_call_pass(current, binds):
    assert still_binds(["track", "laps=", "*", "seed="], parameters(current)) == binds
