"""Wall time and peak memory of each feature, by command, by menu and from Python, on a small and a large input.

A command is timed from launch to exit. The menus are worked in one sitting of the game, each from its press until its
screen has all that it asked for. The Python rows share one process, whose imports are not counted.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import psutil
import pygame

from assets.files import to_json, write_file
from assets.folders import ROOT, data_folder
from benchmarks import inputs
from benchmarks.career import Played, manager
from benchmarks.scratch import scratch_game
from benchmarks.tour import Tour
from game.career.cups import CUPS
from game.career.seasons import new_career, new_season
from game.race.modes.rules import race_from
from game.race.setup import RaceSetup
from game.screens.loading import load_game
from game.storage.identity import DEFAULT_IDENTITY
from physics.course import Course
from physics.specs import load_car
from physics.state import Controls
from physics.world import World
from tracks.generator import generate
from tracks.track import Track, load_track

TRACK, OTHER_TRACK, CAR = "canyon", "dirt", "muscle"
SIZES = ("small", "large")
INTERFACES = ("menu", "python", "command")
"""In the order that they are measured. Commands come last, since they add to the data folder."""
AMOUNTS: dict[str, tuple[float, float]] = {
    "drivers": (20, 2000),
    "tracks": (2, 100),
    "replays": (3, 300),
    "careers": (1, 30),
    "generations": (50, 20_000),
    "laps": (1, 10),
    "km": (2.5, 25),
    "new_km": (1, 7),
    "rows": (20_000, 200_000),
    "files": (2, 24),
    "entries": (2, 8),
    "film_s": (2, 60),
    "arena_s": (30, 300),
    "trial_laps": (10, 50),
    "short_run": (1, 4),
    "seeds": (1, 2),
    "cars": (1, 200),
    "ghosts": (2, 190),
    "days": (3, 1000),
}
"""Small and large. The rows below name these in braces."""
SAMPLE_S = 0.05
_STEPS = 1200

Amounts = dict[str, Any]
Timed = Callable[[], Any]
"""Gives a context manager. The part of a row that is inside it is what is measured."""


class Row(NamedTuple):
    feature: str
    interface: str
    input: str
    run: Callable[[Any, Amounts, Timed], object]  # the first argument is the `Tour` of a menu's row

    @property
    def name(self) -> str:
        return f"{self.feature}/{self.interface}"


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def command(feature: str, size: str, line: str) -> Row:
    def run(_tour: None, amounts: Amounts, timed: Timed) -> None:
        arguments = line.format(pair=f"--track {TRACK} --car {CAR}", **amounts).split()
        with timed():
            ended = subprocess.run([sys.executable, ROOT / "main.py", *arguments], capture_output=True, text=True)
        if ended.returncode:
            raise SystemExit(f"{feature}: {ended.stderr}")

    return Row(feature, "command", size, run)


def menu(feature: str, size: str, *labels: str, then: Callable[[Tour, Amounts], object] | None = None) -> Row:
    """The labels lead from the title. Only the last is timed, or else only `then`."""

    def run(tour: Tour, amounts: Amounts, timed: Timed) -> None:
        tour.choose(*(labels if then else labels[:-1]))
        tour.rest()
        with timed():
            if then:
                then(tour, amounts)
            else:
                tour.choose(labels[-1])
            tour.rest()
        tour.screen.leave()
        tour.app.show_menu()

    return Row(feature, "menu", size, run)


def python(feature: str, size: str, work: Callable[[Amounts], object]) -> Row:
    def run(_tour: None, amounts: Amounts, timed: Timed) -> None:
        with timed():
            work(amounts)

    return Row(feature, "python", size, run)


def _course() -> Course:
    return Course(load_track(TRACK), load_car(CAR))


def _drop_recording(tour: Tour, _amounts: Amounts) -> None:
    pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(Path("recording.csv").absolute())))
    tour.arrive("ImportScreen")


def _choose_championship(tour: Tour, _amounts: Amounts) -> None:
    tour.choose_format("Championship")


def _play_first_replay(tour: Tour, _amounts: Amounts) -> None:
    tour.press("down", "return")


def _race(amounts: Amounts) -> None:
    setup = RaceSetup(load_track(TRACK), load_car(CAR), amounts["laps"], 12, "champion", players=0)
    list(race_from(setup.plan()).run())


def _step_world(amounts: Amounts) -> None:
    world = World(load_track(TRACK), load_car(CAR), amounts["cars"])
    for car in range(amounts["cars"]):
        world.start(car, distance_m=0)
        world.control(car, Controls(throttle=0.3))
    for _ in range(_STEPS):
        world.step()


def _step_environment(amounts: Amounts) -> None:
    with closing(gymnasium.make_vec("game.env:Evolap-v0", amounts["cars"], track=TRACK, car=CAR)) as envs:
        envs.reset(seed=0)
        envs.action_space.seed(0)
        for _ in range(_STEPS // 6):
            envs.step(envs.action_space.sample())


def _manage_round(_amounts: Amounts) -> None:
    career = new_season(new_career(DEFAULT_IDENTITY, "Mate", seed=1), CUPS[0])
    Played(career, manager, checks_stories=False).round()


ROWS = [
    command("help", "-", "--help"),
    command("tracks", "{tracks} own tracks", "tracks"),
    menu("tracks", "{tracks} own tracks", "Tracks"),
    command("cars", "-", "cars"),
    python("generate", "{km} km", lambda amounts: generate(3, 1000 * amounts["km"])),
    command("import-circuit", "{km} km", "import {circuit}"),
    python("import-circuit", "{km} km", lambda amounts: load_track(amounts["circuit"])),
    command("import-csv", "{rows} rows", "import recording.csv"),
    menu("import-csv", "{rows} rows", "Tracks", then=_drop_recording),
    python("import-gpx", "{rows} rows", lambda _amounts: load_track("recording.gpx")),
    command("new-track", "{new_km} km", "evaluate --track undriven.json --driver baseline --laps 1"),
    command("evaluate", "{trial_laps} laps", "evaluate {pair} --laps {trial_laps}"),
    command("evaluate-csv", "{laps} laps", "evaluate {pair} --laps {laps} --telemetry trial.csv"),
    command("plot", "{drivers} drivers", "plot {pair} --against cautious --out plot.png"),
    menu("race-setup", "{tracks} own tracks", "Race"),
    menu("field", "{drivers} drivers", "Race", "More options", "Choose the field", "Your drivers"),
    menu("race-start", "{drivers} drivers", "Race", "Start"),
    command("race", "{laps} laps", "race {pair} --headless --rivals 12 --laps {laps}"),
    python("race", "{laps} laps", _race),
    command("tournament", "{entries} entries", "tournament --drivers entries --tracks {track} --car {car} --out cup"),
    menu("championship", "{drivers} drivers", "Race", then=_choose_championship),
    menu("records", "{tracks} own tracks", "Time trial", "Records"),
    command("ghost-export", "-", "ghost export {pair} --out mine.ghost"),
    command("ghost-import", "{new_km} km", "ghost import far.ghost"),
    menu("ghosts", "{ghosts} ghosts", "Time trial", "Friends' ghosts"),
    command("today", "{days} days", "today"),
    menu("careers", "{careers} careers", "Career", "Careers"),
    python("career-round", "-", _manage_round),
    command("history", "{generations} generations", "history run-1 --out history.csv"),
    command("train", "{short_run} generations", "train {pair} --generations {short_run}"),
    command("experiment", "{seeds} seeds", "experiment {pair} --vary population=8,16 --seeds {seeds} --generations 2"),
    command("arena", "{arena_s} s", "arena --headless --seconds {arena_s}"),
    python("world", "{cars} cars", _step_world),
    python("environment", "{cars} cars", _step_environment),
    menu("replays", "{replays} replays", "Watch"),
    menu("replay", "{laps} laps", "Watch", then=_play_first_replay),
    command("telemetry", "{laps} laps", "telemetry race-0 --out race.csv"),
    menu("telemetry", "{laps} laps", "Watch", "Export CSV"),
    command("drivers", "{drivers} drivers", "drivers list --shipped"),
    menu("drivers", "{drivers} drivers", "Lab", "Drivers"),  # late, since its worker stays for a while
    menu("all-drivers", "{drivers} drivers", "Lab", "Drivers", "My drivers"),
    menu("today", "{days} days", "Track of the day"),  # last, since it starts to breed rivals
    command("drivers-import", "{files} files", "drivers import {driver_files}"),
    command("film-replay", "{film_s} s", "film race-0 --seconds {film_s} --out race.gif"),
    command("film-run", "-", "film run-1 --out run.gif"),
]


def _make_inputs(amounts: Amounts) -> Amounts:
    """Fill the data folder, and write the files that commands are given. Returns their names."""
    course = _course()
    write_file(data_folder() / "settings.json", to_json({"track": TRACK, "car": CAR}))
    inputs.add_run(course, amounts["generations"])
    half = amounts["drivers"] // 2
    inputs.add_drivers([*inputs.varied_drivers(TRACK, CAR, half), *inputs.varied_drivers(OTHER_TRACK, CAR, half)])
    inputs.add_tracks(amounts["tracks"])
    inputs.add_replays(course, amounts["laps"], amounts["replays"])
    inputs.add_careers(amounts["careers"])
    inputs.add_ghosts(course, amounts["ghosts"])
    inputs.add_days(amounts["days"])
    inputs.write_ghost(Path("far.ghost"), Course(Track("far", generate(4, 1000 * amounts["new_km"])), course.model))
    inputs.write_undriven_track(Path("undriven.json"), amounts["new_km"])
    for name in ("recording.csv", "recording.gpx"):
        inputs.write_recording(Path(name), amounts["rows"])
    unknown = inputs.varied_drivers(TRACK, CAR, half + amounts["files"])[half:]
    driver_files = [f"friend-{number}.json" for number in range(len(unknown))]
    for name, driver in zip(driver_files, unknown, strict=True):
        write_file(Path(name), to_json(driver))
    for name, driver in zip(driver_files[: amounts["entries"]], unknown, strict=False):
        write_file(Path("entries", name), to_json(driver))
    circuit = inputs.circuit_file(amounts["km"]).rename("circuit.csv")
    return {"track": TRACK, "car": CAR, "circuit": circuit.name, "driver_files": " ".join(driver_files)}


def _resident_mb(with_own: bool) -> float:
    """The sum over all the processes that this one has started, and over itself if `with_own`."""
    own = psutil.Process()
    total = own.memory_info().rss if with_own else 0
    for child in own.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total / 1e6


def _cost_of(row: Row, tour: Tour | None, amounts: Amounts) -> Cost:
    costs = []

    @contextmanager
    def timed() -> Iterator[None]:
        samples_mb: list[float] = []
        ended = threading.Event()

        def sample() -> None:
            while not samples_mb or not ended.wait(SAMPLE_S):
                samples_mb.append(_resident_mb(with_own=row.interface != "command"))

        sampler = threading.Thread(target=sample, daemon=True)
        sampler.start()
        began = time.perf_counter()
        yield
        seconds = time.perf_counter() - began
        ended.set()
        sampler.join()
        costs.append(Cost(seconds, max(samples_mb)))

    row.run(tour, amounts, timed)
    print(f"{row.name}, {row.input.format(**amounts)}: {costs[0].seconds:.2f} s", file=sys.stderr)
    return costs[0]


def _measure_interface(interface: str, names: list[str], amounts: Amounts) -> dict[str, Cost]:
    rows = [row for row in ROWS if row.name in names]
    if interface != "menu":
        return {row.name: _cost_of(row, None, amounts) for row in rows}
    pygame.display.init()
    with closing(load_game(pygame.Window("Evolap", (1280, 720)))) as app:
        tour = Tour(app, 0, Path(amounts["circuit"]))
        return {row.name: _cost_of(row, tour, amounts) for row in rows}


def measure(rows: list[Row], size: str) -> dict[str, Cost]:
    """Rows with no input to vary are only run with the small data folder."""
    amounts: Amounts = {name: both[SIZES.index(size)] for name, both in AMOUNTS.items()}
    rows = [row for row in rows if size == "small" or row.input != "-"]
    costs: dict[str, Cost] = {}
    with scratch_game():
        folder = data_folder() / "work"
        folder.mkdir()
        with chdir(folder):
            amounts |= _make_inputs(amounts)
            for interface in INTERFACES:
                names = [row.name for row in rows if row.interface == interface]
                if not names:
                    continue
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
                    costs |= fresh_process.submit(_measure_interface, interface, names, amounts).result()
    return costs


def _markdown(results: list[dict[str, object]]) -> str:
    """The table as docs/maintaining/measurements.md has it."""
    headings = [heading[0].upper() + heading[1:] for heading in results[0]]
    body = [["-" if value is None else str(value) for value in result.values()] for result in results]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, ["---"] * len(headings), *body])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", help="only these, such as `race` or `race/python`")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.rows) - {name for row in ROWS for name in (row.feature, row.name)}:
        parser.error(f"no row is called {', '.join(unknown)}: choose from {', '.join(row.name for row in ROWS)}")
    rows = [row for row in ROWS if not options.rows or {row.feature, row.name} & set(options.rows)]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the game's own entry point does
    costs = {size: measure(rows, size) for size in options.sizes}
    both_amounts = {name: f"{small:,}; {large:,}" for name, (small, large) in AMOUNTS.items()}
    results = []
    for row in rows:
        result: dict[str, object] = {"feature": row.feature, "by": row.interface}
        result["input: small; large"] = row.input.format(**both_amounts)
        for size in options.sizes:
            cost = costs[size].get(row.name)
            result |= {f"{size} s": cost and round(cost.seconds, 2), f"{size} MB": cost and round(cost.peak_mb)}
        results.append(result)
    print(json.dumps(results) if options.json else _markdown(results))


if __name__ == "__main__":
    main()
