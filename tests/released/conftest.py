"""What the first release promised: its data, commands, examples and names.

These tests are not brought up to date. When one fails, the game has broken a promise; only `player.py` and
`setting.py` follow the game's insides. They ask for no exact lap time, and allow more tracks, cars, options and keys.
"""

import json

import pytest

from game.cli import main
from tests.released.setting import keep_work_in_this_process, ship_ovals, train_briefly


@pytest.fixture
def evolap(capsys, monkeypatch, tmp_path):
    """Runs a command with `--json` in an empty folder. Returns its JSON, or its errors if it printed none."""
    keep_work_in_this_process(monkeypatch)
    train_briefly(monkeypatch)
    monkeypatch.chdir(tmp_path)

    def run(line, *more, status=0):
        capsys.readouterr()
        ended = main([*line.split(), *map(str, more), "--json"])
        out, err = capsys.readouterr()
        assert ended == status, err
        return json.loads(out) if out else err

    return run


@pytest.fixture
def one_oval(monkeypatch, tmp_path):
    """A small oval under the default track's id, in place of all the shipped tracks."""
    ship_ovals(monkeypatch, tmp_path / "circuits", ["foothills"])
