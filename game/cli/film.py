"""The command that makes a GIF."""

import os
from argparse import Namespace
from pathlib import Path

from ai.parallel.workers import Workers
from assets.files import InputError, write_file
from game.cli.report import Report
from game.launch import require_pygame_ce
from game.race.replays.saved import SUFFIX, read_replay, replay_folder
from game.race.story.highlights import highlights
from game.storage.database import database, driver_id
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track


def film(options: Namespace) -> Report:
    if options.out.suffix.lower() != ".gif":
        raise InputError(f"--out {options.out}: the name must end in .gif")
    require_pygame_ce()
    from game.drawing.film import REPLAY_S, highlight_frames, replay_frames, run_frames
    from game.drawing.images import as_gif

    source = options.source
    if run := database().run_of(driver_id(int(source)) if source.isdecimal() and len(source) < 19 else source):
        course = Course(load_track(options.track or run.track), load_car(options.car or run.car))
        course = run.settings.course_from(course)
        if (course.track.id, course.model.id) != (run.track, run.car):
            raise InputError(f"{source} was bred for --track {run.track} --car {run.car}")
        frames = run_frames(course, run.id, Workers(0))
    else:
        replay = read_replay(replay_path(source, otherwise="the id of a run, such as run-1,"))
        if options.start >= replay.last_s:
            raise InputError(f"--start {options.start:g}: the replay ends at {replay.last_s:.1f} s")
        if options.highlights:
            frames = highlight_frames(replay, highlights(replay))
        else:
            frames = replay_frames(replay, options.start, options.seconds or REPLAY_S)
    content, count = as_gif(frames)
    write_file(options.out, content)
    return Report({"out": str(options.out), "frames": count}, f"Wrote {options.out}: {count} frames")


def replay_path(name: str, otherwise: str) -> Path:
    """The replay with this path or name. For the error message, `otherwise` says what else the name could be."""
    for path in (Path(name), replay_folder() / name, replay_folder() / f"{name}{SUFFIX}"):
        if os.path.isfile(path):  # noqa: PTH113 (accepts names too long to be a file)
            return path
    raise InputError(f"{name!r} is neither {otherwise} nor a replay: those are in {replay_folder()}")
