"""One policy for every kind of file: damaged, newer, unwritable, shared, and cut off in the middle."""

import errno
import json
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec import Struct
from msgspec.structs import replace

from assets.files import InputError, WriteError, remove_file, write_file
from assets.folders import ROOT
from benchmarks.save_kinds import mark_newer, save_kinds
from game.editor.document import Document
from game.race.laps.champion import champion_lap
from game.race.laps.lap import Lap
from game.race.laps.records import lap_folder, load_best, save_lap
from game.race.modes.championship import CHAMPIONSHIPS, Championship
from game.race.points import Placing
from game.storage.database import database
from game.storage.open_save import OpenSave
from game.storage.preferences import load_preferences
from game.storage.store import json_kind, store
from physics.course import Course
from tests.game.window import press, run, settle
from tracks.library import own_files, save_track
from tracks.track import load_track

CUP = Championship(name="Cup", tracks=("a", "b"), car="road", laps=1, difficulty="easy", damage=True, seed=1)
ROUND = (Placing("Finch", 1), Placing("You", 0, True))


def change_settings(settings=None, **changes):
    settings = settings or load_preferences()
    for name, value in changes.items():
        setattr(settings.values, name, value)
    settings.changes()()


@pytest.fixture(scope="module")
def kinds(small, road):
    return save_kinds(Course(small, road))


JSON_KINDS = ["settings", "lap", "championship", "draft", "waypoints", "rivals", "lessons", "ledger", "population"]
FILE_KINDS = [*JSON_KINDS, "replay"]


def only_file(home):
    (path,) = (path for path in home.rglob("*") if path.is_file())
    return path


