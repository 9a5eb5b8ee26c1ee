"""Each mode, through the real event loop."""

import importlib
import math
import re
import threading

import numpy as np
import pygame
import pytest
from pytest import approx

from assets.files import InputError
from assets.folders import ROOT
from assets.progress import report
from game.drawing.caption import CAPTION_HEIGHT
from game.drawing.hud import gap_text, tower_row
from game.drawing.readouts import clock
from game.race.laps.records import best_lap
from game.race.modes.championship import CHAMPIONSHIPS, Championship, first_round
from game.race.points import POINTS
from game.race.race import Race
from game.race.replays.saved import saved_replays
from game.race.session import Session
from game.race.setup import RaceSetup
from game.screens.kit import pictures
from game.screens.kit.browser import BrowserScreen
from game.screens.modes import records
from game.screens.modes.championship import RoundScreen, StandingsScreen
from game.screens.race import RaceScreen
from game.screens.racing.replay import ReplayScreen
from game.screens.racing.results import ResultsScreen
from game.storage.bots import bots_folder
from game.storage.drivers import find_driver
from game.widgets.canvas import Canvas
from physics.course import Course
from tests.game.window import autopilot, choose, finish, post, press, run, settle, texts_on_show, wait_for
from tests.scenes import modified
from tests.wine import needs_encryption


def click(game, at):
    post(pygame.MOUSEBUTTONDOWN, pos=Canvas(game.surface).pixels(at), button=1)
    post(pygame.MOUSEBUTTONUP, pos=(0, 0), button=1)
    game.frame(0)


def test_a_quick_race_from_pole_is_saved_as_a_replay_that_shows_the_same_race(game):
    game.preferences.grid, game.preferences.damage = 1, False
    press(game, "return return")
    racing, race = game.screen, game.screen.race
    assert (race.player.index, len(race.scores), race.world.rules[0].damage) == (0, 3, False)
    autopilot(racing)
    run(game, 20, lambda: race.time_s > 9)
    first, _, last = race.standings()
    mark_m, then_s, where = race.cars[first.index].lap.distance_m, race.time_s, race.cars["x"].copy()
    while race.cars[last.index].lap.distance_m < mark_m:
        game.update(0.02)
    assert float(gap_text(race, first, last)) == approx(race.time_s - then_s, abs=0.25)
    finish(game)

    choose(game, "Main menu")
    choose(game, "Watch")
    press(game, "down return space")
    viewer, playback = game.screen, game.screen.playback
    assert isinstance(viewer, ReplayScreen)
    playback.seek(then_s)
    run(game, 0.5)
    assert playback.race.time_s == then_s, "it is paused"
    assert playback.poses()[:, 0] == approx(where, abs=0.02)
    press(game, "left")
    assert playback.race.time_s == approx(then_s - 2)
    followed = viewer.scene.subject
    press(game, "up tab o o space")
    began_s = playback.race.time_s
    run(game, 1)
    assert playback.race.time_s - began_s == approx(2)
    assert viewer.shown.index == viewer.scene.subject != followed
    assert playback.race.intent(1).genome.waypoints == approx(race.intent(1).genome.waypoints, abs=1e-3)
    click(game, (Canvas(game.surface).width / 2 - 58, 636 - CAPTION_HEIGHT))  # the far end of the timeline
    assert playback.race.time_s == playback.replay.last_s
    assert playback.race.player.time_s == race.player.time_s
    assert playback.race.dust.seed == race.dust.seed
    assert game.notice == ""


