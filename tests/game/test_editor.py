import json
import multiprocessing
import threading
import time
from contextlib import closing

import numpy as np
import pygame
import pytest
from pytest import approx

from ai.library import Driver, course_fingerprint
from ai.parallel.workers import Workers
from ai.runs.judging import judge
from ai.trials.line import LinePoint
from assets.files import InputError
from assets.progress import report
from benchmarks.mouse import click, control, drag, on_map, slide
from benchmarks.scripted_player import FRAME_S
from game.cli import main
from game.editor.document import Document
from game.editor.sketch import sketch
from game.race.laps.lap import Lap
from game.race.laps.records import earlier_best_s, load_best, save_lap
from game.screens.editor.editor import EditorScreen
from game.screens.editor.tracks import TracksScreen
from game.screens.kit.dialogs import Dialog
from game.screens.loading import load_game
from game.storage.drafts import load_drafts, waypoints_path
from game.storage.drivers import known_drivers
from game.storage.stables import stable_for
from game.training import breeding
from physics.course import Course
from physics.specs import load_car
from tests.game.test_store import full_disk
from tests.game.window import choose, post, press, settle, wait_for
from tests.scenes import oval
from tests.tracks.surveys import as_csv, as_features, bean, closed
from tracks.layout import Layout, Obstacle, Point
from tracks.library import own_files, save_track, shipped_files
from tracks.track import load_track

LOOP = [-45j, 55 - 35j, 65 + 10j, 20 + 30j, -45 + 35j, -65 - 20j]


def open_editor(app, document=None):
    app.show(editor := EditorScreen(app, TracksScreen(app), document or Document(oval().layout)))
    editor.bench.preview.scenery = False
    app.frame(FRAME_S)
    return editor


def test_a_track_is_drawn_saved_bred_for_and_raced_by_mouse(app, road, monkeypatch, brief_breeding):
    monkeypatch.setattr(breeding, "MOST_WORKERS", 0)
    app.preferences.car = road.id
    choose(app, "Tracks")
    click(app, "Draw a track")
    editor = app.screen
    editor.bench.preview.scenery = False
    for place in (*LOOP, LOOP[0]):
        on_map(app, place)
    click(app, "Save")
    track = load_track("my-track")
    assert [complex(p.x, p.y) for p in track.layout.points] == approx(LOOP, abs=0.5)

    click(app, "Test drive")
    assert len(app.screen.race.scores) == 1
    app.screen.restart()
    assert len(app.screen.race.scores) == 1
    press(app, "escape")
    assert app.screen is editor

    click(app, "Breed rivals")
    wait_for(app, lambda: app.screen.stable)
    click(app, "Race them")
    stable, race = stable_for(Course(track, road)), app.screen.race
    assert stable.drivers[0].mean_s < stable.baseline_s
    assert (
        min(s.entrant.generation for s in race.scores if not s.entrant.is_player)
        > stable.ladder("balanced")[0].generation
    )
    while race.time_s < 5:
        app.update(0.1)
    assert race.cars["lap"]["distance_m"].max() > 20

    press(app, "escape")
    click(app, "Restart")
    assert app.screen.race.time_s < 1
    (restart,), (back, _) = app.screen.ways_on(), app.screen.ways_out()
    back.run()
    assert (restart.label, app.screen) == ("Restart", editor)

    click(app, "Waypoints")
    click(app, "The champion")
    assert editor.tool.items == stable.drivers[0].waypoints
    click(app, "Road")
    save_lap(Course(track, road), Lap(21.5, np.array([(0,) * 8, (1,) * 8], LinePoint.dtype)))
    slide(app, "Width", 15)
    click(app, "Save")
    edited = load_track("my-track")
    (kept,) = known_drivers(Course(edited, road))
    assert kept.fingerprint == course_fingerprint(Course(track, road)) != course_fingerprint(Course(edited, road))
    assert (
        stable_for(Course(edited, road)),
        load_best(Course(edited, road)),
        earlier_best_s(Course(edited, road)),
    ) == (None, None, 21.5)


