import ast
import subprocess
import sys
from functools import cache
from graphlib import CycleError, TopologicalSorter

import pytest

from assets.folders import ROOT

LAYERS = ["assets", "tracks", "physics", "ai", "game"]
GAME_LAYERS = [
    ["crash", "fonts", "liveries", "pacing", "sdl", "version"],
    ["jobs"],
    ["storage"],
    ["lookup", "input"],
    ["race"],
    ["arena", "art", "audio", "career", "editor", "online", "widgets"],
    ["presenting", "training"],
    ["drawing", "display", "env"],
    ["compiling", "printing"],
    ["screens"],
    ["app"],
    ["screens.loading"],  # it builds the app
    ["launch"],
    ["cli"],
    ["bundle"],
]
"""Each part of `game` may import those of earlier rows, and no other."""
FEATURES = ["game.screens.lab", "game.screens.editor", "game.screens.arena", "game.screens.career"]
THREADS = ("threading.Thread(", "Executor(")


@cache
def modules():
    paths = (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py"))
    return {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path for path in paths}


@cache
def imports(module):
    """Those inside functions and those for type checking count too."""
    found = set()
    for node in ast.walk(ast.parse(modules()[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in modules() else node.module for name in inner}
    return found


def within(module, package):
    return module == package or module.startswith(f"{package}.")


def imports_from(package):
    return [(module, name) for module in modules() if within(module, package) for name in imports(module)]


def place_in_game(module):
    """Its row and its part. A module that is listed itself outranks its package."""
    places = [(row, part) for row, parts in enumerate(GAME_LAYERS) for part in parts if within(module, f"game.{part}")]
    assert places, f"{module} needs a place in GAME_LAYERS"
    return max(places)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way_and_only_the_game_draws(layer):
    banned = {*LAYERS[LAYERS.index(layer) + 1 :], "benchmarks", "tests", "pickle"}
    banned |= {"pygame"} if layer != "game" else set()
    assert [found for found in imports_from(layer) if found[1].split(".")[0] in banned] == []


def test_imports_point_one_way_inside_the_game():
    inner = [(module, name) for module, name in imports_from("game") if within(name, "game")]
    places = {pair: [*map(place_in_game, pair)] for pair in inner}
    assert [pair for pair, (user, used) in places.items() if user != used and user[0] <= used[0]] == []


@pytest.mark.parametrize("feature", FEATURES)
def test_the_lab_the_editor_the_arena_and_the_career_do_not_know_each_other(feature):
    others = [other for other in FEATURES if other != feature]
    assert [found for found in imports_from(feature) if any(within(found[1], other) for other in others)] == []


def test_there_is_no_import_circle():
    try:
        order = list(
            TopologicalSorter({module: imports(module) & modules().keys() for module in modules()}).static_order()
        )
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))
    assert len(order) == len(modules())


def test_only_the_job_runner_starts_threads_in_the_game():
    sources = {module: path.read_text("utf-8") for module, path in modules().items() if within(module, "game")}
    starters = {module for module, source in sources.items() if any(word in source for word in THREADS)}
    assert starters == {"game.jobs", "game.compiling.child"}  # which is a process of its own


def test_only_one_module_knows_the_insides_of_pymunk():
    assert {module for module in modules() if "pymunk._chipmunk_cffi" in imports(module)} == {"physics.chipmunk"}


def test_workers_and_headless_commands_never_load_pygame():
    code = "import sys, main, game.cli.parser, game.training.session; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
