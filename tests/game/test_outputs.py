"""What `--out` and `--telemetry` may replace."""

import re
import shutil
from pathlib import Path

import pytest

from assets.folders import DRIVERS, RACECRAFT
from game.cli import main
from game.cli.report import Report

QUICK = "--generations 1 --population 4 --workers 1"
WRITERS = {
    "train": "train --out mine.json",
    "queue": "queue --out .",
    "drivers": "drivers export baseline --out mine.json",
    "ghost": "ghost export --out mine.json",
    "today": "today --out mine.json",
    "history": "history run-1 --out mine.csv",
    "evaluate": "evaluate --telemetry mine.csv",
    "race": "race --headless --telemetry mine.csv",
    "telemetry": "telemetry record --out mine.csv",
    "plot": "plot --out mine.png",
    "film": "film run-1 --out mine.gif",
    "arena": "arena --headless --out mine.json",
    "school": "school --out mine.json",
    "pit-school": "pit-school --out mine.json",
    "breed": "breed --out .",
    "article": "article --out .",
    "experiment": "experiment --vary mutation=0,1 --out mine.csv",
    "tournament": "tournament --drivers baseline --out mine.csv",
}


@pytest.fixture
def refusal(evolap, on_oval, tmp_path, monkeypatch):
    """Runs a command that must be refused before any work, and returns its one line."""

    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(line):
        before = files()
        with monkeypatch.context() as patch:
            patch.setattr("game.cli.parser.tidy_data_folder", lambda: pytest.fail("the command began"))
            (message,) = evolap(line, 2).splitlines()
        assert files() == before
        return message

    return run


def link(name, target):
    try:
        Path(name).symlink_to(target, Path(target).is_dir())
    except OSError:
        pytest.skip("this account may not make links")
    if not Path(name).is_symlink():
        pytest.skip("Wine says that it has made a link, and makes none")


def test_every_command_with_an_output_is_tested_here(capsys):
    def help_of(*words):
        with pytest.raises(SystemExit):
            main([*words, "--help"])
        return capsys.readouterr().out

    commands = re.search(r"\{(.+?)\}", help_of())[1].split(",")
    assert {name for name in commands if re.search("--out|--telemetry", help_of(name))} | {"drivers", "ghost"} == set(
        WRITERS
    )


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("content", [b'{"name": "notes"}', b"\xff\x00\r\x01"], ids=["json", "binary"])
def test_a_file_of_another_kind_is_kept(refusal, command, content):
    for name in ["mine.json", "mine.csv", "mine.png", "mine.gif", "foothills-road-balanced.json", "dirt-road.json"]:
        Path(name).write_bytes(content)
    assert re.search("it exists and is not a|that is a file", refusal(WRITERS[command]))


@pytest.mark.parametrize(
    "line",
    [
        "evaluate --driver mybot.py --telemetry mybot.py",
        "race --headless --drivers baseline,mybot.py --telemetry ./mybot.py",
        "train --track oval.json --out oval.json",
        "train --from mine.json --out missing/../mine.json",
        "train --shared . --out mine.json",
        "drivers export mine.json --out mine.json",
        "telemetry a.replay --out a.replay",
    ],
)
def test_an_input_is_kept(evolap, refusal, line):
    evolap("drivers export baseline --track oval.json --out mine.json")
    Path("mybot.py").write_text("def drive(senses): ...")
    Path("a.replay").write_text("a race")
    assert "this command reads that file" in refusal(line)


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize(
    "save", ["evolap.sqlite", "evolap.sqlite-journal", "settings.json", "arena/hunters.json", "exports/../bots/a.py"]
)
def test_nothing_is_written_among_the_saves(refusal, command, save):
    line, _ = WRITERS[command].rsplit(" ", 1)
    assert "keeps its saves there" in refusal(f"{line} home/{save}")


@pytest.mark.parametrize("save", ["pace.json", "rivalries.json", "hosted-laps.json", "display.log"])
def test_an_output_cannot_take_the_name_of_a_file_that_the_game_will_write(refusal, save):
    assert "keeps its saves there" in refusal(f"train --out home/{save}")


@pytest.mark.parametrize("out", ["data/arena/hunters.json", "shortcut.json", "disk/hunters.json", "moved.json"])
def test_a_save_is_known_through_links_in_either_direction(evolap, refusal, home, tmp_path, out):
    home.mkdir()
    Path("disk").mkdir()
    link(home / "arena", tmp_path / "disk")
    evolap("arena --reset --game hunters")
    evolap("arena --game scavengers --out moved.json")
    link(home / "arena" / "scavengers.json", tmp_path / "moved.json")
    link("data", home)
    link("shortcut.json", home / "arena" / "hunters.json")
    assert "keeps its saves there" in refusal(f"arena --game hunters --out {out}")


@pytest.mark.parametrize(
    "line",
    [
        f"train --track oval.json {QUICK} --out home/exports/mine.json",
        f"queue --tracks oval.json {QUICK} --out bred",
        "evaluate --track oval.json --driver baseline --laps 1 --telemetry mine.csv",
        "history run-1 --out mine.csv",
        "arena --game hunters --out mine.json",
    ],
)
def test_replacing_an_earlier_output_says_so(evolap, on_oval, capsys, line):
    evolap(f"train {on_oval} {QUICK}")
    for times_said in (0, 1):
        assert main(line.split()) == 0
        assert capsys.readouterr().err.count("replaced the earlier") == times_said


def test_an_empty_file_may_be_written(evolap, on_oval):
    Path("made-by-mktemp").touch()
    evolap("drivers export balanced --out made-by-mktemp")
    assert "waypoints" in Path("made-by-mktemp").read_text()


def test_the_shipped_files_may_be_rebuilt_and_one_that_is_kept_is_not_called_replaced(on_oval, monkeypatch, capsys):
    monkeypatch.setattr("game.cli.breed.breed", lambda options: Report(None, ""))
    monkeypatch.setattr("game.cli.breed.breed_racecraft", lambda options: Report(None, ""))
    shutil.copytree(DRIVERS, "drivers")
    shutil.copy(RACECRAFT, "racecraft.json")
    assert main(["breed", "--out", "drivers"]) == main(["school", "--out", "racecraft.json"]) == 0
    assert not capsys.readouterr().err