def test_a_time_trial_times_flying_laps_and_keeps_the_best_as_a_ghost_and_a_record(game):
    game.preferences.coach = True
    choose(game, "Time trial")
    press(game, "return")
    trial, race = game.screen, game.screen.race
    autopilot(trial, 0.7)
    run(game, 30, lambda: race.timing)
    assert race.lap_s < 0.11 < race.cars[0].speed_ms - 10
    assert [ghost[0] for ghost in trial.stopwatch.ghosts("both")] == ["BRONZE LAP"]
    run(game, 40, lambda: len(race.splits_s) == 2)
    splits = list(race.splits_s)
    assert trial.stopwatch.delta_s > 1
    run(game, 40, lambda: trial.stopwatch.record)
    slow = trial.stopwatch.record
    assert np.cumsum(slow.sectors(race.track.length_m)) == approx([*splits, race.player.laps[0][0]], abs=0.01)
    assert trial.messages[0].current().headline == "NEW RECORD"
    assert (
        0
        < sum(loss.lost_s for loss in trial.coach.losses[0])
        <= slow.time_s - trial.coach.champions[race.models[0]].time_s + 0.1
    )
    assert trial.coach.losses[0][0].apex_ms > 1

    run(game, 4)
    (_, _, (x, y, _)) = trial.stopwatch.ghosts("both")[1]
    assert trial.stopwatch.delta_s == approx(0, abs=0.1)
    assert math.hypot(x - race.cars[0].x, y - race.cars[0].y) < 2, "the same driving keeps level with its ghost"
    autopilot(trial, 0.9)
    race.cars[0].lap.valid = False
    run(game, 40, lambda: len(race.player.laps) == 2)
    assert race.player.laps[1][0] < slow.time_s
    assert trial.stopwatch.record is slow, "a lap with a cut sets no record"
    settle(game)
    points = best_lap(race.course_of(race.player))
    assert np.diff(points["time_s"]) == approx(0.05, abs=0.002)
    assert points["distance_m"][[0, -1]] == approx([0, race.track.length_m], abs=1.5)

    press(game, "escape up return")
    choose(game, "Time trial")
    choose(game, "Records")
    wait_for(game, lambda: [record.own_s for record in game.screen.records] == [slow.time_s, None])


def test_a_championship_is_saved_between_races_and_adds_up_its_points(game):
    choose(game, "Championship")
    press(game, "return")
    first = game.screen.race
    assert first.player.index == 11
    finish(game)
    choose(game, "Main menu")

    choose(game, "Championship")
    choose(game, "Standings")
    place = first.standings().index(first.player)
    choose(game, "Race round 2")
    assert isinstance(game.screen, RoundScreen)
    second = game.screen.race
    assert (second.track.id, second.player.index) == ("wide", 11 - place)
    finish(game)
    choose(game, "Standings")
    assert isinstance(game.screen, StandingsScreen)
    assert game.screen.championship.over
    rows = game.screen.championship.standings()
    assert (len(rows), sum(row.points for row in rows)) == (12, 2 * sum(POINTS))
    own = next(row for row in rows if row.driver.is_player)
    assert own.places == [place + 1, second.standings().index(second.player) + 1]
    ended = game.screen.championship
    assert ended.name == "Oval Cup"
    choose(game, "The podium")
    run(game, 3)
    assert {row.driver.name.upper() for row in rows[:3]} <= set(texts_on_show(game))
    press(game, "return")
    assert game.screen.setup.file.state.difficulty == ended.sequel(0).difficulty


def test_on_a_split_screen_each_player_has_their_own_keys_or_pad_and_pane(game):
    choose(game, "Play together")
    choose(game, "Split screen")
    post(pygame.CONTROLLERBUTTONDOWN, instance_id=7, button=pygame.CONTROLLER_BUTTON_A)
    game.update(0)
    press(game, "up return return")
    racing, race = game.screen, game.screen.race
    one, two = (race.cars[score.index] for score in race.players)
    assert len({score.entrant.livery for score in race.scores}) == 3
    post(pygame.KEYDOWN, key=pygame.K_UP)
    run(game, 4)
    assert one.speed_ms < 0.1 < 1 < two.speed_ms
    post(pygame.KEYUP, key=pygame.K_UP)
    post(pygame.CONTROLLERAXISMOTION, instance_id=7, axis=pygame.CONTROLLER_AXIS_TRIGGERRIGHT, value=32767)
    run(game, 0.3)
    assert one.controls.throttle > 0 == two.controls.throttle
    press(game, "backspace o")
    assert [score.resets for score in race.players] == [0, 1]
    assert all(view.sees(car.x, car.y) for view, car in zip(racing.scene.views, (one, two), strict=True))
    finish(game)
    assert all(score.time_s for score in race.players)


