import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pygame
import pytest
from msgspec.structs import replace

from ai.runs.history import GenerationSummary
from ai.runs.training import Training, Verdict
from assets.files import to_json
from assets.folders import ROOT
from game.cli import main
from game.storage.database import database
from game.storage.drivers import find_driver
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track


def test_tracks_and_cars(evolap):
    tracks = {track["id"]: track for track in evolap("tracks")}
    assert len(tracks) == 16
    assert (tracks["foothills"]["name"], round(tracks["foothills"]["length_m"])) == ("Foothills", 1010)
    cars = evolap("cars")
    assert [car["id"] for car in cars] == ["road", "muscle", "sports", "rally", "formula", "truck"]
    assert set(cars[0]) == {"id", "name", "zero_to_60_s", "top_speed_mph", "braking_60_0_m", "skidpad_g", "envelope"}
    first, *_, last = cars[2]["envelope"]
    assert set(first) == {"speed_ms", "accel_ms2", "brake_ms2", "lateral_ms2"}
    assert (first["speed_ms"], last["accel_ms2"]) == (0, 0)
    assert last["lateral_ms2"] > 1.2 * first["lateral_ms2"], "downforce"


def test_without_json_there_is_a_table(capsys):
    assert main(["evaluate", "--laps", "1"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:2] == ["lap", "1"]


def test_train_resume_export_and_evaluate(evolap, on_oval, tmp_path):
    options = f"{on_oval} --method classic --population 8 --seed 3"
    whole = evolap(f"train {options} --generations 3 --workers 1 --out whole.json")
    evolap(f"train {options} --generations 1 --workers 2")
    resumed = evolap(f"train {on_oval} --resume --generations 3 --workers 2 --out resumed.json")
    assert set(whole) > {"driver", "generations", "laps", "simulated_s", "baseline_s", "champion_s"}
    assert resumed == whole | {"driver": "run-2"}
    assert whole["simulated_s"] == pytest.approx(whole["laps"] * whole["baseline_s"], rel=0.1)
    waypoints = [json.loads((tmp_path / name).read_text())["waypoints"] for name in ("whole.json", "resumed.json")]
    assert waypoints[0] == waypoints[1]

    timings = [evolap(f"evaluate {on_oval} --laps 2 --driver {name}") for name in ("run-1", "whole.json", "balanced")]
    assert timings[0] == timings[1] == timings[2]
    assert sorted(timings[0]["laps"]) == [timings[0]["best_s"], timings[0]["worst_s"]]
    assert "bred for the track 'oval'" in evolap("evaluate --driver whole.json", 2)

    (tmp_path / "oval.json").write_text((tmp_path / "oval.json").read_text().replace("11.0", "12.0"))
    assert "has changed" in evolap(f"train {on_oval} --resume --workers 1", 2)


@pytest.mark.parametrize("slow_generation", [1, 2, 6])
def test_one_slow_generation_does_not_cut_a_timed_run_short(evolap, on_oval, monkeypatch, slow_generation):
    """On a made-up clock a generation takes 1 s, or once 5 s, and judging as long as six generations."""
    clock_s = [0.0]
    simulated_s = 100

    def take_a_generation(training):
        history = [*training.checkpoint.history, GenerationSummary(20.0, 21.0)]
        training.checkpoint = replace(training.checkpoint, history=history, simulated_s=len(history) * simulated_s)
        clock_s[0] += 5 if len(history) == slow_generation else 1
        return training.leader()

    monkeypatch.setattr(time, "monotonic", lambda: clock_s[0])
    monkeypatch.setattr(Training, "step", take_a_generation)
    monkeypatch.setattr(Training, "judging_s", 6 * simulated_s)
    monkeypatch.setattr(Training, "conclude", lambda training: Verdict(training.leader(), None))
    result = evolap(f"train {on_oval} --method classic --seconds 30.5")
    assert (result["generations"], clock_s[0]) == (20, 24), "another, and the judging, would end after 31 s"


def test_laps_that_are_not_finished_are_null(evolap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("game.drawing.figure.SIZE", (640, 360))  # the full size takes seconds to paint and compress
    (tmp_path / "lost.json").write_text(json.dumps({"waypoints": [[0, 900, 5, 5, 20]] * 3}))
    result = evolap("evaluate --driver lost.json --laps 2")
    assert (result["laps"], result["mean_s"]) == ([None, None], None)
    assert evolap("plot --driver lost.json --corner 5 --out lost.png") == {"out": "lost.png"}
    assert evolap("plot --against lost.json --corner 5 --out lost.png")["lap_gain_s"] is None


def test_a_headless_race_repeats_for_a_seed(evolap):
    first, again = (evolap("race --headless --track dirt --rivals 4 --laps 1 --seed 2")["results"] for _ in range(2))
    assert first == again
    assert [row["position"] for row in first] == sorted(row["grid"] for row in first) == [1, 2, 3, 4]
    assert {"driver", "laps", "time_s", "resets", "hard_contacts"} < set(first[0])


def test_plot_compares_two_drivers(evolap, on_oval, tmp_path):
    slow = json.loads(to_json(find_driver("baseline", Course(load_track("oval.json"), load_car("road")))))
    slow["waypoints"] = [[*waypoint[:4], 0.8 * waypoint[4]] for waypoint in slow["waypoints"]]
    (tmp_path / "slow.json").write_text(json.dumps(slow))
    result = evolap(f"plot {on_oval} --driver baseline --against slow.json --out duel.png")
    quick, slower = (evolap(f"evaluate {on_oval} --laps 1 --driver {name}") for name in ("baseline", "slow.json"))
    assert result["lap_gain_s"] == pytest.approx(slower["mean_s"] - quick["mean_s"], abs=0.02)
    assert 0 < result["corner_gain_s"] < result["lap_gain_s"]
    assert pygame.image.load("duel.png").size == (2240, 1260)


@pytest.mark.parametrize("corner", ["", "--corner 5"])
def test_plot_draws_the_figure(evolap, tmp_path, monkeypatch, corner):
    monkeypatch.chdir(tmp_path)
    evolap(f"plot --out figure.png {corner}")
    assert pygame.mask.from_threshold(pygame.image.load("figure.png"), (84, 200, 255), (2, 2, 2)).count() > 3000


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evaluate --track moon", "unknown track 'moon': choose from airfield, bigair, canyon"),
        ("evaluate --car " + "x" * 300, "choose from formula, muscle, rally, road"),
        ("evaluate --driver ';DROP", 'unknown driver "\';DROP"'),
        ("evaluate --laps 0", "--laps: '0' is not a whole number from 1 to 1000"),
        ("train --seconds nan", "--seconds: 'nan'"),
        ("train --method magic", "classic"),
        ("train --resume", "no saved run for --track foothills --car road"),
        ("race --headless --rivals 13", "from 0 to 12"),
        ("plot --out a.png --corner 99", "corners 1 to 10"),
        ("plot --out a.jpg", "must end in .png"),
        ("train --shared nowhere", "--shared: 'nowhere' is not a folder"),
        ("train --resume --from balanced", "cannot go with --resume"),
        ("queue --styles wild", "'wild' is none of cautious"),
        ("queue --tracks quarry,moon", "unknown track 'moon'"),
        ("drivers delete foothills-road-1", "not the id of a driver that you trained"),
        ("drivers import missing.json", "missing.json: No such file"),
        ("fly", "invalid choice: 'fly'"),
    ],
    ids=lambda text: text[:25],
)
def test_bad_input_exits_2_with_one_line(evolap, line, cause):
    (message,) = evolap(line, 2).splitlines()
    assert cause in message


