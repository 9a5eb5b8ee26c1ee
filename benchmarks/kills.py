"""Kill a process at random moments while it trains and saves, and look for anything that was lost."""

import argparse
import itertools
import multiprocessing
import random
import threading
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection

from ai.parallel.workers import Workers
from ai.runs.training import Training
from ai.search.method import Settings
from assets.folders import ROOT
from benchmarks.save_kinds import NUMBERS, SaveKind, save_kinds
from benchmarks.scratch import scratch_game
from game.jobs import Jobs, Queue
from game.storage.database import database
from game.storage.store import store
from game.training.run import Assignment, Run
from physics.course import Course
from physics.specs import load_car
from tracks.importing.reading import read_circuit
from tracks.library import save_track
from tracks.track import Track, load_track

KILLS = 200
LATEST_KILL_S = 0.3
"""After the process has saved its first generation."""
SETTINGS = Settings(population=8)
RUN = "run"
SHORT_TRACK = ROOT / "tests" / "released" / "format-1" / "tracks" / "mine.json"


def _train_and_save(track: Track, said: Connection, seed: float) -> None:
    """As the game does, on two queues at once. It says what it is about to save, and what it has saved."""
    model = load_car("road")
    kinds = save_kinds(Course(track, model))
    speaking = threading.Lock()

    def say(*message: object) -> None:
        with speaking:
            said.send(message)

    def train(run: Run) -> None:
        while True:
            say("saving", RUN, run.generation + 1)
            say("saved", RUN, run.step().generation)

    def save(name: str, kind: SaveKind) -> None:
        stored = int(kind.load() or 0)
        number = stored + 1 if name == "lessons" or stored + 1 in NUMBERS else NUMBERS[0]
        say("saving", name, number)
        kind.save(number)
        say("saved", name, number)

    jobs = Jobs()
    jobs.run(
        partial(train, Run(Assignment(Course(track, model), SETTINGS, run_id=1), Workers(0))), queue=Queue.TRAINING
    )
    order = random.Random(seed).sample(list(kinds.items()), len(kinds))
    for name, kind in itertools.cycle(order):
        job = jobs.save(partial(save, name, kind))
        job.wait()
        job.result()


def _kill_once(track: Track, delay_s: float) -> list[tuple[str, str, int]]:
    """Returns all that the process had said."""
    heard, said = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_train_and_save, args=(track, said, delay_s))
    process.start()
    said.close()
    messages = [heard.recv()]
    while messages[-1][:2] != ("saved", RUN):
        messages.append(heard.recv())
    time.sleep(delay_s)
    assert process.is_alive(), "it failed by itself"
    process.kill()
    process.join()
    with suppress(EOFError, OSError):
        while True:
            messages.append(heard.recv())
    return messages


def _generation() -> int:
    """Of the run, which its checkpoint, its driver and its champions must agree on."""
    generation = len(database().checkpoint(1).history)
    driver = database().driver("run-1")
    assert driver and driver.generation == generation
    assert list(database().champions(1))[:128] == list(range(1, min(generation, 128) + 1))
    return generation


def measure(kills: int, seed: int) -> Counter[str]:
    save_track("mine", read_circuit(SHORT_TRACK).layout)
    course = Course(load_track("mine"), load_car("road"))
    Run(Assignment(course, SETTINGS), Workers(0)).step()
    loads = {name: kind.load for name, kind in save_kinds(course).items()} | {RUN: _generation}
    stored = {name: load() for name, load in loads.items()}
    counts = Counter({"lost or damaged": 0})
    rng = random.Random(seed)
    for _ in range(kills):
        allowed = {name: {number} for name, number in stored.items()}
        litter = set(store().root.rglob(".*.tmp"))
        for stage, name, number in _kill_once(course.track, rng.uniform(0, LATEST_KILL_S)):
            allowed[name] = {number} if stage == "saved" else {*allowed[name], number}
            counts["saves"] += stage == "saved"
        counts["kills"] += 1
        counts["in the middle of writing a file"] += bool(set(store().root.rglob(".*.tmp")) - litter)
        counts["in the middle of a transaction"] += database().path.with_suffix(".sqlite-journal").exists()
        database().check()
        stored = {name: load() for name, load in loads.items()}
        problems = [*store().take_messages(), *(name for name in stored if stored[name] not in allowed[name])]
        counts["lost or damaged"] += len(problems)
        for problem in problems:
            print(f"After kill {counts['kills']}: {problem}")
    unbroken = Training(course, SETTINGS, Workers(0))
    for _ in range(_generation()):
        unbroken.step()
    counts["generations"] = _generation()
    counts["differences from a run that was never killed"] = int(unbroken.checkpoint != database().checkpoint(1))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=KILLS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if "forkserver" in multiprocessing.get_all_start_methods():  # it spares each process a second of importing
        multiprocessing.set_start_method("forkserver")
        multiprocessing.set_forkserver_preload(["benchmarks.save_kinds", "game.training.run"])
    with scratch_game():
        counts = measure(options.kills, options.seed)
    for name, count in counts.items():
        print(f"{count:7,} {name}")
    raise SystemExit(bool(counts["lost or damaged"] or counts["differences from a run that was never killed"]))


if __name__ == "__main__":
    main()
