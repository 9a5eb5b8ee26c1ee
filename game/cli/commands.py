"""The commands that list and time."""

from argparse import Namespace
from dataclasses import asdict

import numpy as np
from msgspec import structs

from ai.bots.bot import AnyDriver, genome_of
from ai.bots.trial import lone_trial, require_no_fault
from ai.trials.trial import Outcome, Stint, Trials, mean_lap
from ai.trials.trial_step import STALLED_M, STALLED_S
from assets.files import InputError
from game.cli.course import chosen_course
from game.cli.report import Report, table, warn
from game.cli.telemetry import write_telemetry
from game.race.replays.recording import POSE, PoseWriter
from game.race.replays.telemetry import Trace, trace_of
from game.storage.any_driver import find_any_driver
from game.storage.names import name_of
from physics.measure import measure
from physics.sampler import FRAME_S, Sampler
from physics.specs import car_file_problem, car_ids, load_car, own_car_files
from tracks.track import Track, read_track, track_files


def tracks(_options: Namespace) -> Report:
    data = []
    for track_id, path in track_files().items():
        try:
            track = read_track(track_id, path)
        except InputError as error:
            warn(f"left out {error}")
            continue
        length_m = round(track.length_m, 1)
        data.append({"id": track.id, "name": track.name, "length_m": length_m, "corners": len(track.corners)})
    return Report(data, table(("id", "name", "length m", "corners"), (list(row.values()) for row in data)))


def cars(options: Namespace) -> Report:
    if not options.car:
        for problem in filter(None, map(car_file_problem, own_car_files().values())):
            warn(f"left out {problem}")
    data = []
    for model in map(load_car, [options.car] if options.car else car_ids()):
        try:
            figures = measure(model)
        except InputError as error:
            if options.car:
                raise
            warn(f"left out: {error}")
            continue
        envelope = [row._asdict() for row in figures.envelope]
        data.append({"id": model.id, "name": model.name, **asdict(figures), "envelope": envelope})
    header = ("id", "name", "0-60 mph s", "top speed mph", "60-0 mph m", "skidpad g")
    return Report(data, table(header, (list(row.values())[:-1] for row in data)))


def evaluate(options: Namespace) -> Report:
    course = chosen_course(options)
    driver = find_any_driver(options.driver, course)
    trial = lone_trial(course, driver, options.seed, Stint(options.laps))
    if options.telemetry:
        write_telemetry(options.telemetry, [_traced(trial, driver)], course.track)
    (outcome,) = trial.finish()
    require_no_fault(trial)
    _tell_of_missing_laps(outcome, course.track)
    laps = [time if valid else None for time, valid in zip(outcome.times.tolist(), outcome.valid, strict=True)]
    slips_deg = outcome.slips_deg[outcome.valid]
    summary = {
        "mean_s": mean_lap([outcome]),
        "best_s": min(outcome.valid_times, default=None),
        "worst_s": max(outcome.valid_times, default=None),
        "barrier_hits": outcome.barrier_hits,
        "mistakes": int(outcome.erred.sum()),
        "max_slip_deg": round(float(slips_deg.max()), 1) if len(slips_deg) else None,
        "furthest_m": round(outcome.distance_m, 1),
    }
    rows = [*((f"lap {n}", time) for n, time in enumerate(laps, 1)), *summary.items()]
    setup = structs.asdict(genome_of(driver).setup)
    rows += setup.items() if any(setup.values()) else ()
    return Report({"laps": laps, **summary, "setup": setup}, table((driver.id or options.driver, ""), rows))


def _tell_of_missing_laps(outcome: Outcome, track: Track) -> None:
    if not outcome.finished:
        laps, along_m = divmod(max(outcome.distance_m, 0), track.length_m)
        lap = f"lap {laps:.0f}" if laps else "the lap that is discarded"
        warn(f"it got no further than {along_m:.0f} m into {lap}: it gained under {STALLED_M:g} m in {STALLED_S:g} s")
    if cut := int((~outcome.valid & np.isfinite(outcome.times)).sum()):
        warn(f"{cut} of its laps had a cut, and have no time")


def _traced(trial: Trials, driver: AnyDriver) -> Trace:
    """Drive it to its end. The discarded lap is lap 0."""
    writer = PoseWriter(trial.world.cars)

    def write(frame: np.ndarray) -> None:
        writer.write(frame)
        frame["target"] = trial.states["target"]  # a bot has none, which is -1 here as in a replay

    sampler = Sampler(POSE, 1, write)
    trial.step()
    while trial.running:
        sampler.step()
        trial.step()
    trace = trace_of(name_of(driver), sampler.frames[:, 0], FRAME_S)
    trace.points["distance_m"] -= trial.world.track.length_m
    return trace
