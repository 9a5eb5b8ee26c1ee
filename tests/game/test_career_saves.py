"""Saving a career, and opening one that is old or damaged."""

import json

import pytest
from msgspec.structs import replace

from assets.files import write_file
from game.career.family import family_tree
from game.career.saved import CAREERS, latest_career
from game.race.field.roster import ROSTER
from game.screens.career.stories import stories_of
from game.storage.open_save import OpenSave
from game.storage.store import store
from tests.released.folder_5eec7ab import DATA


def test_a_career_reads_back_with_any_nature_that_a_child_can_inherit(career):
    file = OpenSave(CAREERS, career)
    for nature in range(len(ROSTER)):
        changed = replace(career, rivals=tuple(replace(rival, nature=nature) for rival in career.rivals))
        file.step_to(changed)()
        assert store().read(file.path, CAREERS.kind) == changed


@pytest.mark.parametrize("version", [1, 2])
def test_a_season_from_before_the_first_cup_changed_keeps_its_rounds_and_its_lines(version):
    (released,) = (DATA / "careers").iterdir()
    fields = json.loads(released.read_bytes()) | {"format": version}
    path = CAREERS.folder / released.name
    write_file(path, json.dumps(fields).encode())
    career = store().read(path, CAREERS.kind)
    assert career.current.cup.rounds == ("clover", "crossover") * 2
    assert {key: len(gifts) for key, gifts in career.gifts.items()} == {
        f"{track}/road": len(gifts) for track, gifts in fields["gifts"].items()
    }
    assert all(set(rival.lines) == {"clover/road", "crossover/road"} for rival in career.rivals)
    assert stories_of(career, career.news)[0].headline == "You won at Crossover"
    assert {branch.person.name for branch in family_tree(career)} >= {rival.name for rival in career.rivals}

    write_file(path, json.dumps(fields | {"rivals": [7]}).encode())
    assert store().read(path, CAREERS.kind) is None


def test_two_copies_of_the_game_each_keep_their_career(career):
    here = OpenSave(CAREERS, career)
    here.step_to(career)()
    there = OpenSave(CAREERS, career, here.path)
    there.step_to(replace(career, pace="gentle"))()
    here.step_to(replace(career, pace="fierce"))()
    assert sorted(each.pace for each in CAREERS.read_all().values()) == ["fierce", "gentle"]
    assert "Another copy of the game" in store().take_messages()[0]
    assert latest_career(there.path.stem)[1].pace == "gentle"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"cup_id":"seedling"', '"cup_id":"gone"'),
        ('"rounds":["foothills"', '"rounds":["gone"'),
        ('"evolved":0', '"evolved":2'),
        ('"nemesis":null', '"nemesis":{"name":"Nobody"}'),
        ('"paint":"mint"', '"paint":"tartan"'),
    ],
)
def test_a_career_that_makes_no_sense_is_set_aside(career, old, new):
    file = OpenSave(CAREERS, career)
    file.step_to(career)()
    file.path.write_text(file.path.read_text("utf-8").replace(old, new), "utf-8")
    assert CAREERS.read_all() == {}
    assert "was kept as" in store().take_messages()[0]
