"""Bots, a fitness file, telemetry and tournaments, as their users meet them."""

import csv
import json
import multiprocessing
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from ai.bots.bot import EXAMPLES
from ai.bots.senses import RANGE_ANGLES_DEG, ROAD_DISTANCES_M, senses_from
from ai.bots.sensors import Sensors
from ai.library import read_driver
from assets.files import InputError
from assets.folders import ROOT
from game.cli import main
from game.race.live import LiveRace
from game.race.race import Race
from game.race.replays.saved import read_replay, saved_replays
from game.race.setup import RaceSetup
from game.storage.bots import bots_folder, named_bot
from game.storage.database import database
from game.training.run import Assignment, Run
from physics.course import Course
from physics.world import World
from tests.game.window import autopilot, choose, post, press, run, settle, texts_on_show, use, wait_for
from tests.released.setting import copy_data

FOLLOWER = EXAMPLES / "follower.py"
PRELUDE = "import os, re, sys, time\nfrom ai.bots import Controls\ndef drive(senses):\n    if senses.speed_ms > 5:\n"


@pytest.fixture(autouse=True)
def quick_processes(fork_server, monkeypatch):
    if fork_server:
        monkeypatch.setattr("ai.bots.process.multiprocessing", SimpleNamespace(get_context=lambda _: fork_server))


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def failing(statement):
    """A bot that gets under way, and then does this on line 5."""
    return f"{PRELUDE}        {statement}\n    return Controls(throttle=1)\n"


def marking(mark):
    return f"open({str(mark)!r}, 'w').close()\n{FOLLOWER.read_text('utf-8')}"


def rows_of(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_senses_agree_with_the_geometry(small, road):
    world = World(small, road, 3, traffic=True)
    world.start(0, 0, 2.0, 10.0)
    world.start(1, 20, 0.0, 4.0)
    world.start(2, -8, 0.0, 10.0)
    senses = senses_from(Sensors(small, world.cars, [0], traffic=True).read()[0])
    assert (senses.speed_ms, senses.slide_ms, senses.offset_m, senses.road_angle) == pytest.approx(
        (10, 0, 2, 0), abs=0.01
    )
    left_m, right_m = (senses.ranges_m[RANGE_ANGLES_DEG.index(angle)] for angle in (90, -90))
    assert (left_m, right_m) == pytest.approx((11.5 - 2, 11.5 + 2), abs=0.8)
    for distance_m, point in zip(ROAD_DISTANCES_M, senses.road, strict=True):
        x, y, _ = small.pose_at(distance_m)
        assert (point.ahead_m, point.left_m) == pytest.approx((x, y - 2), abs=0.6)
        assert point.curvature > 0
    behind, ahead = senses.cars
    assert (behind.ahead_m, ahead.ahead_m, ahead.ahead_ms) == pytest.approx((-8, 20, -6), abs=0.3)
    assert senses_from(Sensors(small, world.cars, [0], traffic=False).read()[0]).cars == ()


@pytest.mark.parametrize("example", ["follower.py", "feeler.py"])
def test_the_examples_lap_and_a_seed_fixes_their_times(evolap, on_oval, example):
    first, again = (evolap(f"evaluate {on_oval} --driver {example} --laps 1 --seed 3") for _ in range(2))
    assert first == again
    assert first["mean_s"] < 30 and not first["barrier_hits"]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit()", "SystemExit"),
        ("input()", "EOFError"),
        ("import multiprocessing; multiprocessing.Pool(1)", "daemonic processes are not allowed to have children"),
        ("return None", "it returned None, not Controls"),
        ("return 1, 0, 0, 0", "not Controls"),
        ("return Controls(steer=float('nan'))", "not four finite numbers"),
        ("return Controls(steer='left')", "not four finite numbers"),
        ("while True: pass", "it hung"),
        ("re.match('(a+)+b', 'a' * 99)", "it hung"),
        ("time.sleep(0.2)", "thought for too long"),
    ],
)
def test_a_bot_that_fails_retires_with_its_line_and_the_race_goes_on(evolap, on_oval, monkeypatch, statement, cause):
    if "hung" in cause or "long" in cause:
        monkeypatch.setattr("ai.bots.process.SAVED_THINKING_S", 0.5)
    bot = write("bäd/böt.py", failing(statement))
    winner, retired = evolap(f"race --headless {on_oval} --drivers {bot},baseline --laps 1")["results"]
    assert winner["time_s"] and not winner["retired"]
    assert retired["time_s"] is None
    assert retired["retired"].startswith("böt.py, line 5: ") and cause in retired["retired"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def drive(senses)\n", "bot.py, line 1: SyntaxError"),
        ("\nimport nothing_of_the_kind\n", "bot.py, line 2: ModuleNotFoundError"),
        ("drive\0 = 1", "bot.py: it is not a text file"),
        ("", "bot.py has no function called `drive`"),
        (failing("os._exit(1)"), "bot.py: its process ended"),
    ],
)
def test_evaluate_names_what_is_wrong_with_a_bot(evolap, on_oval, source, cause):
    assert cause in evolap(f"evaluate {on_oval} --driver {write('bot.py', source)}", status=2)


