"""Replay files."""

import json
import random
import zipfile
from dataclasses import replace

import pytest
from pytest import approx

from assets.files import InputError
from game.race.live import LiveRace
from game.race.plan import ENDLESS
from game.race.race import COUNTDOWN_S
from game.race.replays import recording
from game.race.replays import saved as replays
from game.race.replays.playback import Playback
from game.race.replays.telemetry import replay_traces
from game.storage.store import saves_in
from physics.course import Course
from physics.specs import load_car
from tests.game.window import choose, press, texts_on_show
from tests.scenes import race_of


def recorded(course, seconds):
    race = race_of(course.track, course.model, 2, cars=(course.model, load_car("sports")))
    live = LiveRace(race, recording.Recorder(race))
    for _ in range(seconds * 10):
        live.advance(0.1)
    return live


@pytest.fixture(scope="module")
def replay(small, road):
    return recorded(Course(small, road), 5).recorder.replay()


def test_a_replay_file_plays_as_it_was_recorded_or_is_refused_with_a_reason(replay):
    path, rng = replays.new_replay_path(), random.Random(1)
    replays.save_replay(path, replay)
    read = replays.read_replay(path)
    assert (read.frames.tobytes(), read.runners) == (replay.frames.tobytes(), replay.runners)
    assert (read.track.layout, read.models) == (replay.track.layout, replay.models)
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(parts["header.json"])
    edits = [{"frames": 7}, {"plans": []}, {"captions": []}, {"runners": []}, {"track": {}}, {"other_cars": []}]
    changes = [{"header.json": json.dumps(header | edit)} for edit in edits]
    for change in [*changes, {"frames": b"\xff" * len(parts["frames"])}, {"lines": b""}]:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (parts | change).items():
                archive.writestr(name, content)
        with pytest.raises(InputError, match=r"not a whole replay|in its header: .* at `\$|car is missing"):
            replays.read_replay(path)
    for _ in range(20):
        at = rng.randrange(100, len(whole) - 400)
        path.write_bytes(rng.choice([whole[:at], whole[:at] + rng.randbytes(60) + whole[at + 60 :]]))
        with pytest.raises(InputError, match="not a whole replay"):
            replays.read_replay(path)


def test_only_the_oldest_replays_with_the_games_own_names_make_room(replay, monkeypatch):
    monkeypatch.setattr(replays, "RECENT", 2)
    names = ["0 my best race", *(f"2030010{day}-120000-abcd" for day in (1, 2, 3))]
    for name in names:
        replays.save_replay(replays.replay_folder() / f"{name}.replay", replay)
    assert [path.stem for path in saves_in(replays.replay_folder(), ".replay")] == [names[0], *names[2:]]


def test_time_trials_do_not_push_out_races_and_a_kept_replay_never_goes(replay, monkeypatch):
    monkeypatch.setattr(replays, "RECENT", 2)
    trial = replace(replay, laps=ENDLESS)
    paths = [replays.replay_folder() / f"203001{day:02}-120000-abcd.replay" for day in range(1, 10)]
    for path in paths[:2]:
        replays.save_replay(path, replay)
    for path in paths[2:7]:
        replays.save_replay(path, trial)
    assert replays.room_left(replays.saved_replays()) == {paths[0]: 0, paths[1]: 1, paths[5]: 0, paths[6]: 1}

    replays.keep_for_good(paths[0])
    for path in paths[7:]:
        replays.save_replay(path, replay)
    stems = [path.stem for path in saves_in(replays.replay_folder(), ".replay")]
    assert stems == [f"{paths[0].stem}-kept", *(path.stem for path in paths[5:])]


def test_the_list_says_which_replay_goes_next_and_can_keep_it(game, replay, monkeypatch):
    monkeypatch.setattr(replays, "RECENT", 1)
    replays.save_replay(replays.new_replay_path(), replay)
    choose(game, "Watch")
    press(game, "down")
    assert "By the next race" in texts_on_show(game)
    press(game, "right return")
    assert "Never" in texts_on_show(game)
    replays.save_replay(replays.new_replay_path(), replay)
    assert len(replays.saved_replays()) == 2


@pytest.mark.parametrize(("most_frames", "frame_s"), [(1000, 0.05), (50, 0.2)])
def test_a_race_of_any_length_is_kept_from_the_grid_to_its_end(small, road, monkeypatch, most_frames, frame_s):
    monkeypatch.setattr(recording, "MOST_POSES", 2 * most_frames)
    monkeypatch.setattr(recording, "_LONGEST_EXPECTED_S", 1)
    live = recorded(Course(small, road), 7)
    path = replays.new_replay_path()
    replays.save_replay(path, live.recorder.replay())
    playback = Playback(replays.read_replay(path))
    assert (playback.race.time_s, playback.replay.frame_s) == approx((-COUNTDOWN_S, frame_s))
    assert playback.poses()[0, :2] == approx(small.pose_at(*small.grid_slot(0))[:2], abs=0.01)
    assert next(replay_traces(playback.replay)).points["time_s"][0] <= frame_s

    playback.seek(1e9)
    assert [model.id for model in playback.race.models] == ["road", "sports"]
    for axis in "xy":
        assert playback.race.cars["wheels"][axis] == approx(live.race.cars["wheels"][axis], abs=0.7)
    assert playback.race.time_s == approx(live.race.time_s, abs=0.05)
    assert playback.poses() == approx(live.poses(), abs=0.6)
