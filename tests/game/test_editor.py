import json
from contextlib import closing

import numpy as np
import pygame
import pytest
from pytest import approx

from ai.library import setting_fingerprint
from ai.line import POINT
from assets.files import InputError
from benchmarks.mouse import click, control, drag, on_map, slide
from benchmarks.scripted_player import FRAME_S
from game.cli import main
from game.editor import breeding
from game.editor.document import Document
from game.race.lap import Lap
from game.race.saved_laps import earlier_best_s, load_best, save_lap
from game.screens.dialogs import Dialog
from game.screens.editor.editor import EditorScreen
from game.screens.editor.tracks import TracksScreen
from game.screens.loading import load_game
from game.storage.drafts import load_drafts, waypoints_path
from game.storage.drivers import known_drivers
from game.storage.stables import stable_for
from tests.game.window import choose, press, wait_for
from tests.scenes import oval
from tests.tracks.surveys import as_csv, bean
from tracks.layout import Obstacle
from tracks.library import own_files, save_track, shipped_files
from tracks.track import load_track

LOOP = [-45j, 55 - 35j, 65 + 10j, 20 + 30j, -45 + 35j, -65 - 20j]


def open_editor(app, document=None):
    app.show(editor := EditorScreen(app, TracksScreen(app), document or Document(oval().layout)))
    editor.scenery = False
    app.frame(FRAME_S)
    return editor


def test_a_track_is_drawn_saved_bred_for_and_raced_by_mouse(app, road, monkeypatch):
    monkeypatch.setattr(breeding, "SECONDS_RANGE", (0.1, 0.1))
    monkeypatch.setattr(breeding, "MOST_WORKERS", 0)
    choose(app, "Tracks")
    click(app, "Draw a track")
    editor = app.screen
    editor.scenery = False
    for place in (*LOOP, LOOP[0]):
        on_map(app, place)
    click(app, "Save")
    track = load_track("my-track")
    assert [complex(p.x, p.y) for p in track.layout.points] == approx(LOOP, abs=0.5)

    click(app, "Test drive")
    assert len(app.screen.race.scores) == 1
    press(app, "escape")
    assert app.screen is editor

    click(app, "Breed rivals")
    wait_for(app, lambda: app.screen.stable)
    click(app, "Race them")
    stable, race = stable_for(track, road), app.screen.race
    assert stable.drivers[0].mean_s < stable.baseline_s
    assert {s.entrant.driver_id for s in race.scores if not s.entrant.is_player} <= {d.id for d in stable.drivers}
    while race.time_s < 5:
        app.update(0.1)
    assert race.cars["lap"]["distance_m"].max() > 20

    save_lap(track, road, Lap(21.5, np.array([(0,) * 8, (1,) * 8], POINT)))
    app.show(editor)
    slide(app, "Width", 15)
    click(app, "Save")
    edited = load_track("my-track")
    (kept,) = known_drivers(edited, road)
    assert kept.fingerprint == setting_fingerprint(track, road) != setting_fingerprint(edited, road)
    assert (stable_for(edited, road), load_best(edited, road), earlier_best_s(edited, road)) == (None, None, 21.5)


def test_the_road_and_things_are_edited_and_every_step_is_undone(app):
    editor = open_editor(app, Document())
    document = editor.document
    on_map(app, *(70 * np.exp(1j * np.linspace(0, 2 * np.pi, 60))))
    assert document.track.length_m == approx(2 * np.pi * 70, rel=0.01)
    assert not editor.tool.drawing
    states = [document.state]

    def changed():
        assert document.state != states[-1]
        states.append(document.state)
        return document.track

    count, spot = len(document.layout.points), complex(*document.track.pose_at(45)[:2])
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


def test_waypoints_are_moved_slowed_timed_and_kept(app, no_processes):
    save_track("mine", oval().layout)
    tool = open_editor(app, Document.open("mine")).tools[-1]
    click(app, "Waypoints")
    click(app, "The baseline")
    wait_for(app, lambda: tool.waypoints)
    centre = complex(*tool.waypoints[5][:2])
    on_map(app, centre, centre + 2)
    on_map(app, centre + 2 + complex(*tool.waypoints[5][2:4]) / 2, centre + 2 + 8 + 9j)
    slide(app, "Target speed", 10)
    assert tool.waypoints[5] == approx((centre.real + 2, centre.imag, 16, 18, 4.5), abs=0.8)
    click(app, "Time them")
    wait_for(app, lambda: tool.timed)
    assert tool.timed.timing.driver.mean_s > tool.timed.timing.baseline_s
    click(app, "Save")
    assert waypoints_path("mine", "road").is_file()
    assert Document.open("mine").state.waypoints == {"road": tool.waypoints}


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
