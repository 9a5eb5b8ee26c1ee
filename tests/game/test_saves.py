"""The player's files: damaged, newer, unwritable, shared, and cut off in the middle."""

import errno
import io
import json
import random
import subprocess
import sys
import threading
import zipfile

import pytest
from msgspec.structs import replace
from pytest import approx

from assets.files import InputError, NewerFormatError
from assets.folders import ROOT
from game.race import recording
from game.race.champion import champion_lap
from game.race.championship import Championship, Finisher
from game.race.lap import Lap
from game.race.live import LiveRace
from game.race.playback import Playback
from game.race.race import Race
from game.race.setup import RaceSetup
from game.storage import replays
from game.storage.championships import new_championship_path, save_championship, saved_championships
from game.storage.laps import lap_folder, load_best, save_lap
from game.storage.preferences import PreferenceFile
from game.storage.saves import saves_in
from tests.game.window import press, run

CUP = Championship(name="Cup", tracks=("a", "b"), car="road", laps=1, difficulty="easy", damage=True, seed=1)
ROUND = (Finisher("Finch", 1), Finisher("You", 0, True))


def recorded(track, model, seconds):
    race = Race(track, model, RaceSetup(track, model, rivals=2, players=0).entrants(), 1)
    live = LiveRace(race, recording.Recorder(race))
    for _ in range(seconds * 10):
        live.advance(0.1)
    return live


@pytest.fixture(scope="module")
def replay(small, road):
    return recorded(small, road, 5).recorder.replay()


def save(settings, **changes):
    for name, value in changes.items():
        setattr(settings.values, name, value)
    settings.changes(pytest.fail)()


def test_two_copies_of_the_game_keep_each_others_settings_laps_and_rounds(small, road):
    first, second = PreferenceFile(), PreferenceFile()
    save(first, laps=5)
    save(second, units="km/h")
    assert (PreferenceFile().values.laps, PreferenceFile().values.units) == (5, "km/h")

    points = champion_lap(small, road).points
    for time_s in (21.0, 19.5, 20.0, 120.0, 22.0):
        save_lap(small, road, Lap(time_s, points))
    assert load_best(small, road).time_s == 19.5
    assert load_best(small, road).points["x"] == approx(points["x"], abs=1e-3)

    path, further = new_championship_path(), replace(CUP, results=(ROUND, ROUND))
    save_championship(path, further, pytest.fail)
    with pytest.raises(InputError, match="another copy"):
        save_championship(path, replace(CUP, results=(ROUND,)), pytest.fail)
    assert saved_championships(pytest.fail) == {path: further}


@pytest.mark.parametrize("content", [b"", b'{"time_s": 1', b"\xff\xfe\x00", b'{"format": 1, "laps": -1}', b"[]"])
def test_damaged_files_are_set_aside_and_reported_once(home, small, road, content):
    save_lap(small, road, Lap(30.0, champion_lap(small, road).points))
    paths = [home / "settings.json", lap_folder(small, road) / "00000001.json", new_championship_path()]
    paths.append(replays.new_replay_path())
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    told = []
    for _ in range(2):
        told += filter(None, [PreferenceFile().problem])
        assert load_best(small, road, told.append).time_s == 30, "the next best lap takes its place"
        assert not saved_championships(told.append)
        assert not replays.saved_replays(told.append)
    for path, message in zip(paths, told, strict=True):
        kept = path.with_stem(f"{path.stem}.damaged-1")
        assert (kept.name in message, kept.read_bytes()) == (True, content)


def test_saves_from_a_newer_version_are_refused_untouched(home, small, road):
    newer, archive = b'{"format": 2, "laps": "many"}', io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("header.json", newer)
    cup, film = new_championship_path(), replays.new_replay_path()
    files = {home / "settings.json": newer, lap_folder(small, road) / "9.json": newer, cup: newer}
    files[film] = archive.getvalue()
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    settings, told = PreferenceFile(), []
    assert (load_best(small, road, told.append), replays.saved_replays(told.append)) == (None, [])
    with pytest.raises(InputError, match="needs a newer Evolap"):
        save(settings, laps=9)
    with pytest.raises(InputError, match="not saved"):
        save_championship(cup, CUP, told.append)
    with pytest.raises(NewerFormatError):
        replays.read_replay(film)
    for time_s in range(20, 26):
        save_lap(small, road, Lap(time_s, champion_lap(small, road).points))
    assert ["needs a newer Evolap" in message for message in (settings.problem, *told)] == [True] * 4
    assert {path: path.read_bytes() for path in files} == files


