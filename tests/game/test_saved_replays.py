"""Replay files."""

import json
import random
import zipfile

import pytest
from pytest import approx

from assets.files import InputError
from game.race.live import LiveRace
from game.race.race import Race
from game.race.replays import recording
from game.race.replays import saved as replays
from game.race.replays.playback import Playback
from game.race.setup import RaceSetup
from game.storage.store import saves_in
from physics.course import Course
from physics.specs import load_car


def recorded(course, seconds):
    race = Race(
        course.track,
        course.model,
        RaceSetup(course.track, course.model, rivals=2, players=0, cars=(course.model, load_car("sports"))).entrants(),
        1,
    )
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
    live = recorded(Course(small, road), 7)
    playback = Playback(live.recorder.replay())
    playback.seek(1e9)
    assert len(playback.replay.frames) == 30
    assert [model.id for model in playback.race.models] == ["road", "sports"]
    for axis in "xy":
        assert playback.race.cars["wheels"][axis] == approx(live.race.cars["wheels"][axis], abs=0.7)
    assert playback.race.time_s == approx(live.race.time_s, abs=0.05)
    assert playback.poses() == approx(live.poses(), abs=0.6)
