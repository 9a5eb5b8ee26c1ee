"""The `arena` command, and the Arena's saved populations and records."""

import json
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from ai.arena.population import random_population
from assets.files import to_json
from game.arena.lots import PLANS
from game.storage import populations
from game.storage.ledger import KEPT_RESULTS, Ledger, RoundResult
from game.storage.shared import SharedFolder
from game.storage.store import store


def test_each_lot_keeps_its_own_records():
    ledger = Ledger()
    ledger.add(modest := RoundResult("hunters", 1, 1, 0, 20, "Road", "lake"))
    for points in range(100, 110):
        ledger.add(structs.replace(modest, points=points, lot="pit"))
    assert (ledger.best("hunters", "lake"), len(ledger.best("hunters", "pit"))) == ([modest], KEPT_RESULTS)


def test_the_command_plays_in_the_lot_that_it_is_given(evolap):
    line = "arena --headless --seconds 40"
    results = {lot: evolap(f"{line} --lot {lot}") for lot in PLANS}
    assert [result["lot"] for result in results.values()] == list(PLANS)
    assert len({result["scores"][0] for result in results.values()}) > 1
    assert evolap(line) == results["pit"]
    assert "docks" in evolap(f"{line} --lot moon", 2)


def test_the_command_is_seeded_and_goes_on_from_a_file(evolap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "arena --headless --game scavengers --seconds 70 --enemies 6 --seed 2"
    result = evolap(f"{line} --out mine.json")
    assert len(result["scores"]) == 2 and result["generation"] > 0 and evolap(line) == result
    assert evolap("arena --headless --from mine.json --frozen --seconds 5 --enemies 6")["game"] == "scavengers"
    assert "holds scavengers" in evolap("arena --headless --from mine.json --game hunters", 2)
    assert "arena --import" in evolap("drivers import mine.json", 2)
    assert "hunters" in evolap("arena --headless --game peons", 2)
    evolap("arena --import mine.json")
    evolap("arena --headless --game scavengers --keep --seconds 10 --enemies 6")
    assert len(populations.kept_population("scavengers", 0).history) == 8


@pytest.mark.parametrize(
    ("change", "complaint"),
    [({"game": "scavengers"}, "112 genes"), ({"brains": []}, "length >= 1"), ({"format": 2}, "newer Evolap")],
)
def test_a_bad_file_is_refused_with_its_cause(evolap, tmp_path, monkeypatch, change, complaint):
    monkeypatch.chdir(tmp_path)
    Path("bad.json").write_text(json.dumps(json.loads(to_json(random_population("hunters", 2, 0))) | change))
    assert complaint in evolap("arena --import bad.json", 2)


def test_neither_a_reset_nor_a_late_save_loses_a_population(evolap, home):
    first = structs.replace(populations.fresh_population("hunters", 1), history=(4,))
    populations.keep(first)
    evolap("arena --reset --game hunters")
    populations.keep(structs.replace(first, history=(4, 5)))
    assert populations.kept_population("hunters", 0).history == ()
    assert {populations.read_population(path).history for path in (home / "exports").iterdir()} == {(4,), (4, 5)}
    assert len(store().take_messages()) == 1


def test_a_small_field_leaves_the_other_brains_in_the_population(evolap):
    populations.keep(before := populations.fresh_population("hunters", 1))
    result = evolap("arena --headless --keep --seconds 60")
    after = populations.kept_population("hunters", 0).brains
    assert after[20:] == before.brains[20:] and len(after) == 30
    assert result["generation"] == round(np.mean([brain.generation for brain in after[:20]])) > 0


def test_migrants_come_once_through_the_drivers_folder(tmp_path):
    (shared := tmp_path / "shared").mkdir()
    mine, theirs = (populations.fresh_population("hunters", seed) for seed in (1, 2))
    (shared / "theirs.json").write_bytes(to_json(theirs))
    (shared / "driver.json").write_text('{"waypoints": []}')
    populations.keep(mine, shared)
    mixed, count = populations.take_migrants(mine, shared)
    assert count == len(set(mixed.brains) & set(theirs.brains)) == 7
    assert populations.take_migrants(mixed, shared) == (mixed, 0)
    (shared / "driver.json").unlink()
    folder = SharedFolder(shared, "foothills", "road")
    assert (len(folder.files()), folder.newcomers(), folder.problems) == (2, [], [])
