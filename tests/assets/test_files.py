import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.library import Driver, read_driver
from assets import folders
from assets.files import MAX_FILE_BYTES, InputError, to_json, write_file
from physics.specs import load_car
from tracks.track import load_track

TRACK = (folders.CIRCUITS / "speedway.json").read_text("utf-8").replace("Speedway", "Nürburg")


@pytest.mark.parametrize(
    "content",
    [
        TRACK.encode("utf-8-sig"),
        TRACK.encode("utf-16"),
        codecs.BOM_UTF16_BE + TRACK.encode("utf-16-be"),
        TRACK.encode("cp1252"),
        TRACK.replace("\n", "\r\n").encode(),
        TRACK.replace('"format": 1', '"format": "1"').encode(),
    ],
    ids=["bom", "utf-16", "utf-16-be", "ansi", "crlf", "quoted number"],
)
def test_a_track_opens_however_an_editor_saved_it(tmp_path, content):
    (tmp_path / "mine.json").write_bytes(content)
    track = load_track(str(tmp_path / "mine.json"))
    assert (track.id, track.name, track.fingerprint) == ("mine", "Nürburg", load_track("speedway").fingerprint)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        (TRACK[:300], "line 7"),
        ("[" * 100_000, "nested too deeply"),
        (" " * (MAX_FILE_BYTES + 1), "limit of 20 MB"),
        (TRACK.replace('"format": 1', '"format": 99'), "needs a newer Evolap"),
        (TRACK.replace('"x": 0.0', '"x": NaN', 1), r"points\[0\].x"),
        (TRACK.replace('"x": 0.0', '"x": 0.0, "x": 1', 1), "`x` is given twice"),
        (TRACK.replace('"width_m"', '"widht_m"'), "unknown field `widht_m`"),
        (TRACK.replace('"sand"', '"lava"'), "'lava'.*choose from .*gravel"),
        (json.dumps({"name": "Dot", "points": [{"x": 0, "y": 0}] * 5}), "at least 4 different points"),
        (json.dumps({"name": "Vast", "points": [{"x": x, "y": x * x % 7} for x in (0, 1, 5e4, 9e4)]}), "to 30000 m"),
    ],
    ids=lambda value: value[:20].strip(),
)
def test_a_bad_track_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(content, "utf-8")
    with pytest.raises(InputError, match=f"bad.json: .*{cause}"):
        load_track(str(tmp_path / "bad.json"))


def test_a_car_with_its_gears_out_of_order_is_refused(tmp_path):
    (tmp_path / "car.json").write_text((folders.CARS / "road.json").read_text().replace("3.3, 2.05", "2.05, 3.3"))
    with pytest.raises(InputError, match="`gears` must list falling ratios"):
        load_car(str(tmp_path / "car.json"))


waypoints = st.tuples(*[st.floats(-1e4, 1e4)] * 2, *[st.floats(1, 80)] * 2, st.floats(3, 120))


@given(st.text(max_size=40), st.lists(waypoints, min_size=3, max_size=20))
def test_a_driver_survives_the_round_trip(tmp_path, name, ring):
    driver = Driver(id=name, waypoints=tuple(ring))
    write_file(tmp_path / "driver.json", to_json(driver))
    assert read_driver(tmp_path / "driver.json") == driver


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "kept.json"
    write_file(path, b"old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_file(path, b"new")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("kept.json", b"old")]


def test_the_data_folder_is_the_override_then_the_checkout_then_the_users(home, monkeypatch, tmp_path):
    assert folders.data_folder() == home
    monkeypatch.delenv("EVOLAP_HOME")
    assert folders.data_folder() == folders.ROOT / "saves"
    monkeypatch.setattr(folders, "ROOT", tmp_path)
    assert folders.data_folder().name == "evolap"
    assert tmp_path not in folders.data_folder().parents