def test_a_full_disk_gives_a_message_keeps_the_old_data_and_holds_up_no_frame(game, monkeypatch):
    press(game, "return")
    game.saver.wait()
    released, threads = threading.Event(), []

    def fill_up(descriptor):
        threads.append(threading.current_thread())
        released.wait(20)
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fill_up)
        game.preferences.laps = 5
        press(game, "escape down")
        assert (game.screen.menu.focus, game.notice) == (1, "")
        released.set()
        game.saver.wait()
        run(game, 0.1)
    assert "No space left" in game.notice
    assert threading.main_thread() not in threads
    assert PreferenceFile().values.laps == 1
    game.close()
    assert PreferenceFile().values.laps == 5, "it is tried again"


KILLED = """
import os, sys, time
from game.storage.preferences import PreferenceFile
def hang(descriptor):
    os.ftruncate(descriptor, 40)
    print("writing", flush=True)
    time.sleep(60)
os.fsync = hang
settings = PreferenceFile()
settings.values.laps = 20
settings.changes(print)()
"""


def test_a_kill_in_the_middle_of_a_write_leaves_the_old_file():
    save(PreferenceFile(), laps=5)
    with subprocess.Popen([sys.executable, "-c", KILLED], cwd=ROOT, stdout=subprocess.PIPE, text=True) as writer:
        assert writer.stdout.readline() == "writing\n"
        writer.kill()
    settings = PreferenceFile()
    assert (settings.values.laps, settings.problem) == (5, "")


def test_every_kind_of_save_keeps_the_old_file_until_the_new_one_is_whole(home, small, road, replay, monkeypatch):
    def write_all(laps):
        yield lambda: save_lap(small, road, Lap(100 - laps, champion_lap(small, road).points))
        yield lambda: save_championship(home / "cup.json", replace(CUP, laps=laps), pytest.fail)
        yield lambda: replays.save_replay(home / "kept.replay", replay)

    def on_disk():
        return {path: path.read_bytes() for path in home.rglob("*") if path.suffix in (".json", ".replay")}

    for job in write_all(1):
        job()
    before, unchanged = on_disk(), []
    for job in write_all(2):
        monkeypatch.setattr("os.fsync", lambda descriptor: unchanged.append(on_disk() == before))  # noqa: B023
        job()
        before = on_disk()
    assert unchanged == [True] * 3


def test_a_replay_file_plays_as_it_was_recorded_or_is_refused_with_a_reason(replay):
    path, rng = replays.new_replay_path(), random.Random(1)
    replays.save_replay(path, replay)
    read = replays.read_replay(path)
    assert (read.frames.tobytes(), read.runners) == (replay.frames.tobytes(), replay.runners)
    assert (read.track.layout, read.model) == (replay.track.layout, replay.model)
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(parts["header.json"])
    edits = [{"frames": 7}, {"plans": []}, {"captions": []}, {"runners": []}, {"track": {}}]
    changes = [{"header.json": json.dumps(header | edit)} for edit in edits]
    for change in [*changes, {"frames": b"\xff" * len(parts["frames"])}, {"lines": b""}]:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (parts | change).items():
                archive.writestr(name, content)
        with pytest.raises(InputError, match="not a whole replay"):
            replays.read_replay(path)
    for _ in range(20):
        at = rng.randrange(100, len(whole) - 400)
        path.write_bytes(rng.choice([whole[:at], whole[:at] + rng.randbytes(60) + whole[at + 60 :]]))
        with pytest.raises(InputError, match="not a whole replay"):
            replays.read_replay(path)


def test_only_the_oldest_replays_with_the_games_own_names_make_room(replay, monkeypatch):
    monkeypatch.setattr(replays, "KEPT", 2)
    names = ["0 my best race", *(f"2030010{day}-120000-abcd" for day in (1, 2, 3))]
    for name in names:
        replays.save_replay(replays.replay_folder() / f"{name}.replay", replay)
    assert [path.stem for path in saves_in(replays.replay_folder(), ".replay")] == [names[0], *names[2:]]


def test_a_long_race_keeps_its_end(small, road, monkeypatch):
    monkeypatch.setattr(recording, "MOST_FRAMES", 30)
    live = recorded(small, road, 7)
    playback = Playback(live.recorder.replay())
    playback.seek(1e9)
    assert len(playback.replay.frames) == 30
    assert playback.race.time_s == approx(live.race.time_s, abs=0.05)
    assert playback.poses() == approx(live.poses(), abs=0.6)