def test_the_results_of_a_split_screen_name_who_set_the_record(game, small, road):
    game.start_race(RaceSetup(small, road, laps=1, rivals=0, players=4))
    racing = game.screen
    autopilot(racing, 0.6)
    racing.race.pilots.pilots[2].pace = 0.9
    run(game, 90, lambda: isinstance(game.screen, ResultsScreen))
    best_s = racing.race.players[2].best_s
    assert f"Player 3's new lap record is {clock(best_s)}." in texts_on_show(game)


def test_a_bot_that_fails_scores_no_points_in_a_championship(circuits):
    bots_folder().mkdir(parents=True)
    for name in ("a.py", "b.py"):
        (bots_folder() / name).write_text("def drive(senses):\n    raise ValueError\n")
    cup = Championship(
        name="Cup", tracks=("wide",), car="road", laps=1, difficulty="easy", damage=False, seed=1, bots=("a.py", "b.py")
    )
    mode = first_round(cup)
    session = Session(mode, Race(mode.plan()))
    session.race.pilots.pilots["driving"][session.race.player.index] = True
    session.run_until_settled()
    session.save_now()
    (saved,) = CHAMPIONSHIPS.read_all().values()
    *finishers, first_bot, second_bot = saved.standings()
    assert [row.points for row in finishers] == list(POINTS[:10])
    assert [(row.driver.is_guest, row.places, row.points) for row in (first_bot, second_bot)] == [(True, [None], 0)] * 2


def test_skipping_to_the_flag_does_not_hold_up_saves_and_can_be_given_up(game, small, road, monkeypatch):
    game.start_race(RaceSetup(small, road, laps=99, rivals=3, players=0))
    racing = game.screen

    def give_up_after_a_save(job, heading):
        assert game.jobs.save(lambda: None).wait(60) and not job.done
        job.cancel()
        job.wait()

    monkeypatch.setattr(game, "wait", give_up_after_a_save)
    press(game, "escape")
    choose(game, "Skip to the flag")
    left_at_s = racing.race.time_s
    run(game, 1)
    assert game.screen is racing and racing.race.time_s == approx(left_at_s + 1, abs=0.02)


@needs_encryption
def test_the_games_own_modes_override_only_the_hooks_that_the_manual_lists():
    manual = (ROOT / "docs" / "tasks" / "own-mode.md").read_text("utf-8")
    hooks = {name for row in re.findall(r"(?m)^\| (`.*?) \|", manual) for name in re.findall(r"`(\w+)`", row)}
    importlib.import_module("game.app")
    importlib.import_module("game.screens.online.race")
    screens = [kind for kind in RaceScreen.__subclasses__() if kind.__module__.startswith("game.")]
    assert len(screens) >= 5
    for kind in screens:
        overridden = {name for name in vars(kind) if hasattr(RaceScreen, name) and not name.startswith("_")}
        assert overridden <= hooks, kind
        assert not kind.__subclasses__()


def examples_in(page):
    return re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))


def test_the_maintainers_examples_run(capsys, home):
    for page in ("maintaining/architecture.md", "maintaining/extending.md"):
        exec("\n".join(examples_in(page)), {})
    printed = capsys.readouterr().out
    assert printed.count("Finished") == 3 and "Brake later" in printed
    assert len(list((home / "replays").iterdir())) == 1


def test_the_manuals_mode_is_shown_to_its_results(game, small, road, capsys):
    names = {}
    exec(examples_in("tasks/own-mode.md")[0], names)
    game.start_race(names["FirstToTwoLaps"](small, road, laps=9, rivals=1))
    race = game.screen.race
    run(game, 120, lambda: isinstance(game.screen, ResultsScreen))
    assert max(len(score.laps) for score in race.scores) == 2
    assert capsys.readouterr().out.count("Finch") == 2


def test_a_race_to_watch_follows_the_first_guest_and_then_any_car(game, small, road):
    guest = find_driver("baseline", Course(small, road))
    game.start_race(RaceSetup(small, road, laps=1, rivals=3, players=0, guests=(guest,)))
    racing = game.screen
    assert (racing.race.players, racing.scene.subject) == ([], 0)
    press(game, "o tab")
    assert racing.shown.index == racing.scene.subject == 1
    click(game, tower_row(2).center)
    assert racing.scene.subject == 2
    post(pygame.WINDOWFOCUSLOST)
    run(game, 60, lambda: isinstance(game.screen, ResultsScreen))
    assert racing.race.over
    assert best_lap(Course(small, road)) is None