@pytest.mark.parametrize("line", ["drivers list --shipped --track dirt --car road", "--help"])
def test_a_closed_pipe_is_a_quiet_exit(line, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([sys.executable, ROOT / "main.py", *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_a_newer_database_is_left_untouched_and_the_command_says_so(evolap, on_oval, home, capsys):
    home.mkdir()
    with closing(sqlite3.connect(home / "evolap.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "evolap.sqlite").read_bytes()
    evolap(f"train {on_oval} --generations 1 --population 8")
    assert main(["drivers", "list"]) == 0
    assert "run-1" in capsys.readouterr().out
    os.utime(home / "evolap.sqlite", (1e9, 1e9))  # a process tells of each state of a file once
    assert main(["drivers", "list"]) == 0
    assert "needs a newer Evolap" in capsys.readouterr().err
    assert (home / "evolap.sqlite").read_bytes() == before


def started(command):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs pass on "ignore"
    arguments = [sys.executable, ROOT / "main.py", *command.split()]
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    signal.signal(signal.SIGINT, before)
    return process


@pytest.mark.parametrize("victim", ["the command", "a worker"])
def test_an_experiment_leaves_no_process_whichever_is_killed(on_oval, victim):
    command = started(f"experiment {on_oval} --vary population=8,16 --generations 999 --workers 2")
    workers = []
    while len(workers) < 2:
        assert command.poll() is None
        time.sleep(0.1)
        family = psutil.Process(command.pid).children(recursive=True)
        with suppress(OSError, psutil.AccessDenied):  # Windows cannot read a process that is still starting
            workers = [child for child in family if "--multiprocessing-fork" in child.cmdline()]
    while min(worker.num_threads() for worker in workers) < 2:  # the second thread watches the command
        time.sleep(0.1)
    (command if victim == "the command" else workers[0]).kill()
    errors = command.communicate(timeout=60)[1].decode()  # returns once no process holds the pipe

    assert "Traceback" not in errors
    assert victim == "the command" or (command.returncode, "worker ended" in errors) == (1, True)
    alive = psutil.wait_procs(family, timeout=2)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


@pytest.mark.parametrize("ending", ["kill", "interrupt"])
def test_however_training_ends_it_is_saved(on_oval, ending, evolap):
    if ending == "interrupt" and os.name == "nt":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    trainer = started(f"train {on_oval} --population 8 --workers 2 --generations 99999")
    while not any(run.generation >= 2 for run in database().runs("oval", "road")):
        assert trainer.poll() is None
        time.sleep(0.1)
    if ending == "kill":
        trainer.kill()
    else:
        trainer.send_signal(signal.SIGINT)
    errors = trainer.communicate(timeout=60)[1].decode()

    assert "Traceback" not in errors
    assert ending == "kill" or "--resume" in errors
    reached = database().runs("oval", "road")[0].generation
    assert evolap(f"train {on_oval} --resume --workers 1 --generations {reached + 1}")["generations"] == reached + 1
