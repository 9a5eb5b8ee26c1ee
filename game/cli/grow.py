"""`train --method brain`."""

import math
import sys
from argparse import Namespace
from typing import Any

from msgspec import structs

from ai.brains.brain import METHOD, MOST_TRACKS, Brain
from ai.brains.exam import examine
from ai.brains.growing import GrowthSettings
from ai.search.method import Settings
from assets.files import InputError, to_json, write_file
from game.cli.course import chosen_course
from game.cli.report import INTERRUPTED, Report, table_of
from game.cli.running import generations_bar, training_workers
from game.storage.brains import for_export, named_brain, own_brains, saved_growth
from game.training.growth import GrowthPlan, GrowthRun
from physics.course import Course
from tracks.track import Track, load_track

_OWN_SETTINGS = ("population", "mutation", "seed")
_OTHER_FLAGS = {name: name for name in Settings.__struct_fields__ if name not in ("method", *_OWN_SETTINGS)}
_OTHER_FLAGS |= {"fitness_file": "fitness", "shared": "shared", "pool": "pool"}
"""The flags that mean nothing to a brain, by their names in the parsed options."""
_EXAM_S = 1.5
"""A time limit leaves this long for timing the champion."""


def grow(options: Namespace, seconds: float) -> Report:
    for name, flag in _OTHER_FLAGS.items():
        if getattr(options, name, None) is not None:
            raise InputError(f"--{flag} is for breeding waypoints, so it cannot go with --method {METHOD}")
    course = chosen_course(options)
    plan = _saved_plan(options, course) if options.resume else _new_plan(options, course)
    status = 0
    with training_workers(options) as workers:
        run = GrowthRun(plan, workers)
        try:
            _evolve(run, options.began + seconds - _EXAM_S, options.generations)
            brain = run.conclude()
        except KeyboardInterrupt:
            if not run.generation:
                raise
            brain, status = run.save(run.leader()), INTERRUPTED
            print(f"Saved at generation {run.generation}. Go on with --resume.", file=sys.stderr)
    try:
        if options.out:
            write_file(options.out, to_json(for_export(brain)))
    except InputError as error:
        raise InputError(f"{error}. The brain is still saved, as {brain.id}") from error
    return _report(run, brain, course, status)


def _evolve(run: GrowthRun, until: float, generations: int | None) -> None:
    with generations_bar(run.generation, generations) as bar:
        for growth in run.evolve(until, generations or math.inf):
            bar.set_postfix_str(f"{growth.history[-1].finished:.0%} did not crash", refresh=False)
            bar.update()


def _report(run: GrowthRun, brain: Brain, course: Course, status: int) -> Report:
    growth = run.growth
    data: dict[str, Any] = {
        "driver": brain.id,
        "generations": run.generation,
        "laps": growth.laps,
        "simulated_s": growth.simulated_s,
    }
    exam = None if status else examine(course, brain)
    data |= {"baseline_s": exam and exam.baseline_s, "champion_s": exam and exam.mean_s}
    text = table_of([data])
    if exam:
        seen = "was grown on" if brain.has_seen(course.track) else "has never seen"
        text += f"\nOn {course.track.name}, which it {seen}: {exam.verdict}"
    return Report(data | {"tracks": list(brain.tracks)}, text, status)


def _given(options: Namespace) -> dict[str, Any]:
    return {name: value for name in _OWN_SETTINGS if (value := getattr(options, name)) is not None}


def _chosen_tracks(options: Namespace) -> list[Track]:
    names = list(dict.fromkeys(options.tracks or ()))
    if len(names) > MOST_TRACKS:
        raise InputError(f"--tracks: {len(names)} are more than the limit of {MOST_TRACKS}")
    return list(map(load_track, names))


def _new_plan(options: Namespace, course: Course) -> GrowthPlan:
    start = None
    if options.origin not in (None, "random") and not (start := named_brain(options.origin, course.model.id)):
        raise InputError(f"--from {options.origin}: with --method {METHOD}, give a brain's file, id or name")
    return GrowthPlan.new(course.model, _chosen_tracks(options), GrowthSettings(**_given(options)), start)


def _saved_plan(options: Namespace, course: Course) -> GrowthPlan:
    """The latest run in this car that fits the options given."""
    if options.origin:
        raise InputError("--from starts a new run, so it cannot go with --resume")
    tracks = _chosen_tracks(options)
    wanted = _given(options) | ({"tracks": tuple(track.id for track in tracks)} if tracks else {})
    for brain in reversed(own_brains()):
        growth = saved_growth(brain.id)
        if growth and growth.car == course.model.id and wanted.items() <= structs.asdict(growth.settings).items():
            return GrowthPlan(course.model, tracks or list(map(load_track, growth.settings.tracks)), growth, brain.id)
    raise InputError(f"--resume: no saved run of --method {METHOD} --car {course.model.id} fits the options given")
