"""The `tracks` and `cars` commands."""

from argparse import Namespace
from dataclasses import asdict

from assets.files import InputError
from game.cli.report import Report, table, warn
from physics.measure import measure
from physics.specs import car_file_problem, car_ids, load_car, own_car_files
from tracks.track import read_track, track_files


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