@contextmanager
def full_disk():
    def refuse(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("os.fsync", refuse)
        yield


@pytest.mark.parametrize("share", [0, 0.02, 0.5])
@pytest.mark.parametrize("kind", FILE_KINDS)
def test_a_damaged_file_is_set_aside_and_told_once_and_saving_goes_on(kinds, kind, share, home):
    save, load = kinds[kind]
    save(5)
    path = only_file(home)
    remains = path.read_bytes()[: round(share * path.stat().st_size)]
    path.write_bytes(remains)
    assert load() is load() is None
    (message,) = store().take_messages()
    kept = path.with_stem(f"{path.stem}.damaged-1")
    assert kept.name in message and kept.read_bytes() == remains
    save(6)
    assert load() == 6


@pytest.mark.parametrize("kind", [*FILE_KINDS, "database"])
def test_a_newer_file_is_left_untouched_and_saving_goes_on_beside_it(kinds, kind, home):
    save, load = kinds[kind]
    save(5)
    path = only_file(home)
    mark_newer(path)
    newer = path.read_bytes()
    assert load() is None
    save(6)
    assert load() == 6
    (message,) = store().take_messages()
    assert "needs a newer Evolap" in message and path.read_bytes() == newer


@pytest.mark.parametrize("kind", FILE_KINDS)
def test_a_save_that_fails_keeps_the_old_file_and_is_tried_again(kinds, kind, home):
    save, load = kinds[kind]
    save(4)
    old = only_file(home).read_bytes()
    with full_disk():
        for number in (5, 6):
            with pytest.raises(WriteError, match="No space left"):
                save(number)
        assert len(store().retry()) == 1
    assert only_file(home).read_bytes() == old
    assert store().retry() == [] and not store().has_unsaved
    assert load() == 6


def test_a_locked_database_is_not_damaged_and_its_save_is_tried_again(kinds, monkeypatch):
    save, load = kinds["database"]
    save(5)
    monkeypatch.setattr("game.storage.sqlite_file.BUSY_WAIT_S", 0.01)
    with closing(sqlite3.connect(database().path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(WriteError, match="locked"):
            save(6)
    assert store().retry() == [] and load() == 6


def test_an_emptied_database_is_told(kinds):
    save, load = kinds["database"]
    save(5)
    assert store().take_messages() == []
    database().path.write_bytes(b"")
    assert load() is None
    assert "was empty" in store().take_messages()[0]


def test_a_database_that_was_cut_short_keeps_what_can_be_read(evolap, on_oval, capsys):
    evolap(f"train {on_oval} --generations 2 --population 8")
    driver = database().driver("run-1")
    with closing(sqlite3.connect(database().path)) as db, db:
        db.execute("UPDATE runs SET checkpoint = checkpoint || ?", (" " * 100_000,))
    remains = database().path.read_bytes()[:-50_000]
    database().path.write_bytes(remains)
    assert database().drivers("oval", "road") == [driver]
    assert "evolap.damaged-1.sqlite" in store().take_messages()[0]
    assert database().path.with_name("evolap.damaged-1.sqlite").read_bytes() == remains
    assert evolap(f"train {on_oval} --generations 1 --population 8")["driver"] == "run-2"


def test_two_copies_of_the_game_keep_each_others_settings_laps_and_rounds(small, road):
    first, second = load_preferences(), load_preferences()
    change_settings(first, laps=5)
    change_settings(second, units="km/h")
    assert (load_preferences().values.laps, load_preferences().values.units) == (5, "km/h")

    points = champion_lap(Course(small, road)).points
    for time_s in (21.0, 19.5, 20.0, 120.0, 22.0):
        save_lap(Course(small, road), Lap(time_s, points))
    assert load_best(Course(small, road)).points["x"] == pytest.approx(points["x"], abs=1e-3)
    (lap_folder(Course(small, road)) / "00019500.json").write_text("{")
    assert load_best(Course(small, road)).time_s == 20, "the next best lap stands in"


def test_two_copies_of_the_game_that_finish_the_same_round_each_keep_their_championship():
    here = OpenSave(CHAMPIONSHIPS, CUP)
    here.step_to(CUP)()
    there = OpenSave(CHAMPIONSHIPS, CUP, here.path)
    won, lost = (replace(CUP, results=(order,)) for order in (ROUND, (Placing("Finch", 1), *ROUND)))
    here.step_to(won)()
    there.step_to(lost)()
    assert CHAMPIONSHIPS.read_all() == {here.path: won, there.path: lost}
    assert "played this championship" in store().take_messages()[0] and not store().has_unsaved


def test_a_newer_track_is_never_replaced(small):
    path = save_track("mine", small.layout)
    mark_newer(path)
    newer = path.read_bytes()
    with pytest.raises(InputError, match="needs a newer Evolap"):
        save_track("mine", small.layout)
    assert path.read_bytes() == newer


def test_settings_of_format_1_keep_the_keys_that_the_player_chose(home):
    home.mkdir()
    bindings = {"throttle": ["z", "up", "right trigger"], "handbrake": ["space", "right shift", "a"]}
    (home / "settings.json").write_text(json.dumps({"format": 1, "laps": 7, "bindings": bindings}))
    for _ in range(2):
        found = load_preferences().values
        assert found.bindings["throttle"] == ("label:z", "up", "right trigger")
        assert (found.laps, found.bindings["handbrake"]) == (7, ("space", "right shift", "a"))
        change_settings(coach=not found.coach)
    assert json.loads((home / "settings.json").read_text())["format"] == 3


def test_a_full_disk_holds_up_no_frame_and_closing_saves_what_it_refused(game, small, road, monkeypatch):
    press(game, "return")
    settle(game)
    released, threads = threading.Event(), []

    def fill_up(_descriptor):
        threads.append(threading.current_thread())
        released.wait(20)
        raise OSError(errno.ENOSPC, "No space left on device")

    document, lap = Document(small.layout), Lap(30.0, champion_lap(Course(small, road)).points)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fill_up)
        game.preferences.laps = 5
        game.save(lambda: save_lap(Course(small, road), lap))
        game.save(document.save_job())
        press(game, "escape down")
        assert (game.screen.menu.focus, game.notice) == (1, "")
        released.set()
        settle(game)
    assert "No space left" in game.notice
    assert threading.main_thread() not in threads
    assert (load_preferences().values.laps, own_files()) == (1, {})
    game.close()
    assert (load_preferences().values.laps, load_best(Course(small, road)).time_s) == (5, 30)
    assert load_track(document.track_id).layout == small.layout


def test_a_save_that_failed_is_tried_again_while_the_game_runs(game, monkeypatch):
    def wait_a_while():
        for _ in range(3):
            run(game, 2.1)
            settle(game)

    told = []
    monkeypatch.setattr(game, "notify", lambda text, warning=True: told.append(text))
    game.preferences.laps = 4
    wait_a_while()
    with full_disk():
        game.preferences.laps = 5
        wait_a_while()
    assert told == ["Not everything is saved yet. The game keeps trying until it is closed."]
    wait_a_while()
    assert (load_preferences().values.laps, told[1:]) == (5, ["Everything is saved now."])


KILLED = """
import os, time
from game.storage.preferences import load_preferences
def hang(descriptor):
    os.ftruncate(descriptor, 40)
    print("writing", flush=True)
    time.sleep(60)
os.fsync = hang
settings = load_preferences()
settings.values.laps = 20
settings.changes()()
"""


def test_a_kill_in_the_middle_of_a_write_leaves_the_old_file_and_its_litter_is_cleared_later(home, evolap):
    change_settings(laps=5)
    with subprocess.Popen([sys.executable, "-c", KILLED], cwd=ROOT, stdout=subprocess.PIPE, text=True) as writer:
        assert writer.stdout.readline() == "writing\n"
        writer.kill()
    assert (load_preferences().values.laps, store().take_messages()) == (5, [])
    (litter,) = home.glob(".*.tmp")
    evolap("tracks")
    assert litter.exists(), "its writer may be alive"
    os.utime(litter, (1e9, 1e9))
    evolap("tracks")
    assert not litter.exists()


@contextmanager
def open_elsewhere(path):
    """Until the first pause between tries. Only Windows minds, so other systems are made to refuse as it does."""

    def refusing(change):
        def change_unless_open(*arguments, **options):
            if not file.closed and path in arguments:
                raise PermissionError(errno.EACCES, "Access is denied")
            return change(*arguments, **options)

        return change_unless_open

    with path.open("rb") as file, pytest.MonkeyPatch.context() as patch:
        patch.setattr("assets.files.time", SimpleNamespace(sleep=lambda _: file.close()))
        if os.name != "nt":
            for name in ("replace", "rename", "unlink"):
                patch.setattr(Path, name, refusing(getattr(Path, name)))
        yield
        assert file.closed


def test_a_file_that_is_open_for_a_moment_is_still_replaced_and_removed(tmp_path):
    path = tmp_path / "held.json"
    path.write_bytes(b"old")
    with open_elsewhere(path):
        write_file(path, b"new")
    assert path.read_bytes() == b"new"
    with open_elsewhere(path):
        remove_file(path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["settings", "database"])
def test_a_damaged_file_that_is_open_for_a_moment_is_still_set_aside(kinds, kind, home):
    save, load = kinds[kind]
    save(5)
    path = only_file(home)
    path.write_bytes(b"damaged" * 30)
    with open_elsewhere(path):
        assert load() is None
    assert path.with_stem(f"{path.stem}.damaged-1").read_bytes() == b"damaged" * 30


@pytest.mark.parametrize("command", ["drivers export balanced", "history run-1", "arena --game hunters", "train"])
def test_a_folder_is_refused_where_a_file_is_to_be_written(evolap, command):
    assert "that is a folder" in evolap(f"{command} --out .", 2)


def test_a_kind_of_save_that_would_not_record_its_format_is_refused():
    class Note(Struct):
        text: str

    with pytest.raises(TypeError, match="needs a field `format`"):
        json_kind(Note, 2)