def test_a_picker_offers_the_tracks_that_are_there_now_and_reports_a_broken_one(game, circuits):
    (circuits / "new.json").write_bytes((circuits / "wide.json").read_bytes())
    (circuits / "wide.json").write_text("{")
    press(game, "return")
    assert list(game.screen.picker.tracks) == ["foothills", "new", "foothills-reversed", "new-reversed"]
    assert "wide.json" in game.notice


def test_a_penalty_is_run_off_in_the_background_and_a_cancelled_restart_changes_nothing(game, monkeypatch):
    choose(game, "Championship")
    press(game, "return")
    racing = game.screen
    race = racing.race
    race.pilots.pilots["pace"] = 0.5
    race.cars[race.player.index].lap.penalty_s = 100
    monkeypatch.setattr("game.race.session.LONGEST_RUN_ON_S", 0)  # as when the player does not wait for the results
    finish(game)
    assert not race.over
    saving = threading.Event()
    game.save(lambda: saving.wait(60))
    monkeypatch.setattr(game, "load", lambda build: None)  # as when the player presses Esc
    choose(game, "Restart")
    left_at_s = race.time_s
    run(game, 1)
    assert race.time_s == left_at_s, "only the job steps the race"
    saving.set()
    settle(game)
    assert race.over
    ((_, replay),) = saved_replays()
    assert all(runner.time_s for runner in replay.runners)
    run(game, 1)
    choose(game, "Main menu")
    settle(game)
    (saved,) = CHAMPIONSHIPS.read_all().values()
    (order,) = saved.results
    assert order[-1].is_player


@pytest.mark.parametrize("route", [[], ["Options"], ["Options", "Controls"], ["Replay so far"]])
def test_every_screen_over_a_race_lets_it_save(game, monkeypatch, route):
    press(game, "return return")
    left = []
    monkeypatch.setattr(game.screen, "leave", lambda: left.append(game.screen))
    press(game, "escape")
    for label in route:
        choose(game, label)
    game.screen.leave()
    assert left == [game.screen]


def test_a_row_of_records_says_whether_it_is_waiting_being_found_or_unreadable(game, monkeypatch):
    go_on = threading.Event()

    def find(course):
        report("Finding the baseline", 0.4)
        go_on.wait(60)
        if course.track.id == "wide":
            raise InputError("unreadable")
        return records.Record(course.track)

    def notes():
        return [record.note for record in game.screen.records]

    monkeypatch.setattr(records, "_find_record", find)
    game.show(records.RecordsScreen(game, game.screen))
    wait_for(game, lambda: sorted(notes()) == ["Finding the baseline: 40%", "Waiting…"])
    go_on.set()
    wait_for(game, lambda: notes() == ["", "The times could not be read"])


def test_the_browser_lists_the_last_folder_asked_for_and_picks_a_file(game, tmp_path):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
    for name in ("driver.json", ".hidden.json", "notes.txt"):
        (tmp_path / "second" / name).touch()
    picked = []
    browser = BrowserScreen(game, game.screen, "Import", picked.append)
    game.show(browser)
    for name in ("first", "second"):
        browser.take_drop(tmp_path / name)
        game.update(0)
    wait_for(game, lambda: browser.folder == tmp_path / "second")
    assert [entry.name for entry in browser.menu.focused.rows] == ["Up one folder", "driver.json"]
    press(game, "down return")
    assert picked == [tmp_path / "second" / "driver.json"]


def test_a_car_is_first_painted_off_the_frame(game, monkeypatch):
    press(game, "return")
    on_the_frame = []

    def portrait(*_):
        on_the_frame.append(threading.current_thread() is threading.main_thread())
        return pygame.Surface((1, 1))

    monkeypatch.setattr(pictures, "portrait", portrait)
    game.screen.picker.add_car(modified())
    game.preferences.car = "modified"
    wait_for(game, lambda: on_the_frame)
    game.frame(0)
    assert on_the_frame == [False]