def test_an_error_in_a_module_beside_the_bot_is_named_too(evolap, on_oval):
    write("_aim.py", "def aim():\n    return 1 / 0\n")
    bot = write("bot.py", "import _aim\n\ndrive = lambda senses: _aim.aim()\n")
    assert "bot.py, line 3: in _aim.py, line 2: ZeroDivision" in evolap(f"evaluate {on_oval} --driver {bot}", status=2)


def test_evaluate_says_where_a_bot_got_stuck(on_oval, capsys):
    bot = write("idle.py", "from ai.bots import Controls\ndrive = lambda senses: Controls()\n")
    assert main(f"evaluate {on_oval} --driver {bot}".split()) == 0
    assert re.search(r"no further than \d+ m into the lap that is discarded", capsys.readouterr().err)


def test_a_bot_that_never_moves_retires(evolap, on_oval):
    bot = write("idle.py", "from ai.bots import Controls\ndrive = lambda senses: Controls()\n")
    (result,) = evolap(f"race --headless {on_oval} --drivers {bot}")["results"]
    assert result["retired"] == "it keeps getting stuck"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bot_is_read_as_editors_save_it_and_may_print_and_import(evolap, on_oval, encoding):
    shutil.copy(FOLLOWER, write("bots/_steering.py", ""))
    Path("bots/bot.py").write_text("from _steering import drive\r\nprint('é')\r\n", encoding)
    assert evolap(f"evaluate {on_oval} --driver bots/bot.py --laps 1")["mean_s"]


@pytest.mark.parametrize(
    "line", ["evaluate --laps 1 --driver", "train --population 4 --generations 1 --workers 1 --fitness"]
)
def test_what_a_c_library_prints_goes_to_standard_error(on_oval, monkeypatch, line):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    library = "ctypes.cdll.ucrtbase" if sys.platform == "win32" else "ctypes.CDLL(None)"
    write(
        "noisy.py",
        f"import ctypes\nfrom ai.bots import Controls\n{library}.puts(b'from C')\nprint('from Python')\n"
        "drive = lambda senses: Controls()\nfitness = lambda trial: -trial.mean_s\n",
    )
    command = [sys.executable, ROOT / "main.py", *f"{line} noisy.py {on_oval} --json".split()]
    ended = subprocess.run(command, capture_output=True, check=True)
    assert "laps" in json.loads(ended.stdout)
    assert b"from C" in ended.stderr and b"from Python" in ended.stderr


def test_a_seed_fixes_every_generator_that_the_manual_names(evolap, on_oval):
    draws = "random.random(), numpy.random.random(), numpy.random.default_rng(SEED).random()"
    write("dice.py", f"import random, numpy\nraise Exception({draws})")
    first, again, other = (
        re.findall(r"0\.\d+", evolap(f"evaluate {on_oval} --driver dice.py --seed {seed}", 2)) for seed in (1, 1, 2)
    )
    assert first == again and len(first) == 3
    assert not set(first) & set(other)


def test_the_frames_go_on_while_a_bot_thinks(small, road, tmp_path):
    signal = tmp_path / "go on"
    write(tmp_path / "slow.py", failing(f"while not os.path.exists({str(signal)!r}): time.sleep(0.01)"))
    setup = RaceSetup(small, road, rivals=0, players=0, guests=(named_bot(str(tmp_path / "slow.py")),))
    live = LiveRace(Race(setup.plan()))
    while live.race.cars[0].speed_ms <= 5 or live.race.is_ready(0.2):
        live.race.step()
    held_s = live.race.time_s
    live.advance(0.1)
    assert live.race.time_s == held_s
    signal.touch()
    live.race.step()
    assert live.race.time_s > held_s and not live.race.scores[0].retired