def test_the_road_and_things_are_edited_and_every_step_is_undone(app):
    editor = open_editor(app, Document())
    document = editor.document
    on_map(app, *(70 * np.exp(1j * np.linspace(0, 2 * np.pi, 60))))
    assert document.circuit().length_m == approx(2 * np.pi * 70, rel=0.01)
    assert not editor.tool.drawing
    states = [document.state]

    def changed():
        assert document.state != states[-1]
        states.append(document.state)
        return document.circuit()

    count, spot = len(document.layout.points), complex(*document.circuit().pose_at(45)[:2])
    on_map(app, spot, spot * 1.1, spot * 1.2)
    assert len(changed().layout.points) == count + 1
    slide(app, "Width", 20)
    assert changed().line["half_width_m"].max() == approx(10, abs=0.3)
    slide(app, "Height", 4)
    assert np.ptp(changed().line["height_m"]) == approx(4, abs=0.5)
    click(app, "Start here")
    assert complex(*changed().pose_at(0)[:2]) == approx(spot * 1.2, abs=1.5)
    on_map(app, spot * 1.2, button=pygame.BUTTON_RIGHT)
    assert len(changed().layout.points) == count
    click(app, "Things")
    on_map(app, -70)
    assert abs(changed().layout.bumps[0].angle_deg) == approx(90, abs=3)
    click(app, "Circuit")
    click(app, "Reverse")
    assert changed().line["curvature"].sum() < 0

    for state in states[-2::-1]:
        click(app, "Undo")
        assert document.state == state
    for state in states[1:]:
        click(app, "Redo")
        assert document.state == state


def test_zooming_keeps_the_ground_under_the_pointer(app):
    board = open_editor(app).board
    drag(app, (200, 200), button=pygame.BUTTON_MIDDLE)
    before, zoom = board.pointer, board.zoom
    pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, x=0, y=2))
    app.frame(FRAME_S)
    assert board.zoom > zoom
    assert board.spot(before) == approx((200, 200), abs=1)


def test_unsaved_work_outlives_a_crash_and_is_dropped_only_when_asked(app):
    editor = open_editor(app)
    app.update(1.0)
    settle(app)
    app.show(TracksScreen(app))  # as if the game had died, and been started again
    click(app, "Edit")
    assert app.screen.document.state == editor.document.state
    press(app, "escape")
    assert isinstance(app.screen, Dialog)
    press(app, "return")
    assert load_drafts()
    press(app, "escape")
    click(app, "Discard")
    assert isinstance(app.screen, TracksScreen)
    assert "Unsaved" not in [row.kind for row in app.screen.list.rows]
    assert not load_drafts() and not own_files()


def test_a_changed_shipped_track_is_saved_as_a_copy():
    document, shipped = Document.open("speedway"), shipped_files()["speedway"].read_bytes()
    document.edit(theme="city")
    document.save_job()()
    assert (document.track_id, load_track("speedway-copy").layout.theme) == ("speedway-copy", "city")
    assert shipped_files()["speedway"].read_bytes() == shipped
    assert not document.unsaved


def test_a_failed_save_leaves_the_work_unsaved(home):
    home.write_text("a file, where the data folder should be")
    document = Document(oval().layout)
    with pytest.raises(InputError, match="cannot write"):
        document.save_job()()
    assert document.unsaved


def test_on_a_full_disk_the_editor_stays_open_and_unsaved_until_the_save_succeeds(app):
    editor = open_editor(app, Document.open("speedway"))
    editor.document.edit(theme="city")
    track_before = app.preferences.track
    with full_disk():
        press(app, "escape")
        click(app, "Save")
        assert (app.screen, editor.status, app.preferences.track) == (editor, "not saved", track_before)
        assert "No space left" in app.notice
        editor.document.undo()
        assert editor.status == "not saved"
        editor.document.redo()
    app.update(10.0)
    wait_for(app, lambda: app.preferences.track == "speedway-copy")
    settle(app)
    assert (editor.status, list(own_files()), load_drafts()) == ("saved", ["speedway-copy"], {})


