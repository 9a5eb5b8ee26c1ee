"""Keeping, ranking and pooling drivers, through the command line."""

import csv
import json
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from ai.library import MAX_NAME, Driver, course_fingerprint
from ai.parallel.workers import Workers
from ai.runs.judging import judge
from ai.search.method import Settings
from ai.trials.line import record_lines
from assets.files import to_json
from game.cli import main
from game.jobs import Jobs
from game.race.laps.lap import Lap
from game.race.laps.records import save_lap
from game.storage.database import database, is_remembered
from game.storage.drivers import baseline_driver, find_driver, tidy_name
from game.storage.exchange import export, file_stem
from game.storage.shared import SharedFolder
from game.training.run import Assignment
from game.training.session import TrainingSession
from physics.course import Course

QUICK = "--population 4 --generations 2"


@pytest.fixture(autouse=True)
def no_processes(monkeypatch):
    monkeypatch.setattr("ai.runs.training.FINAL_TRIALS", 1)


def test_an_import_is_driven_again_whatever_it_claims(evolap, on_oval, small, road, tmp_path):
    honest = baseline_driver(Course(small, road))
    claims = {
        "id": "run-1",
        "track": "Oval ",
        "mean_s": 1.0,
        "valid_share": 1.0,
        "timed_with": course_fingerprint(Course(small, road)),
    }
    (tmp_path / "liar.json").write_bytes(to_json(structs.replace(honest, name="Li\nar'; DROP", **claims)))
    (row,) = evolap(f"drivers import liar.json {on_oval}")
    assert (row["origin"], row["name"], row["new"]) == ("imported", "Li ar'; DROP", True)
    assert row["mean_s"] == pytest.approx(judge(Course(small, road), [honest], Workers(0))[0].mean_s)
    assert not evolap(f"drivers import liar.json {on_oval}")[0]["new"]
    assert "bred for the track 'oval'" in evolap("drivers import liar.json", 2)

    evolap(f"drivers rename {row['id']} Ayrton")
    evolap(f"drivers export {row['id']} --out out.json")
    assert json.loads((tmp_path / "out.json").read_text())["name"] == "Ayrton"
    assert find_driver("Ayrton", Course(small, road)).waypoints == honest.waypoints
    evolap(f"drivers delete {row['id']}")
    assert evolap("drivers list") == []


def test_a_bad_file_does_not_keep_a_good_one_out(on_oval, small, road, tmp_path, capsys):
    (tmp_path / "good.json").write_bytes(to_json(baseline_driver(Course(small, road))))
    (tmp_path / "bad.json").write_text("{")
    assert main(f"drivers import bad.json good.json {on_oval}".split()) == 2
    assert "bad.json: line 1" in capsys.readouterr().err
    assert [driver.name for driver in database().drivers("oval", "road")] == ["good"]


def test_after_a_change_a_driver_is_kept_marked_and_timed_again(evolap, on_oval, tmp_path):
    evolap(f"train {on_oval} {QUICK}")
    (before,) = evolap(f"drivers list {on_oval}")
    track = tmp_path / "oval.json"
    track.write_text(
        track.read_text()
        .replace('"width_m": 11.0', '"width_m": 11.0, "surface": "dirt"')
        .replace(', "surface": null', "")
    )
    (after,) = evolap(f"drivers list {on_oval}")
    assert (before["outdated"], after["outdated"], after["id"]) == (False, True, "run-1")
    assert after["mean_s"] > 1.05 * before["mean_s"]


def test_a_style_picks_its_best_driver_by_its_own_measure(small, road):
    timed = Driver(
        track="oval", car="road", timed_with=course_fingerprint(Course(small, road)), waypoints=((0, 0, 1, 1, 3),) * 3
    )
    figures = {
        "mean": (20, 19, 23, 0.1),
        "best": (21, 18, 24, 0.2),
        "worst": (21, 20, 22, 0.3),
        "jump": (30, 29, 31, 2),
    }
    measures = {"balanced": "mean", "reckless": "best", "cautious": "worst", "stunt": "jump"}
    for style in measures:
        for name, values in (figures | {"cheat": (9, 9, 9, 9)}).items():
            times = dict(zip(("mean_s", "best_s", "worst_s", "jump_m2"), values, strict=True))
            share = 0.1 if name == "cheat" else 1.0
            database().add_driver(structs.replace(timed, id=style + name, style=style, valid_share=share, **times))
    assert [find_driver(style, Course(small, road)).id for style in measures] == [
        "".join(pair) for pair in measures.items()
    ]


