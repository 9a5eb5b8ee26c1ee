import json
import math
from pathlib import Path

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from assets.files import InputError, to_json, write_file
from game.race.laps import ghosts
from game.race.laps.champion import champion_lap
from game.race.laps.coach import corner_losses
from game.race.laps.ghost_file import ghost_bytes
from game.race.laps.ghosts import adopt_course, import_ghost, kept_ghosts, load_ghost
from game.race.laps.records import LAP, lap_folder, load_best, save_lap
from game.screens.modes.ghosts import GhostsScreen
from game.storage.identity import Identity
from physics import world
from physics.course import Course
from physics.specs import car_ids, load_car
from tests.game.window import autopilot, choose, post, press, run, settle, texts_on_show, use, wait_for
from tests.scenes import modified, oval
from tracks.library import add_track, own_files
from tracks.track import load_track

ANN = Identity(name="Ann", number=7)


@pytest.fixture(scope="module")
def lap(small, road):
    return champion_lap(Course(small, road))


@pytest.fixture
def fields(small, road, lap):
    return json.loads(ghost_bytes(Course(small, road), lap, ANN, world.VERSION))


def written(tmp_path, fields):
    path = tmp_path / "ann.ghost"
    path.write_text(json.dumps(fields))
    return path


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and "ghosts" not in path.parts}


def test_a_record_goes_to_a_friend_who_lacks_its_track_and_car(evolap, on_oval, small, lap, tmp_path, monkeypatch):
    Path("mine.json").write_bytes(to_json(modified(chassis={"mass_kg": 1234.0}).spec))
    pair = "--track oval.json --car mine.json"
    assert "no record lap" in evolap(f"ghost export {pair}", status=2)
    save_lap(Course(small, load_car("mine.json")), lap)
    assert evolap(f"ghost export {pair} --out lap.ghost")["time_s"] == lap.time_s
    assert "reads that file" in evolap(f"ghost export {pair} --out mine.json", status=2)
    assert str(tmp_path).encode() not in Path("lap.ghost").read_bytes()

    monkeypatch.setenv("EVOLAP_HOME", str(tmp_path / "friend"))
    assert "not a ghost file" in evolap("ghost import oval.json", status=2)
    first, again = (evolap("ghost import lap.ghost") for _ in range(2))
    assert (first["name"], first["same_physics"], first["new"], again["new"]) == ("Friend", True, True, False)
    (kept,) = kept_ghosts()
    ghost = load_ghost(kept.path)
    assert ghost.course.fingerprint() == Course(small, load_car("mine.json")).fingerprint()
    for field in ("x", "y", "time_s", "speed_ms"):
        assert ghost.lap.points[field] == approx(lap.points[field], abs=0.006)
    assert not own_files()
    assert load_best(ghost.course) is None


def test_a_ghost_replaces_nothing_that_has_the_same_names(home, tmp_path, fields, road, lap):
    own = Course(load_track(add_track(oval(margin_m=8.0).layout, "oval")), road)
    save_lap(own, lap)
    before = files_in(home)
    fields["car"]["chassis"]["mass_kg"] = 1234.0
    ghost = import_ghost(written(tmp_path, fields)).ghost
    assert files_in(home) == before
    assert (ghost.course.track.id, ghost.course.model.id) not in [("oval", car) for car in car_ids()]

    adopted = adopt_course(ghost)
    assert files_in(home).items() > before.items()
    assert lap_folder(adopted) == lap_folder(ghost.course), "a record that was set against the ghost stays with it"
    assert adopt_course(ghost) == adopted
    assert len(own_files()) == 2


@pytest.mark.parametrize("track_id", ["foothills", "foothills-reversed"])
def test_a_ghost_on_a_track_that_the_player_has_is_raced_on_that_track(circuits, tmp_path, road, track_id):
    course = Course(load_track(track_id), road)
    ghost = import_ghost(written(tmp_path, json.loads(ghost_bytes(course, champion_lap(course), ANN, 2)))).ghost
    assert lap_folder(ghost.course) == lap_folder(course)
    assert not (ghost.brings_track or ghost.brings_car)


