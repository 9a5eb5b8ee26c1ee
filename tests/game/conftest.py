import json
from datetime import date

import pygame
import pytest

import ai.parallel.threads  # noqa: F401 (it extends `Workers`, which `no_processes` replaces)
from ai.parallel import cluster
from ai.parallel.workers import Workers
from assets.files import to_json
from game.career.cups import CUPS
from game.career.seasons import new_career, new_season
from game.cli import main
from game.screens.loading import load_game
from game.screens.race import RaceScreen
from tests.game.careers import ROBIN
from tests.scenes import oval


@pytest.fixture
def window(forked_workers, monkeypatch, request):
    monkeypatch.setattr("game.audio.audio.CLOSING_S", 0)  # nobody hears the last fade
    if not request.node.get_closest_marker("intro"):  # other tests' races begin at the lights
        monkeypatch.setattr(RaceScreen, "_begin_intro", lambda _: None)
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
def no_processes(monkeypatch):
    """Jobs drive their cars in this process."""
    monkeypatch.setattr("ai.parallel.workers.Workers", lambda *_, **_options: Workers(0))


@pytest.fixture
def evolap(capsys, monkeypatch, short_trials):
    """Runs a command here. Its trials stay here too: starting workers is slow, and other tests use real ones."""
    monkeypatch.setattr(cluster, "Workers", lambda *_: Workers(0))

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


@pytest.fixture
def circuits(tmp_path, monkeypatch):
    """Two small ovals in place of the shipped tracks, one of them under the default's id."""
    folder = tmp_path / "circuits"
    folder.mkdir()
    for name, margin_m in (("foothills", 6.0), ("wide", 7.0)):
        (folder / f"{name}.json").write_bytes(to_json(oval(margin_m).layout))
    monkeypatch.setattr("tracks.library.CIRCUITS", folder)
    return folder


@pytest.fixture
def small_days(monkeypatch):
    """Each day's track is a small oval of its own, and today is always the same day."""
    monkeypatch.setattr("tracks.track.daily_layout", lambda day: oval(4.0 + day.day % 8).layout)
    monkeypatch.setattr("game.screens.modes.daily.today", lambda: date(2027, 1, 2))
    monkeypatch.setattr("game.race.daily.day.CARS", {"tarmac": ("road",)})


@pytest.fixture
def small_cups(circuits):
    """A career of two cups, each of one oval raced twice for one lap."""
    shipped = list(CUPS)
    CUPS[:] = [
        cup._replace(car="road", rounds=(track, track), race_m=1)
        for cup, track in zip(CUPS, ("foothills", "wide"), strict=False)
    ]
    yield
    CUPS[:] = shipped


@pytest.fixture
def career(small_cups):
    """At the start of a season of four rounds, on two ovals."""
    CUPS[0] = CUPS[0]._replace(rounds=("foothills", "wide") * 2)
    return new_season(new_career(ROBIN, "Darwin", seed=3), CUPS[0])


@pytest.fixture
def game(window, circuits):
    """The game in its smallest window, set for one lap of an oval in the road car, from behind two rivals."""
    window.size = (640, 360)
    app = load_game(window)
    app.preferences.car, app.preferences.grid = "road", 0
    app.preferences.laps, app.preferences.rivals, app.preferences.split_rivals = 1, 2, 1
    yield app
    app.close()
