"""One policy for every kind of file: damaged, newer, unwritable, shared, and cut off in the middle."""

import errno
import io
import json
import os
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from msgspec.structs import replace

from ai.library import Driver, Stable, setting_fingerprint
from assets.files import InputError, WriteError, write_file
from assets.folders import ROOT
from game.editor.document import Document
from game.race import saved_replays
from game.race.champion import champion_lap
from game.race.championship import Championship, Finisher
from game.race.lap import Lap
from game.race.race import Race
from game.race.recording import Recorder
from game.race.saved_championships import new_championship_path, save_championship, saved_championships
from game.race.saved_laps import lap_folder, load_best, save_lap
from game.race.saved_lessons import load_profile, remember_habits
from game.race.setup import RaceSetup
from game.storage import populations
from game.storage.database import database
from game.storage.drafts import Draft, load_drafts, load_waypoints, save_draft, save_waypoints
from game.storage.drivers import baseline_driver
from game.storage.ledger import amend_ledger, load_ledger
from game.storage.preferences import load_preferences
from game.storage.stables import save_stable, stable_for
from game.storage.store import store
from tests.game.window import press, run, settle
from tracks.library import own_files, save_track
from tracks.track import load_track

CUP = Championship(name="Cup", tracks=("a", "b"), car="road", laps=1, difficulty="easy", damage=True, seed=1)
ROUND = (Finisher("Finch", 1), Finisher("You", 0, True))
RING = ((0.0, 0.0, 9.0, 9.0, 20.0),)


def change_settings(settings=None, **changes):
    settings = settings or load_preferences()
    for name, value in changes.items():
        setattr(settings.values, name, value)
    settings.changes()()


@pytest.fixture(scope="module")
def kinds(small, road):
    """For each kind of file: how to save a number in it, and how to read that back (None if nothing is stored)."""
    points = champion_lap(small, road).points
    field = RaceSetup(small, road, rivals=2, players=0).entrants()
    rival = replace(baseline_driver(small, road), fingerprint=setting_fingerprint(small, road))
    rival = replace(rival, timed_with=rival.fingerprint)

    def draft(number):
        return Draft(name=str(number), about="", theme="park", points=(), bumps=(), obstacles=(), waypoints={})

    def replay(number):
        return Recorder(Race(small, road, field, number)).replay()

    def save_hunters(number):
        hunters = populations.fresh_population("hunters", 0)
        populations.keep(replace(hunters, history=(number,), lineage="same"))

    def save_lessons(number):
        so_far = sum(habits.lessons for habits in load_profile().rivals.values())
        remember_habits({"Finch": field[0].racer}, ["Finch"] * (number - so_far))

    def one(numbers):
        return next(iter(numbers), None)

    return {
        "settings": (lambda n: change_settings(rivals=n), lambda: one({load_preferences().values.rivals} - {11})),
        "lap": (
            lambda n: save_lap(small, road, Lap(30.0 + n / 10**6, points)),
            lambda: (lap := load_best(small, road)) and round((lap.time_s - 30) * 10**6),
        ),
        "championship": (
            lambda n: save_championship(store().root / "championships" / "cup.json", replace(CUP, laps=n)),
            lambda: one(cup.laps for cup in saved_championships().values()),
        ),
        "replay": (
            lambda n: saved_replays.save_replay(saved_replays.replay_folder() / "race.replay", replay(n)),
            lambda: one(about.laps for _, about in saved_replays.saved_replays()),
        ),
        "draft": (lambda n: save_draft("key", draft(n)), lambda: one(int(d.name) for d in load_drafts().values())),
        "waypoints": (
            lambda n: save_waypoints("mine", "road", RING * n),
            lambda: one(map(len, load_waypoints("mine").values())),
        ),
        "rivals": (
            lambda n: save_stable(small, road, Stable(baseline_s=n, drivers=(rival,))),
            lambda: (stable := stable_for(small, road)) and stable.baseline_s,
        ),
        "lessons": (save_lessons, lambda: one(habits.lessons for habits in load_profile().rivals.values())),
        "ledger": (
            lambda n: amend_ledger(lambda ledger: setattr(ledger, "met", ["someone"] * n)),
            lambda: len(load_ledger().met) or None,
        ),
        "population": (save_hunters, lambda: one(populations.kept_population("hunters", 0).history)),
        "database": (
            lambda n: database().add_driver(Driver(id="imported-1", generation=n, waypoints=RING * 3)),
            lambda: (driver := database().driver("imported-1")) and driver.generation,
        ),
    }