def test_a_record_of_an_earlier_release_is_marked_as_driven_under_other_physics(tmp_path, small, road, lap):
    course = Course(small, road)
    write_file(lap_folder(course, physics=1) / "00030000.json", LAP.encode(lap))
    ghost = import_ghost(ghosts.export_ghost(course, ANN)).ghost
    assert "physics of an earlier release" in ghost.physics_note
    assert ghost.lap.time_s == lap.time_s


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.update(format=2), "needs a newer Evolap"),
        (lambda file: file["track"].update(format=9), "its track: format 9 needs a newer"),
        (lambda file: file.update(bot="evil.py"), "unknown field `bot`"),
        (lambda file: file.update(time_s=5), "`time_s` is 5.00, but"),
        (lambda file: file["lap"].reverse(), "not in order of time"),
        (lambda file: file.update(lap=file["lap"][:99], time_s=file["lap"][98][0]), "round to the finish"),
        (lambda file: file["lap"][50].__setitem__(1, 900), "leaves its track"),
        (lambda file: file["lap"][50].__setitem__(1, math.nan), r"lap\[50\]\[1\]"),
        (
            lambda file: (
                file["track"]["points"][3].update(height_m=9000) or file["track"]["points"][4].update(height_m=0)
            ),
            "rises",
        ),
    ],
)
def test_a_spoilt_ghost_is_refused_with_its_cause_and_is_not_kept(tmp_path, fields, spoil, cause):
    spoil(fields)
    with pytest.raises(InputError, match=f"ann.ghost: .*{cause}"):
        import_ghost(written(tmp_path, fields))
    assert not kept_ghosts()


@given(st.integers(0, 10**6), st.integers(0, 6), st.floats() | st.floats(-400, 400))
def test_any_change_to_a_point_is_refused_or_leaves_a_lap_to_coach_from(tmp_path, fields, lap, row, column, value):
    rows = [list(each) for each in fields["lap"]]
    rows[row % len(rows)][column] = value
    try:
        ghost = import_ghost(written(tmp_path, fields | {"lap": rows})).ghost
    except InputError:
        return
    assert np.isfinite(ghost.lap.sectors(ghost.course.track.length_m)).all()
    assert np.isfinite(corner_losses(ghost.course.track, lap, ghost.lap)).all()


def test_names_and_ids_from_a_file_are_only_text(home, tmp_path, fields):
    (tmp_path / "secret.json").write_bytes(to_json(oval().layout))
    fields["driver"]["name"] = "A\x1b[2J\nnn"
    fields["car"] |= {"name": "../\x07", "aero": {"drag_area_m2": 1, "downforce_area_m2": 1}}
    fields["track"]["name"] = "../../up"
    path, ghost, _ = import_ghost(written(tmp_path, fields | {"track_id": str(tmp_path / "secret.json")}))
    assert (ghost.name + ghost.course.model.name).isprintable()
    assert (ghost.course.track.id, ghost.brings_track) == ("up", True)
    assert path.parent == home / "ghosts"


def test_only_so_many_ghosts_are_kept_and_none_is_dropped_for_a_new_one(tmp_path, fields, monkeypatch):
    monkeypatch.setattr(ghosts, "MOST_GHOSTS", 1)
    import_ghost(written(tmp_path, fields))
    with pytest.raises(InputError, match="delete one first"):
        import_ghost(written(tmp_path, fields | {"driver": {"name": "Bo"}}))
    assert [each.name for each in kept_ghosts()] == ["Ann"]


def test_a_dropped_ghost_is_raced_with_its_gap_and_its_coach_and_then_answered_and_deleted(
    game, home, tmp_path, fields
):
    game.preferences.coach, game.preferences.ghosts = True, "none"
    post(pygame.DROPFILE, file=str(written(tmp_path, fields).rename(tmp_path / "renamed.json")))
    wait_for(game, lambda: isinstance(game.screen, GhostsScreen))
    press(game, "return")
    trial = game.screen
    autopilot(trial, 0.8)
    run(game, 60, lambda: trial.laps)
    run(game, 5)
    assert [ghost.name for ghost in trial.stopwatch.ghosts("none")] == ["ANN"]
    assert trial.stopwatch.delta_s > 0.5, "against Ann, though the player is level with their own record"
    assert {"to Ann", "Last lap against Ann"} <= set(texts_on_show(game))

    press(game, "escape")
    choose(game, "Results")
    assert any("slower than Ann's" in text for text in texts_on_show(game))
    use(game, "Export ghost")
    settle(game)
    (answer,) = (home / "exports").glob("*.ghost")
    assert json.loads(answer.read_bytes())["time_s"] == trial.laps[0].lap.time_s
    use(game, "Back to the ghosts")
    use(game, "Delete")
    use(game, "Delete")
    assert not kept_ghosts()
    assert load_best(trial.setup.course)


def test_a_rival_is_bred_from_a_ghosts_lap(game, tmp_path, fields, monkeypatch):
    started = []
    monkeypatch.setattr("game.screens.modes.ghosts.start_training", lambda _, runs: started.extend(runs))
    fields["track"]["points"][0]["left_m"] = 9.0
    ghost = import_ghost(written(tmp_path, fields)).ghost
    choose(game, "Time trial")
    choose(game, "Friends' ghosts")
    wait_for(game, lambda: game.screen.menu.items[2].enabled)
    use(game, "Breed a rival")
    assert not own_files()
    use(game, "Breed")
    (assignment,) = started
    assert assignment.course.track is load_track("oval")
    assert (assignment.origin == ghost.lap.points).all()