def test_players_pool_through_a_folder_and_can_start_from_a_driver_or_a_lap(
    evolap, on_oval, small, road, tmp_path, monkeypatch
):
    pool = tmp_path / "pool"
    pool.mkdir()
    expert = evolap(f"train {on_oval} --population 32 --generations 8 --shared pool")
    (published,) = pool.iterdir()
    assert json.loads(published.read_text())["mean_s"] == expert["champion_s"]

    monkeypatch.setenv("EVOLAP_HOME", str(tmp_path / "friend"))
    (pool / "damaged.json").write_text("[")
    pooled, further = (
        evolap(f"train {on_oval} {QUICK} --method classic {more}") for more in ("--shared pool", f"--from {published}")
    )
    assert (pooled["migrants"], further["migrants"]) == (1, 0)
    assert max(pooled["champion_s"], further["champion_s"]) < 1.01 * expert["champion_s"] < 0.98 * expert["baseline_s"]
    assert len(list(pool.iterdir())) == 3

    assert "drive one first" in evolap(f"train {on_oval} --from best-lap", 2)
    (line,) = record_lines(Course(small, road), [find_driver(str(published), Course(small, road)).genome])
    save_lap(Course(small, road), Lap(expert["champion_s"], line.points))
    evolap(f"train {on_oval} {QUICK} --from best-lap --waypoints 33")
    assert len(database().driver("run-3").waypoints) == 33


def test_a_shared_folder_offers_each_driver_once_and_survives_going_missing(small, road, tmp_path):
    driver, pool = baseline_driver(Course(small, road)), tmp_path / "pool"
    pool.mkdir()
    for name, track in (("a", "oval"), ("copy", " Oval"), ("elsewhere", "quarry")):
        (pool / f"{name}.json").write_bytes(to_json(structs.replace(driver, track=track, mean_s=1.0)))
    shared = SharedFolder(pool, "oval", "road")
    assert [migrant.mean_s for migrant in shared.newcomers()] == [None]
    assert shared.newcomers() == shared.problems == []
    pool.rename(tmp_path / "unplugged")
    shared.publish(driver)
    assert (shared.newcomers(), pool.exists()) == ([], False)
    assert "cannot read the shared folder" in shared.problems[0]


def test_a_queue_skips_what_cannot_be_trained_resumes_and_keeps_history(evolap, on_oval, tmp_path):
    queue = f"queue --tracks oval.json --styles cautious,stunt reckless {QUICK} --out bred"
    rows = evolap(queue)
    assert [(row["style"], row["driver"]) for row in rows] == [
        ("cautious", "run-1"),
        ("stunt", None),
        ("reckless", "run-2"),
    ]
    assert "no jump" in rows[1]["note"]
    assert sorted(path.name for path in (tmp_path / "bred").iterdir()) == [
        "oval-road-cautious.json",
        "oval-road-reckless.json",
    ]
    (again,) = evolap(f"queue --tracks oval.json --styles reckless {QUICK} --resume")
    assert (again["driver"], again["note"], again["champion_s"]) == ("run-2", "already done", rows[2]["champion_s"])

    evolap("history run-2 --out history.csv")
    table = list(csv.DictReader((tmp_path / "history.csv").read_text().splitlines()))
    assert [row["generation"] for row in table] == ["1", "2"]
    assert float(table[1]["best_s"]) == pytest.approx(database().checkpoint(2).history[1].best_s, abs=1e-4)
    evolap("drivers delete run-2")
    assert (database().champions(2), list(database().champions(1))) == ({}, [1, 2])
    assert "no history" in evolap("history run-2", 2)


def test_the_menus_queue_works_through_its_jobs(small, road, short_trials):
    jobs = [
        Assignment(Course(small, road), Settings(style=style, population=8), seconds=0.001)
        for style in ("stunt", "balanced")
    ]
    with closing(Jobs()) as runner:
        training = TrainingSession(runner, jobs, workers=0)
        while training.alive:
            time.sleep(0.05)
            runner.deliver()
    assert (training.status, training.place) == ("Finished", "2 of 2")
    assert "no jump" in training.queue.results[0]
    assert training.queue.results[1].startswith(f"{database().driver('run-1').mean_s:.2f} s")


def test_a_name_outlasts_training_and_late_times_never_undo_it(evolap, on_oval):
    evolap(f"train {on_oval} {QUICK}")
    evolap("drivers rename run-1 Finch")
    earlier = database().driver("run-1")
    evolap(f"train {on_oval} --resume --generations 3")
    database().save_times(structs.replace(earlier, waypoints=earlier.waypoints[1:]))
    assert (database().driver("run-1").name, database().driver("run-1").generation) == ("Finch", 3)


def test_few_champions_are_remembered_of_a_long_run():
    kept = list(filter(is_remembered, range(1, 100_001)))
    assert kept[:128] == list(range(1, 129))
    assert len(kept) < 800


def test_an_export_stays_in_its_folder_and_never_replaces_another(small, road, home):
    driver = structs.replace(baseline_driver(Course(small, road)), name="../../a:b")
    paths = [export(driver, ".json", b"{}") for _ in range(2)]
    assert paths == [home / "exports" / name for name in ("oval-road-a-b.json", "oval-road-a-b-2.json")]


@given(st.text())
def test_any_text_makes_a_safe_name(text):
    assert tidy_name(text).isprintable()
    assert len(tidy_name(text)) <= MAX_NAME
    assert not set(file_stem(text)) & set('/\\:*?"<>|. \0')
