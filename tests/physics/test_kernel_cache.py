"""Compiled kernels never go stale, and a damaged or unwritable cache only costs time."""

import ast
import errno
import importlib.util
import shutil
from pathlib import Path

import numba
import pytest

from assets.folders import ROOT
from physics.compiling.cache_folder import cache_key, cached_sources

SOURCE = """
import numba
from physics.compiling.jit import inline, kernel

@inline
def twice(x):
    return 2 * x

@kernel
def double(x):
    return twice(x)

def negate(x):
    return -x

def callback():
    return numba.cfunc("int64(int64)", cache=True)(negate)
"""

DAMAGES = {
    "emptied": lambda good: b"",
    "truncated": lambda good: good[: len(good) // 2],
    "garbage": lambda good: good[::-1],
    "a hole": lambda good: good[:300] + bytes(200) + good[500:],
}


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Imports `SOURCE` afresh at each call, as a new process would. Its cache is in `tmp_path / "cache"`."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "sample.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)

    def import_afresh():
        spec = importlib.util.find_spec("sample")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return import_afresh


def test_a_ready_made_kernel_is_not_compiled_and_a_damaged_one_goes_to_the_players_cache(launch, tmp_path, monkeypatch):
    def cache_hits():
        sample = launch()
        assert sample.double(4) == 8
        return sample.double.stats.cache_hits.total()

    assert cache_hits() == 0
    ready_made = Path(shutil.move(tmp_path / "cache", tmp_path / "ready"))
    monkeypatch.setattr("physics.compiling.kernel_files.ready_made_folder", lambda: ready_made)
    assert cache_hits() == 1 and not (tmp_path / "cache").exists()
    (code,) = ready_made.rglob("*.nbc")
    code.write_bytes(b"damaged")
    assert (cache_hits(), cache_hits()) == (0, 1)
    assert code.read_bytes() == b"damaged"


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_file_is_compiled_again_and_mended(launch, tmp_path, suffix):
    def cache_hits():
        sample = launch()
        callback = sample.callback()
        assert (sample.double(4), callback.ctypes(4)) == (8, -4)
        return sample.double.stats.cache_hits.total(), callback.cache_hits

    assert cache_hits() == (0, 0)
    for name, damage in DAMAGES.items():
        for path in tmp_path.rglob(f"*.{suffix}"):
            path.write_bytes(damage(path.read_bytes()))
        assert cache_hits() == (0, 0), name
        assert cache_hits() == (1, 1), name


@pytest.mark.parametrize("failing", ["os.mkdir", "os.replace"])
def test_a_full_disk_is_no_error_and_sends_no_kernel_elsewhere(launch, tmp_path, monkeypatch, failing):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("sys.dont_write_bytecode", True)
    monkeypatch.setattr(failing, refuse)
    sample = launch()
    assert (sample.double(4), sample.callback().ctypes(4)) == (8, -4)
    assert list(tmp_path.rglob("*.nb*")) == []


def test_an_index_that_points_at_code_for_other_types_is_not_believed(launch, tmp_path):
    sample = launch()
    assert (sample.double(4), sample.double(0.25)) == (8, 0.5)
    first, second = tmp_path.rglob("*.nbc")
    first.write_bytes(second.read_bytes())
    sample = launch()
    assert (sample.double(4), sample.double(0.25)) == (8, 0.5)
    assert sample.double.stats.cache_hits.total() == 1


PROJECT = {
    "ai/steering.py": "from jit import kernel\nfrom ai import (\n    gains,\n)\n@kernel\ndef steer(): ...",
    "ai/gains.py": "import game.art.light as light",
    "game/art/light.py": "SUN = 1",
    "ai/kept.py": "from physics.compiling import cache\ndef find():\n    from tracks.ground import CELL",
    "tracks/ground.py": "CELL = 1",
    "game/screens/title.py": "from physics.compiling.jit import Record\nfrom ai.steering import steer",
}


@pytest.mark.parametrize("edited", PROJECT)
def test_the_key_follows_imports_from_kernels_and_kept_results_but_not_to_them(tmp_path, edited):
    for name, source in PROJECT.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    before = cache_key(tmp_path)
    (tmp_path / edited).write_text(PROJECT[edited] + "\nLIMIT = 2")
    assert (cache_key(tmp_path) == before) == (edited == "game/screens/title.py")


def test_the_key_covers_all_that_the_games_kernels_import_and_no_screen():
    covered = cached_sources()
    assert {
        "ai.racecraft.state",
        "ai.arena.state",
        "game.art.light",
        "game.audio.desk",
        "ai.trials.line",
    } <= covered.keys()
    assert [module for module in covered if module.startswith(("game.screens", "game.widgets"))] == []
    for source in covered.values():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, "the key does not follow relative imports"
                for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names)):
                    assert name in covered or not (ROOT / Path(*name.split("."))).with_suffix(".py").exists()