@pytest.mark.parametrize("away", ["", "Back", "Test drive"])
def test_closing_the_game_drafts_the_last_change(app, away):
    editor = open_editor(app)
    editor.document.edit(theme="city")
    if away:
        click(app, away)
    app.close()
    assert [draft.theme for draft in load_drafts().values()] == ["city"]


def test_a_track_has_the_same_fingerprint_before_and_after_it_is_saved(app):
    editor = open_editor(app, Document())
    for place in (*LOOP, LOOP[0], LOOP[2]):
        on_map(app, place)
    for label, value in (("Width", 30), ("Left margin", 25), ("Height", 0), ("Camber", -20)):
        slide(app, label, value)
    click(app, "Things")
    for number in range(len(control(app, "Place").values)):
        on_map(app, -90 + 30 * number + 60j)
        click(app, "Place")
    for label, value in (("Length", 30), ("Width", 4), ("Angle", 90)):
        slide(app, label, value)
    click(app, "Circuit")
    click(app, "Reverse")
    before = editor.document.circuit()
    click(app, "Save")
    after = load_track(before.id)
    assert (len(after.layout.bumps), len(after.layout.obstacles)) == (3, 4)
    assert after.fingerprint == before.fingerprint


def test_a_long_circuit_is_rebuilt_off_the_frames_thread(app, monkeypatch):
    threads = []

    def noting_thread(layout):
        threads.append(threading.current_thread())
        return sketch(layout)

    for module in ("game.editor.sketch", "game.screens.editor.workbench"):
        monkeypatch.setattr(f"{module}.sketch", noting_thread)
    ring = (2000 * np.exp(2j * np.pi * np.arange(24) / 24)).tolist()
    editor = open_editor(app, Document(Layout(name="Long", points=tuple(Point(z.real, z.imag) for z in ring))))
    threads.clear()
    on_map(app, 2000, 2100, 2300)
    wait_for(app, lambda: editor.bench.sketch.layout == editor.document.layout)
    assert editor.bench.sketch.track.line["x"].max() == approx(2300, abs=20)
    assert threads and threading.main_thread() not in threads


def test_esc_cancels_the_baseline_and_leaves_the_waypoints_alone(app, no_processes, monkeypatch):
    def search_for_ever(*_):
        post(pygame.KEYDOWN, key=pygame.K_ESCAPE)
        while True:
            report("Finding the baseline", 0.5)
            time.sleep(0.01)

    monkeypatch.setattr("ai.runs.judging.find_baseline", search_for_ever)
    editor = open_editor(app)
    click(app, "Waypoints")
    click(app, "The baseline")
    wait_for(app, lambda: not app.jobs.busy)
    assert (app.screen, editor.tool.items) == (editor, ())


def test_stop_ends_the_workers_of_a_breeding(app, monkeypatch):
    monkeypatch.setattr(breeding, "MOST_WORKERS", 1)
    others = set(multiprocessing.active_children())
    editor = open_editor(app)
    click(app, "Breed rivals")
    dialog = app.screen
    wait_for(app, lambda: dialog.progress.text)
    (worker,) = set(multiprocessing.active_children()) - others
    press(app, "escape")
    assert app.screen is editor and dialog.job.pending
    click(app, "Breed rivals")
    assert app.screen.job is dialog.job
    click(app, "Stop")
    wait_for(app, lambda: dialog.job.done)
    assert (app.screen, dialog.stable, worker.is_alive()) == (editor, None, False)


def test_a_removed_track_leaves_the_list_at_once(app):
    save_track("mine", oval().layout)
    app.preferences.track = "mine"
    choose(app, "Tracks")
    click(app, "Remove")
    click(app, "Remove")
    assert {row.kind for row in app.screen.list.rows} == {"Shipped"}
    assert not own_files() and app.preferences.track != "mine"


