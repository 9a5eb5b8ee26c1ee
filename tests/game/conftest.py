import json

import pygame
import pytest

from assets.files import to_json
from game.cli import main
from game.screens.loading import load_game


@pytest.fixture
def window():
    pygame.display.init()
    window = pygame.Window("test", (960, 540))
    pygame.event.clear()
    yield window
    window.destroy()


@pytest.fixture
def app(window):
    app = load_game(window)
    yield app
    app.close()


@pytest.fixture
def evolap(capsys):
    def run(line, status=0):
        assert main([*line.split(), "--json"]) == status
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else err

    return run


@pytest.fixture
def on_oval(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "oval.json").write_bytes(to_json(small.layout))
    return "--track oval.json --car road"
