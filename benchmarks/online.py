"""Online races between real processes on loopback, through a relay that adds delay, jitter and loss.

`laps` compares a driver's laps online with its laps offline, and measures the corrections in a full field. `load`
measures a host with twelve clients. `kills` kills a client or the host at random moments.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import psutil

from assets.folders import ROOT
from benchmarks.relay import LOOPBACK, Line, relaying
from benchmarks.scratch import scratch_game
from game.cli.report import table, table_of
from game.race.replays.saved import load_replay

CODE = "BENCH"
COURSES = (("clover", "rally"), ("harbour", "sports"), ("dirt", "muscle"))
PATIENCE_S = 900


@contextmanager
def running(*arguments: object, home: Path | None = None) -> Iterator[subprocess.Popen[str]]:
    """A command with a data folder of its own. It is killed if it is still running afterwards."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, str(ROOT / "main.py"), *map(str, arguments), "--json"]
        environment = os.environ | {"EVOLAP_HOME": str(home or scratch)}
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()


def answer_of(process: subprocess.Popen[str]) -> Any:
    printed, complaints = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 0, complaints
    return json.loads(printed)


@contextmanager
def hosting(
    line: Line, *options: object, home: Path | None = None, relay: Any = relaying
) -> Iterator[subprocess.Popen[str]]:
    with running("serve", "--port", 0, "--code", CODE, "--seed", 0, *options, home=home) as host:
        assert host.stderr
        first_line = host.stderr.readline()
        port = re.search(r":(\d+)\.", first_line)
        assert port, first_line
        with relay(line, int(port[1])):
            yield host


def joining(line: Line, name: str, driver: str = "balanced", home: Path | None = None) -> Any:
    address = f"{LOOPBACK}:{line.port}"
    return running("join", address, "--code", CODE, "--name", name, "--headless", "--driver", driver, home=home)


def race(line: Line, clients: int, *options: object) -> list[Any]:
    """What each client printed. All must have the host's results."""
    with hosting(line, "--players", clients, "--races", 1, *options) as host, ExitStack() as stack:
        processes = [stack.enter_context(joining(line, f"Client {number}")) for number in range(clients)]
        answers = list(map(answer_of, processes))
        assert all(answer["races"] == answers[0]["races"] for answer in answers)
        assert answer_of(host)["races"] == answers[0]["races"]
    return answers


def _own_result(answer: Any) -> Any:
    return next(each for each in answer["races"][0]["results"] if each["name"] == "Client 0")


def report_laps(round_trips_ms: list[int], laps: int) -> None:
    """The races of one round trip run side by side, since each mostly waits for the clock."""

    def row(round_trip_ms: int, track: str, car: str) -> dict[str, object]:
        course = "--track", track, "--car", car, "--laps", laps
        with running("race", "--headless", "--drivers", "balanced", *course) as process:
            (offline,) = answer_of(process)["results"]
        with ThreadPoolExecutor() as pool:
            alone = pool.submit(race, Line(round_trip_ms / 1000, 0.03, 0.05), 1, *course, "--rivals", 0)
            (in_field,) = race(Line(round_trip_ms / 1000, 0.03, 0.05), 1, *course, "--difficulty", "hard")
        online = _own_result(alone.result()[0])
        return {
            "round trip ms": round_trip_ms,
            "course": f"{track} {car}",
            "offline s": offline["time_s"],
            "online s": online["time_s"],
            "worst lap %": max(100 * abs(a / b - 1) for a, b in zip(online["laps_s"], offline["laps_s"], strict=True)),
            "own p99 cm": 100 * in_field["correction_p99_m"],
            "others p99 cm": 100 * in_field["others_correction_p99_m"],
            "finished in field": _own_result(in_field)["time_s"] is not None,
        }

    rows: list[dict[str, object]] = []
    for round_trip_ms in round_trips_ms:
        with ThreadPoolExecutor() as pool:
            rows += pool.map(partial(row, round_trip_ms), *zip(*COURSES, strict=True))
    print(table_of(rows))


def report_load(clients: int = 12, measured_s: float = 20) -> None:
    line = Line(0.15, 0.03, 0.05)
    options = "--track", "clover", "--car", "rally", "--laps", 2, "--players", clients, "--races", 1
    with hosting(line, *options) as host, ExitStack() as stack:
        processes = [stack.enter_context(joining(line, f"Client {number}")) for number in range(clients)]
        sent = line.bytes_to_clients
        for _ in range(3):  # a second with a race's worth of data, three times over: the plans have gone
            while line.bytes_to_clients - sent < 15_000 * clients:
                sent = line.bytes_to_clients
                time.sleep(1)
            sent = line.bytes_to_clients
        watched = psutil.Process(host.pid)
        share = watched.cpu_percent(measured_s) / 100
        kb_s = (line.bytes_to_clients - sent) / clients / measured_s / 1000
        megabytes = watched.memory_info().rss / 1e6
        answers = list(map(answer_of, processes))
        agree = all(answer["races"] == answers[0]["races"] for answer in [*answers, answer_of(host)])
    own_cm = [100 * answer["correction_p99_m"] for answer in answers]
    others_cm = [100 * answer["others_correction_p99_m"] for answer in answers]
    header = "host's cores", "host's MB", "kB/s to each", "own p99 cm", "worst", "others p99 cm", "results agree"
    print(table(header, [(share, megabytes, kb_s, mean(own_cm), max(own_cm), mean(others_cm), agree)]))


def _kill_once(seed: int) -> dict[str, object]:
    """One of two clients is killed and started again or, for an odd seed, the host is killed."""
    line = Line(0.15, 0.03, 0.05)
    after_s = Random(seed).uniform(0, 45)
    options = "--track", "speedway", "--car", "sports", "--laps", 2, "--players", 2, "--races", 1, "--rivals", 2
    with ExitStack() as stack:
        homes = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(3)]
        host = stack.enter_context(hosting(line, *options, home=homes[0]))
        first, second = (stack.enter_context(joining(line, f"Client {n}", home=homes[n + 1])) for n in range(2))
        time.sleep(after_s)
        (host if seed % 2 else first).kill()
        killed_at = time.monotonic()
        if seed % 2:
            told = [each.communicate(timeout=PATIENCE_S)[1].strip().splitlines()[-1] for each in (first, second)]
            outcome = f"after {time.monotonic() - killed_at:.0f} s: {' / '.join(set(told))}"
        else:
            time.sleep(2)
            again = answer_of(stack.enter_context(joining(line, "Client 0", home=homes[1])))
            assert again["races"] == answer_of(second)["races"] == answer_of(host)["races"]
            outcome = f"it came back, and took {_own_result(again)['time_s']:.1f} s"
        replays = [load_replay(path) for home in homes for path in home.glob("replays/*") if path.name[0] != "."]
        assert not [path for home in homes for path in (*home.rglob("*.damaged*"), *home.glob("errors.log"))]
    return {"killed": "host" if seed % 2 else "client", "after s": after_s, "replays": len(replays), "then": outcome}


def report_kills(count: int) -> None:
    with ThreadPoolExecutor(4) as pool:
        print(table_of(list(pool.map(_kill_once, range(count)))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("laps", "load", "kills"))
    parser.add_argument("--round-trips", type=int, nargs="+", default=[150, 300], metavar="MS")
    parser.add_argument("--laps", type=int, default=3)
    parser.add_argument("--kills", type=int, default=8)
    options = parser.parse_args()
    with scratch_game():
        if options.part == "laps":
            report_laps(options.round_trips, options.laps)
        elif options.part == "load":
            report_load()
        else:
            report_kills(options.kills)


if __name__ == "__main__":
    main()
