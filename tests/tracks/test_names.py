import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.cli import main
from tests.scenes import oval
from tracks.layout import MAX_NAME, UNNAMED, Layout, checked
from tracks.library import own_folder
from tracks.track import load_track

POINTS = oval().layout.points

UNTIDY = [
    ("Two\nlines", "Two lines"),
    ("Two \r\n\tlines\n", "Two lines"),
    ("Two\u2028lines", "Two lines"),
    ("\x1b[1;31mRed\x1b[0m Ring", "Red Ring"),
    ("Bell\x07\x00", "Bell"),
    ("\u202eRing", "Ring"),
    ("\ud83c x", "x"),
]


def write_track(path, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": 1, "points": msgspec.to_builtins(POINTS)} | fields))
    return path


@pytest.mark.parametrize(("stored", "shown"), UNTIDY, ids=ascii)
def test_a_stored_track_opens_with_one_printable_line_and_its_file_is_left_alone(stored, shown):
    path = write_track(own_folder() / "mine.json", name=stored, about=stored)
    before = path.read_bytes()
    track = load_track("mine")
    assert (track.name, track.layout.about) == (shown, shown)
    assert path.read_bytes() == before


def test_a_name_with_nothing_printable_gets_a_stand_in():
    layout = Layout(name="\n\ud83c", about="\n", points=POINTS)
    assert (layout.name, layout.about) == (UNNAMED, "")


@pytest.mark.parametrize("name", ["Nürburg  Ring", "鈴鹿\u3000東", "🏴\u200d☠️ Cove", "می\u200cروم", "[1m] Sprint"])
def test_a_name_in_any_script_is_kept_as_it_is(name):
    assert Layout(name=name, points=POINTS).name == name


@given(st.text(st.characters(categories=["L", "Z", "Cc", "Cs"]), max_size=MAX_NAME))
def test_any_name_becomes_one_line_that_can_be_saved_and_read_back(name):
    layout = Layout(name=name, points=POINTS)
    assert layout.name.encode().decode().splitlines() == [layout.name]
    assert checked(layout) == layout


def test_an_imported_track_takes_one_row_of_the_table(tmp_path, capsys):
    main(["tracks"])
    rows = len(capsys.readouterr().out.splitlines())
    path = write_track(tmp_path / "odd.json", name="\ud83c Odd\n\x1b[31mone", about="First\nsecond")
    assert main(["import", str(path)]) == 0
    capsys.readouterr()
    main(["tracks"])
    table = capsys.readouterr().out
    assert len(table.splitlines()) == rows + 1
    assert "Odd one" in table
