"""The parts of building the download. `benchmarks.download` tries a whole one, which takes minutes to build."""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.bundle import building, libraries
from game.bundle.licences import write_licences
from physics.compiling import ready_made
from physics.compiling.ready_made import X86_LEVELS, x86_levels_within

ALL_FEATURES = X86_LEVELS[0].features


@given(st.sets(st.sampled_from(ALL_FEATURES), max_size=3))
def test_a_level_never_uses_an_instruction_that_the_processor_lacks(lacking):
    levels = x86_levels_within(set(ALL_FEATURES) - lacking)
    assert all(lacking.isdisjoint(level.features) for level in levels)
    assert tuple(levels) == X86_LEVELS[len(X86_LEVELS) - len(levels) :]
    assert lacking or len(levels) == len(X86_LEVELS)


@pytest.mark.parametrize(
    ("carried", "lacking", "chosen"),
    [("432", "", "4"), ("432", "avx512vl", "3"), ("432", "avx2", "2"), ("32", "", "3"), ("", "", None)],
)
def test_the_highest_level_that_the_download_and_the_processor_share_is_used(
    tmp_path, monkeypatch, carried, lacking, chosen
):
    monkeypatch.setattr(os, "environ", {})
    levels = x86_levels_within(set(ALL_FEATURES) - {lacking})
    monkeypatch.setattr(ready_made, "levels_of_this_processor", lambda: levels)
    for number in carried:
        (tmp_path / "kernels" / f"x86-64-v{number}").mkdir(parents=True)
    ready_made.choose_level(tmp_path)
    assert ready_made.ready_made_folder(tmp_path) == (chosen and tmp_path / "kernels" / f"x86-64-v{chosen}")


def test_llvm_knows_this_processor_by_the_names_that_the_levels_use():
    assert ready_made.levels_of_this_processor()


def test_it_carries_what_the_commands_need_and_no_tool_of_development():
    assert {"numba", "llvmlite", "matplotlib", "cmaes", "distributed", "tornado"} <= libraries.carried().keys()
    left_out = set(libraries.modules_left_out())
    assert {"pytest", "mypy", "gymnasium", "readline"} <= left_out
    assert left_out.isdisjoint({"PIL", "pygame", "font_roboto", *libraries.standard_modules()})


def test_python_and_every_library_has_its_licence(tmp_path):
    write_licences(tmp_path, [])
    listing = (tmp_path / "README.txt").read_text("utf-8")
    for name in ["Python", *(library.name for library in libraries.carried().values())]:
        assert any(file.stat().st_size for file in (tmp_path / name).iterdir()), name
        assert f"\n{name} " in listing


def test_the_copied_game_keeps_its_bytecode_when_unpacking_changes_the_dates(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "PACKAGES", ["assets"])
    monkeypatch.setattr(shutil, "ignore_patterns", lambda *names: lambda *_: {*names, "drivers"})
    building.copy_packages(tmp_path)
    os.utime(tmp_path / "assets" / "wording.py", (0, 0))
    command = [sys.executable, "-B", "-v", "-c", "import assets.wording"]
    told = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert any(line.startswith("# code object from") and "wording.cpython" in line for line in told.splitlines())


@pytest.mark.parametrize("system", building.SYSTEMS.values(), ids=building.SYSTEMS)
def test_an_archive_unpacks_to_one_folder_whose_launcher_can_run(tmp_path, system):
    launcher = Path("Evolap", system.launcher)
    (tmp_path / launcher).parent.mkdir(parents=True)
    (tmp_path / launcher).write_text("program")
    (tmp_path / launcher).chmod(0o755)
    archive = system.pack(tmp_path / "Evolap", tmp_path / "Evolap-0.2.0")
    assert archive.name.startswith("Evolap-0.2.0.")
    shutil.unpack_archive(archive, tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["Evolap"]
    assert (tmp_path / "out" / launcher).read_text() == "program"
    if tarfile.is_tarfile(archive):
        assert os.access(tmp_path / "out" / launcher, os.X_OK)


def test_a_folder_that_cannot_be_made_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(building.InputError, match="cannot build"):
        building.build(tmp_path / "file" / "out")