def test_one_of_a_maps_circuits_is_picked_by_name_and_length(app, tmp_path):
    ways = [(closed(bean(120)), {"name": "Grand Prix"}), (closed(bean(120) / 2 + 2000), {"name": "Karts"})]
    (path := tmp_path / "map.geojson").write_text(as_features(ways))
    choose(app, "Tracks")
    app.screen.import_file(path)
    importing = app.screen
    wait_for(app, lambda: importing.track)
    picking = control(app, "Circuit")
    assert [picking.show(pick).split(",")[0] for pick in picking.values] == ["Grand Prix", "Karts"]
    press(app, "right")
    wait_for(app, lambda: importing.track.name == "Karts")
    click(app, "Add to my tracks")
    assert load_track("map").length_m == approx(importing.loops[importing.pick].length_m, rel=0.01)


def test_the_loops_that_a_note_lists_are_shown_to_pick_from(app, tmp_path):
    ring = bean(120)
    (path := tmp_path / "map.geojson").write_text(as_features([(closed(ring), {}), (ring[[10, 30]], {})]))
    choose(app, "Tracks")
    app.screen.import_file(path)
    importing = app.screen
    wait_for(app, lambda: importing.track)
    taken, short_cut = importing.loops.values()
    assert importing.track.length_m == approx(taken.length_m, rel=0.01)
    importing.menu.focused = control(app, "Circuit")
    press(app, "right")
    wait_for(app, lambda: importing.track.length_m == approx(short_cut.length_m, rel=0.01))


def test_waypoints_are_moved_slowed_timed_and_kept(app, no_processes):
    save_track("mine", oval().layout)
    tool = open_editor(app, Document.open("mine")).tools[-1]
    click(app, "Waypoints")
    click(app, "The baseline")
    centre = complex(*tool.items[5][:2])
    on_map(app, centre, centre + 2)
    on_map(app, centre + 2 + complex(*tool.items[5][2:4]) / 2, centre + 2 + 8 + 9j)
    slide(app, "Target speed", 10)
    assert tool.items[5] == approx((centre.real + 2, centre.imag, 16, 18, 4.5), abs=0.8)
    click(app, "Time them")
    (alone,) = judge(Course(load_track("mine"), load_car("rally")), [Driver(waypoints=tool.items)], Workers(0))
    assert tool.timed.timing.driver.mean_s == alone.mean_s != tool.timed.timing.baseline.mean_s
    click(app, "Save")
    assert waypoints_path("mine", "rally").is_file()
    assert Document.open("mine").state.waypoints == {"rally": tool.items}


def test_a_dropped_circuit_is_shown_with_its_notes_and_then_added(app, tmp_path):
    (path := tmp_path / "Club Loop.csv").write_text(as_csv(bean(60), header="x,y"))
    pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(path)))
    wait_for(app, lambda: getattr(app.screen, "track", None))
    assert "no widths" in app.screen.notes[0]
    assert control(app, "Add to my tracks").enabled and not own_files()
    click(app, "Add to my tracks")
    assert app.preferences.track == "club-loop"
    wait_for(app, lambda: app.screen.list.selected.name == "Club Loop")


def test_the_game_opens_though_its_last_track_cannot_be_lapped(window, home):
    save_track("walled", oval(obstacles=(Obstacle("block", 0, 72, 2, 30),)).layout)
    (home / "settings.json").write_text('{"track": "walled"}')
    with closing(load_game(window)) as app:
        assert app.preferences.track == "walled"


def test_the_import_command(tmp_path, capsys):
    (path := tmp_path / "loop.csv").write_text(as_csv(bean(60) / 2))
    assert main(["import", str(path), "--id", "big", "--scale", "4", "--width", "9", "--reverse", "--json"]) == 0
    report, track = json.loads(capsys.readouterr().out), load_track("big")
    assert (report["id"], report["length_m"], report["notes"]) == ("big", approx(2100, rel=0.01), [])
    assert track.line["half_width_m"] == approx(4.5)
    assert track.line["curvature"].sum() < 0
    assert main(["import", str(path), "--id", "../big"]) == 2
    assert "cannot be a track's id" in capsys.readouterr().err
    assert list(own_files()) == ["big"]


def test_a_track_that_the_baseline_cannot_lap_can_be_test_driven(app):
    editor = open_editor(app, Document(oval(obstacles=(Obstacle("block", 0, 72, 2, 30),)).layout))
    click(app, "Test drive")
    assert app.screen is not editor and app.screen.race.player and not app.notice
