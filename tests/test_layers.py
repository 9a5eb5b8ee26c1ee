import ast
import subprocess
import sys

import pytest

from assets.folders import ROOT

LAYERS = ["assets", "tracks", "physics", "ai", "game"]


def imports(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                yield from ((path.name, name) for name in names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way_and_only_the_game_draws(layer):
    banned = {*LAYERS[LAYERS.index(layer) + 1 :], "benchmarks", "tests", "pickle"}
    banned |= {"pygame"} if layer != "game" else set()
    assert [found for found in imports(layer) if found[1].split(".")[0] in banned] == []


def test_only_one_module_uses_the_experimental_batch_interface():
    assert {file for layer in LAYERS for file, name in imports(layer) if name == "pymunk.batch"} == {"batch.py"}


def test_workers_and_headless_commands_never_load_pygame():
    code = "import sys, main, game.cli.parser, game.training.session; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