def test_a_bot_runs_in_the_game_only_once_it_is_ticked_and_never_in_a_replay(
    game, tmp_path, no_processes, brief_breeding
):
    mark = tmp_path / "ran"
    bot = Path(write(bots_folder() / "mine.py", marking(mark)))
    post(pygame.DROPFILE, file=str(bot))
    wait_for(game, lambda: "is code, and was not run" in game.notice)
    for label in ("Race", "More options", "Choose the field"):
        choose(game, label)
    wait_for(game, lambda: game.screen.lineup.summary)
    for label in ("Advanced", "Bots"):
        choose(game, label)
    wait_for(game, lambda: game.screen.drivers.rows)
    drivers = game.screen.drivers
    drivers.fill(drivers.rows, [row.driver.id for row in drivers.rows].index("mine.py"))
    assert not mark.exists()
    workers = set(multiprocessing.active_children())
    press(game, "space escape escape escape escape")
    choose(game, "Start")
    racing = game.screen
    assert mark.exists()
    autopilot(racing)
    press(game, "o")
    assert {"MINE", "A bot, and what it senses"} <= set(texts_on_show(game))
    run(game, 200, lambda: racing.race.over)
    assert next(score for score in racing.race.scores if score.entrant.is_bot).time_s

    mark.unlink()
    racing.watch_replay()
    replaying = game.screen
    replaying.follow(next(score for score in replaying.scene.live.race.scores if score.entrant.is_bot))
    press(game, "o")
    assert replaying.overlay_subject().sensed
    assert not mark.exists()
    assert set(multiprocessing.active_children()) <= workers


def test_a_championship_keeps_its_bot_by_name(game):
    game.preferences.field["follower.py"] = True
    choose(game, "Championship")
    choose(game, "Start")
    before = game.screen.setup.file.state
    assert (before.bots, before.guests) == (("follower.py",), ())
    assert sum(score.entrant.is_bot for score in game.screen.race.scores) == 1


def test_no_other_command_runs_a_bot(evolap, on_oval, tmp_path):
    mark = tmp_path / "ran"
    bot = write("pool/bot.py", marking(mark))
    evolap(f"train {on_oval} --shared pool --population 4 --generations 1")
    for command in (f"train {on_oval} --from {bot}", f"drivers import {bot}"):
        assert "is code, and was not run" in evolap(command, status=2)
    assert not mark.exists()


@pytest.mark.parametrize("method", ["tuned", "classic"])
def test_a_fitness_file_decides_what_is_bred(evolap, on_oval, method):
    def lap_s(sign):
        write("goal.py", f"def fitness(trial):\n    print('scored')\n    return {sign}trial.mean_s\n")
        line = f"train {on_oval} --method {method} --fitness goal.py --population 12 --generations 4 --out best.json"
        return evolap(line)["champion_s"]

    assert lap_s("-") < 0.98 * lap_s("+")
    assert read_driver(Path("best.json")).fitness == "goal.py"


def test_a_fitness_file_gives_the_same_driver_with_any_workers(on_oval, forked_workers, short_trials):
    write("goal.py", "fitness = lambda trial: trial.slide_s - trial.worst_s")
    for workers in (1, 2):
        line = (
            f"train {on_oval} --fitness goal.py --population 6 --generations 2 --workers {workers} --out {workers}.json"
        )
        assert main(line.split()) == 0
    assert read_driver(Path("1.json")).waypoints == read_driver(Path("2.json")).waypoints


def test_a_run_with_a_fitness_file_only_resumes_when_that_is_named(evolap, on_oval, small, road):
    train = f"train {on_oval} --population 4"
    write("goal.py", "def fitness(trial):\n    return -trial.best_s\n")
    evolap(f"{train} --fitness goal.py --generations 1")
    assert "--fitness goal.py" in evolap(f"{train} --resume --generations 2", status=2)
    with pytest.raises(InputError, match="only resumes with"):
        Run(Assignment(Course(small, road), database().checkpoint(1).settings, run_id=1), None)
    for wrong, cause in (("return trial.speed", "AttributeError"), ("return None", "it returned None")):
        write("goal.py", f"def fitness(trial):\n    {wrong}\n")
        assert f"goal.py, line 2: {cause}" in evolap(f"{train} --fitness goal.py --resume --generations 2", status=2)
    write("goal.py", "def fitness(trial):\n    return -trial.best_s\n")
    assert evolap(f"{train} --fitness goal.py --resume --generations 2")["generations"] == 2
    assert [row["fitness"] for row in evolap(f"drivers list {on_oval}")] == ["goal.py"]


@pytest.mark.parametrize("edited", ["aim.py", "aim_weights.py"])
def test_resuming_says_once_that_the_fitness_has_changed(on_oval, forked_workers, short_trials, capsys, edited):
    def warns(options):
        assert main(f"train {on_oval} --fitness aim.py --population 4 --workers 1 {options}".split()) == 0
        sys.modules.pop("aim_weights")  # as a new process would start without it
        sys.path.remove(str(Path.cwd()))
        return "aim.py has changed since it scored generation" in capsys.readouterr().err

    write("aim.py", "import aim_weights\n\nfitness = lambda trial: aim_weights.PACE * trial.best_s\n")
    write("aim_weights.py", "PACE = -1\n")
    assert not warns("--generations 1") and not warns("--resume --generations 2")
    write(edited, Path(edited).read_text("utf-8") + "PACE = 1\n")
    assert warns("--resume --generations 3") and not warns("--resume --generations 4")


