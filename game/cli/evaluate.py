"""The `evaluate` command, which times a driver alone on a track."""

from argparse import Namespace

import numpy as np
from msgspec import structs

from ai.bots.bot import AnyDriver, genome_of
from ai.bots.trial import lone_trial, require_no_fault
from ai.trials.trial import Outcome, Stint, Trials, mean_lap
from ai.trials.trial_step import STALLED_M, STALLED_S
from game.cli.course import chosen_course
from game.cli.report import Report, table, warn
from game.cli.telemetry import write_telemetry
from game.race.replays.recording import POSE, PoseWriter
from game.race.replays.telemetry import Trace, trace_of
from game.storage.any_driver import find_any_driver
from game.storage.names import name_of
from physics.sampler import FRAME_S, Sampler
from tracks.track import Track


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
    """Drive a trial to its end, and return its trace. The discarded lap is lap 0."""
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