JSON_KINDS = ["settings", "lap", "championship", "draft", "waypoints", "rivals", "lessons", "ledger", "population"]
FILE_KINDS = [*JSON_KINDS, "replay"]


def only_file(home):
    (path,) = (path for path in home.rglob("*") if path.is_file())
    return path


def mark_newer(path):
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 99")
    elif path.suffix == ".replay":
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
            file.writestr("header.json", '{"format": 99}')
        path.write_bytes(archive.getvalue())
    else:
        path.write_text('{"format": 99, "laps": "many"}')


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
    assert load() == (7 if kind == "lessons" else 6)  # lessons add up, and both saves counted from 4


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

    points = champion_lap(small, road).points
    for time_s in (21.0, 19.5, 20.0, 120.0, 22.0):
        save_lap(small, road, Lap(time_s, points))
    assert load_best(small, road).points["x"] == pytest.approx(points["x"], abs=1e-3)
    (lap_folder(small, road) / "00019500.json").write_text("{")
    assert load_best(small, road).time_s == 20, "the next best lap stands in"

    path, further = new_championship_path(), replace(CUP, results=(ROUND, ROUND))
    save_championship(path, further)
    with pytest.raises(InputError, match="another copy"):
        save_championship(path, replace(CUP, results=(ROUND,)))
    assert saved_championships() == {path: further} and not store().has_unsaved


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
    assert json.loads((home / "settings.json").read_text())["format"] == 2


def test_a_full_disk_holds_up_no_frame_and_closing_saves_what_it_refused(game, small, road, monkeypatch):
    press(game, "return")
    settle(game)
    released, threads = threading.Event(), []

    def fill_up(_descriptor):
        threads.append(threading.current_thread())
        released.wait(20)
        raise OSError(errno.ENOSPC, "No space left on device")

    document, lap = Document(small.layout), Lap(30.0, champion_lap(small, road).points)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fill_up)
        game.preferences.laps = 5
        game.save(lambda: save_lap(small, road, lap))
        game.save(document.save_job())
        press(game, "escape down")
        assert (game.screen.menu.focus, game.notice) == (1, "")
        released.set()
        settle(game)
    assert "No space left" in game.notice
    assert threading.main_thread() not in threads
    assert (load_preferences().values.laps, own_files()) == (1, {})
    game.close()
    assert (load_preferences().values.laps, load_best(small, road).time_s) == (5, 30)
    assert load_track(document.track_id).layout == small.layout


def test_a_save_that_failed_is_tried_again_while_the_game_runs(game):
    with full_disk():
        game.preferences.laps = 5
        run(game, 2.5)
        settle(game)
    run(game, 2.5)
    settle(game)
    assert load_preferences().values.laps == 5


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


def test_a_file_that_a_scanner_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, really_replace = [PermissionError(errno.EACCES, "Access is denied")] * 2, Path.replace

    def replace_when_free(draft, target):
        if refusals:
            raise refusals.pop()
        return really_replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_when_free)
    write_file(tmp_path / "held.json", b"new")
    assert (tmp_path / "held.json").read_bytes() == b"new"


@pytest.mark.parametrize("command", ["drivers export balanced", "history run-1", "arena --game hunters", "train"])
def test_a_folder_is_refused_where_a_file_is_to_be_written(evolap, command):
    assert "that is a folder" in evolap(f"{command} --out .", 2)
