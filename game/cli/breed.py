"""The command that rebuilds the shipped drivers."""

from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from ai.breeding import breed_stable
from ai.library import FORMAT, Stable, setting_fingerprint, stable_path
from ai.workers import Workers
from assets.files import read_json, to_json, write_file
from game.cli.report import Report, table
from physics.specs import CarModel, car_ids, load_car
from tracks.track import Track, load_track, track_ids


def breed(options: Namespace) -> Report:
    pairs = [(load_track(track), load_car(car)) for track in track_ids() for car in car_ids()]
    paths = [options.out / stable_path(track.id, model.id).name for track, model in pairs]
    stale = [(*pair, path) for pair, path in zip(pairs, paths, strict=True) if not _up_to_date(*pair, path)]
    with Workers(options.workers) as workers, tqdm(total=len(stale), unit=" fields") as bar:
        for first in range(0, len(stale), workers.count):
            bar.update(len(workers.map(_breed_into, stale[first : first + workers.count])))
    data = []
    for (track, model), path in zip(pairs, paths, strict=True):
        stable = read_json(path, Stable, FORMAT)
        times = {"baseline_s": stable.baseline_s, "champion_s": stable.drivers[0].mean_s if stable.drivers else None}
        data.append({"track": track.id, "car": model.id, "drivers": len(stable.drivers), **times})
    return Report(data, table(list(data[0]), (list(row.values()) for row in data)))


def _up_to_date(track: Track, model: CarModel, path: Path) -> bool:
    drivers = read_json(path, Stable, FORMAT).drivers if path.exists() else ()
    return {driver.fingerprint for driver in drivers} == {setting_fingerprint(track, model)}


def _breed_into(track: Track, model: CarModel, path: Path) -> None:
    write_file(path, to_json(breed_stable(track, model)))
