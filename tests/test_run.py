"""The launcher installs when it has to, and only then. pip is never really run."""

import os
import subprocess
import sys
import venv
from types import SimpleNamespace

import pytest

import run

PIP_OUTPUT = "Collecting numba\n" + "  Downloading\n" * 50 + "Collecting scipy\nInstalling collected packages\nlast"


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """Gives `run` an environment of its own, and notes the commands that it runs and the environments that it makes."""
    seen = SimpleNamespace(commands=[], made=0, pip_status=0)
    environment = tmp_path / ".venv"
    monkeypatch.setattr(run, "PYTHON", environment / run.PYTHON.relative_to(run.ENVIRONMENT))
    monkeypatch.setattr(run, "ENVIRONMENT", environment)
    really_create = venv.create
    really_run, really_start = subprocess.run, subprocess.Popen

    def create(folder, **options):
        seen.made += 1
        really_create(folder, **options | {"with_pip": False})
        (next(folder.glob("**/site-packages")) / "pip.py").touch()

    def run_command(command, **options):
        seen.commands.append(command)
        if command[1] == "-c":
            return really_run(command, **options)
        return SimpleNamespace(returncode=0)

    def start(command, **options):
        if "pip" in command:
            seen.commands.append(command)
            command = [sys.executable, "-c", f"print({PIP_OUTPUT!r}); raise SystemExit({seen.pip_status})"]
        return really_start(command, **options)

    monkeypatch.setattr(run, "venv", SimpleNamespace(create=create))
    monkeypatch.setattr(subprocess, "run", run_command)
    monkeypatch.setattr(subprocess, "Popen", start)
    return seen


def move_base_python(to):
    if os.name == "nt":
        change_setting("home", to.parent)
    else:
        run.PYTHON.unlink()
        run.PYTHON.symlink_to(to)


def change_setting(name, value):
    path = run.ENVIRONMENT / "pyvenv.cfg"
    path.write_text(path.read_text().replace(f"{name} = {run.environment_setting(name)}", f"{name} = {value}"))


def test_a_second_launch_starts_no_process(launcher):
    run.install("game", [])
    launcher.commands.clear()
    run.install("game", [])
    assert (launcher.made, launcher.commands) == (1, [])


def test_an_environment_whose_python_has_gone_is_made_again(launcher, tmp_path):
    run.install("game", [])
    move_base_python(tmp_path / "gone" / "python.exe")
    run.install("game", [])
    assert launcher.made == 2


@pytest.mark.parametrize(("minor_step", "made"), [(0, 1), (1, 2)])
def test_an_updated_python_keeps_its_environment_unless_it_is_another_version(launcher, monkeypatch, minor_step, made):
    run.install("game", [])
    change_setting("version", f"3.{sys.version_info.minor - minor_step}.0")
    monkeypatch.setattr(run, "base_python", lambda: "a file of another size and date")
    run.install("game", [])
    assert launcher.made == made


def test_the_tests_get_mypy_and_pip_prefers_ready_builds(launcher):
    run.main(["test"])
    (pip,) = (command for command in launcher.commands if "install" in command)
    assert "--prefer-binary" in pip
    assert {"pytest", "distributed", "mypy"} <= {argument.partition(">")[0] for argument in pip}


@pytest.mark.parametrize("commands", [["lint"], ["test", "lint"]])
def test_linting_gets_its_tools_from_one_installation(launcher, commands):
    for command in commands:
        run.main([command])
    (pip,) = (command for command in launcher.commands if "install" in command)
    assert {"ruff", "mypy"} <= {argument.partition(">")[0] for argument in pip}


def test_a_failed_installation_names_more_causes_than_the_network_and_is_tried_again(launcher):
    launcher.pip_status = 1
    for _ in range(2):
        with pytest.raises(SystemExit, match=r"(?s)older Python.*network.*disk"):
            run.install("game", [])


def test_pips_output_is_a_few_lines_of_progress(launcher, capsys):
    run.install("game", [])
    out, err = capsys.readouterr()
    assert not out and err.splitlines()[1:] == ["  Fetching..", "  Unpacking...", "  Preparing..."]


def test_a_failure_shows_the_end_of_pips_output_and_keeps_all_of_it(launcher, capsys):
    launcher.pip_status = 1
    with pytest.raises(SystemExit, match=r"pip\.log"):
        run.install("game", [])
    shown = capsys.readouterr().err
    assert "last" in shown and "numba" not in shown
    assert (run.ENVIRONMENT / "pip.log").read_text().strip() == PIP_OUTPUT


def test_windows_on_arm_is_sent_to_the_x64_python_and_not_to_an_older_one(monkeypatch):
    monkeypatch.setattr(run.sysconfig, "get_platform", lambda: "win-arm64")
    assert "x64" in run.pip_advice() and "older" not in run.pip_advice()


def test_the_download_is_built_with_its_tool_and_every_library_that_a_command_can_use(launcher):
    run.main(["bundle", "--out", "here"])
    (pip,) = (command for command in launcher.commands if "install" in command)
    assert {"pyinstaller", "matplotlib", "cmaes", "distributed"} <= {argument.partition(">")[0] for argument in pip}
    assert launcher.commands[-1][-3:] == ["game.bundle", "--out", "here"]
