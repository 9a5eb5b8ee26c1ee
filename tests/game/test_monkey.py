"""Seeded random keys, clicks and gamepad buttons on every screen. `benchmarks.monkey` runs the same for longer."""

import importlib
import inspect
import pkgutil
import re

import pytest

import game.screens
from benchmarks.monkey import KINDS_OF_PRESS, ROUTES, new_monkey
from game.screens.kit.screen import Screen
from game.screens.options.general import OptionsScreen
from tests import reuse
from tests.wine import needs_encryption

pytestmark = [
    needs_encryption,
    pytest.mark.usefixtures("small_cups", "small_days", "no_processes", "brief_breeding", "brief_growing"),
]


@pytest.fixture(autouse=True)
def brief_fast_forward(monkeypatch):
    monkeypatch.setattr("game.screens.arena.fast_forward.FAST_FORWARD_S", 10)


@pytest.fixture(scope="module", autouse=True)
def reused_fields():
    """Every route that starts a race on an oval breeds a field for it."""
    with pytest.MonkeyPatch.context() as patch:
        reuse.reuse_fields(patch)
        yield


def subclasses(kind):
    return {each for child in kind.__subclasses__() for each in (child, *subclasses(child))}


def every_screen():
    """All but the classes that are only built upon."""
    found = pkgutil.walk_packages(game.screens.__path__, "game.screens.")
    source = "".join(inspect.getsource(importlib.import_module(module.name)) for module in found)
    own = {kind for kind in subclasses(Screen) if kind.__module__.startswith("game.")}
    return {kind for kind in own if not own & subclasses(kind) or re.search(rf"(?<!class )\b{kind.__name__}\(", source)}


def test_every_screen_takes_every_kind_of_press_and_leads_back_to_the_title(window):
    pressed = set()
    for number, route in enumerate(ROUTES):
        with new_monkey(window, route, seed=0) as monkey:
            monkey.meddle(12, stay=True)
            monkey.go_to_title(KINDS_OF_PRESS[number % 3])
        pressed |= monkey.pressed
    missed = {screen.__name__ for screen in every_screen() for kind in KINDS_OF_PRESS if (screen, kind) not in pressed}
    assert not missed, "a new screen needs a route in benchmarks/monkey.py"


@pytest.mark.parametrize("device", KINDS_OF_PRESS)
@pytest.mark.parametrize("route", ["Options > Controls", "Race > Start"])
def test_a_long_wander_ends_at_the_title_without_a_warning(window, route, device):
    warnings = []
    with new_monkey(window, route, seed=KINDS_OF_PRESS.index(device)) as monkey:
        monkey.app.notify = lambda text, warning=True: text and warning and warnings.append(text)
        monkey.meddle(60, stay=False)
        monkey.go_to_title(device)
    assert warnings == []


@pytest.mark.parametrize("device", KINDS_OF_PRESS)
def test_a_screen_with_no_way_out_is_found_and_the_steps_are_told(window, monkeypatch, device):
    monkeypatch.setattr("benchmarks.monkey._MOST_TRIES", 5)
    monkeypatch.setattr(OptionsScreen, "back", lambda _: None)
    with pytest.raises(AssertionError, match="no way back") as failure, new_monkey(window, "Options", seed=7) as monkey:
        monkey.go_to_title(device)
    assert "“Options” with seed 7" in failure.value.__notes__[0]