def test_telemetry_agrees_with_the_lap_and_with_physics(evolap, on_oval, small, road):
    result = evolap(f"evaluate {on_oval} --driver baseline --laps 1 --telemetry lap.csv")
    assert result == evolap(f"evaluate {on_oval} --driver baseline --laps 1")
    lap = [row for row in rows_of("lap.csv") if row["lap"] == "1"]
    column = {name: np.array([float(row[name]) for row in lap]) for name in lap[0] if name not in ("driver", "tyres")}
    assert len(lap) / 20 == pytest.approx(result["mean_s"], abs=0.06)
    assert column["distance_m"][-1] == pytest.approx(small.length_m, abs=2)
    assert np.hypot(np.diff(column["x_m"]), np.diff(column["y_m"])) * 20 == pytest.approx(
        column["speed_m_s"][1:], rel=0.03
    )
    loads_n = {name: values.mean() for name, values in column.items() if name.startswith("load_")}
    assert sum(loads_n.values()) == pytest.approx(road.spec.chassis.mass_kg * 9.81, rel=0.05)
    assert loads_n["load_front_right_n"] > loads_n["load_front_left_n"] and column["steer_share"].mean() > 0
    assert column["worst_tyre_wear_share"][-1] > column["worst_tyre_wear_share"][0]
    assert column["target_waypoint"].min() == 1


def test_a_tournament_rotates_the_grid_and_leaves_out_what_is_broken(evolap, on_oval):
    write("entries/=sum.py", FOLLOWER.read_text("utf-8"))
    write("entries/crash.py", failing("1 / 0"))
    write("entries/broken.json", "{")
    write("entries/notes.txt", "not an entry")
    evolap(f"drivers export baseline {on_oval} --out entries/plain.json")
    evolap("drivers export balanced --track dirt --car road --out entries/elsewhere.json")
    result = evolap("tournament --drivers entries --tracks oval.json --laps 1")
    standings = {row["driver"]: row for row in result["standings"]}
    assert standings["=sum"]["points"] + standings["plain"]["points"] == 3 * (25 + 18)
    assert (standings["crash"]["points"], standings["crash"]["retirements"], standings["elsewhere"]["races"]) == (
        0,
        3,
        0,
    )
    for part in ("broken.json", "crash.py, line 5", "elsewhere sits out"):
        assert sum(part in problem for problem in result["problems"]) == 1
    grids = [[runner.name for runner in read_replay(Path(path)).runners] for path in result["replays"]]
    assert all(sorted(slot) == ["=sum", "crash", "plain"] for slot in zip(*grids, strict=True))
    assert len(saved_replays()) == 3

    evolap(f"telemetry {Path(result['replays'][0]).stem} --out race.csv")
    first_grid = "entries/=sum.py,entries/crash.py,entries/plain.json"
    evolap(f"race --headless {on_oval} --drivers {first_grid} --laps 1 --telemetry live.csv")
    replayed, live = ([row for row in rows_of(name) if row["driver"] == "'=sum"] for name in ("race.csv", "live.csv"))
    assert replayed == live and live[-1]["target_waypoint"] == ""


def test_a_large_tournament_is_raced_in_heats(evolap, on_oval):
    standings = evolap(f"tournament --drivers {','.join(['baseline'] * 13)} --tracks oval.json --laps 1")["standings"]
    assert [row["races"] for row in standings] == [12] * 13
    assert sum(row["wins"] for row in standings) == 24


def test_a_record_lap_exports_with_its_controls(game, home, evolap, tmp_path):
    choose(game, "Time trial")
    choose(game, "Start")
    racing = game.screen
    autopilot(racing)
    run(game, 90, lambda: racing.player.laps)
    game.show_menu()
    choose(game, "Time trial")
    choose(game, "Records")
    use(game, "Export laps")
    settle(game)
    (exported,) = (home / "exports").glob("*.csv")
    evolap(f"telemetry record --track foothills --car road --out {tmp_path / 'record.csv'}")
    rows = rows_of(exported)
    assert rows == rows_of(tmp_path / "record.csv")
    assert len(rows) == pytest.approx(20 * racing.player.best_s, abs=1)
    assert max(float(row["throttle_share"]) for row in rows) > 0 < float(rows[0]["load_rear_left_n"])


def test_a_replay_of_the_first_release_exports_what_it_has(evolap, home, tmp_path):
    copy_data(home)
    path, _ = saved_replays()[0]
    evolap(f"telemetry {path.stem} --out {tmp_path / 'old.csv'}")
    row = rows_of(tmp_path / "old.csv")[100]
    assert float(row["speed_m_s"]) > 0 and row["throttle_share"] and not row["load_front_left_n"]
