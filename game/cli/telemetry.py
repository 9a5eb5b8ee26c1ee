"""The `telemetry` command, and the option of that name."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from assets.files import InputError, write_file
from game.cli.course import chosen_course
from game.cli.film import replay_path
from game.cli.report import Report
from game.race.laps.records import latest_best
from game.race.replays.saved import read_replay
from game.race.replays.telemetry import Trace, lap_trace, replay_traces, telemetry_csv
from game.storage.preferences import load_preferences
from tracks.track import Track

RECORD = "record"


def telemetry(options: Namespace) -> Report:
    if options.source == RECORD:
        course = chosen_course(options)
        lap = latest_best(course)
        if not lap:
            raise InputError(
                f"you have no record lap of {course.track.id} in the {course.model.id} car; drive one first"
            )
        track = course.track
        traces = [lap_trace(load_preferences().values.identity.name, lap)]
    else:
        replay = read_replay(replay_path(options.source, otherwise=f"`{RECORD}`"))
        track, traces = replay.track, list(replay_traces(replay))
    write_telemetry(options.out, traces, track)
    rows = sum(len(trace.points) for trace in traces)
    return Report({"out": str(options.out), "rows": rows}, f"Wrote {options.out}: {rows} rows")


def write_telemetry(path: Path, traces: Iterable[Trace], track: Track) -> None:
    write_file(path, telemetry_csv(list(traces), track.length_m))
