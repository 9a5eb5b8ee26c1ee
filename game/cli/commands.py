"""The commands that list, time, race and draw."""

from argparse import Namespace
from dataclasses import asdict

from tqdm import tqdm

from ai.trial import Stint, mean_lap, run_trials
from assets.files import InputError, write_file
from game.cli.pair import chosen_pair
from game.cli.report import Report, table, warn
from game.launch import play, require_pygame_ce
from game.race.field import MAX_RIVALS, pick_field
from game.race.race import Race, Score
from game.race.setup import RaceSetup
from game.storage.drivers import find_driver
from physics.measure import measure
from physics.specs import CarModel, car_ids, load_car
from physics.units import STEPS_PER_SECOND
from tracks.library import own_files
from tracks.track import Track, file_problem, load_track, track_ids


def tracks(_options: Namespace) -> Report:
    for problem in filter(None, map(file_problem, own_files().values())):
        warn(f"left out {problem}")
    data = [
        {"id": track.id, "name": track.name, "length_m": round(track.length_m, 1), "corners": len(track.corners)}
        for track in map(load_track, track_ids())
    ]
    return Report(data, table(("id", "name", "length m", "corners"), (list(row.values()) for row in data)))


def cars(options: Namespace) -> Report:
    data = []
    for model in map(load_car, [options.car] if options.car else car_ids()):
        figures = measure(model)
        envelope = [row._asdict() for row in figures.envelope]
        data.append({"id": model.id, "name": model.name, **asdict(figures), "envelope": envelope})
    header = ("id", "name", "0-60 mph s", "top speed mph", "60-0 mph m", "skidpad g")
    return Report(data, table(header, (list(row.values())[:-1] for row in data)))


def evaluate(options: Namespace) -> Report:
    track, model = chosen_pair(options)
    driver = find_driver(options.driver, track, model)
    (outcome,) = run_trials(track, model, [driver.genome], [options.seed], Stint(options.laps))
    laps = [time if valid else None for time, valid in zip(outcome.times.tolist(), outcome.valid, strict=True)]
    summary = {
        "mean_s": mean_lap([outcome]),
        "best_s": min(outcome.valid_times, default=None),
        "worst_s": max(outcome.valid_times, default=None),
        "barrier_hits": outcome.barrier_hits,
    }
    rows = [*((f"lap {n}", time) for n, time in enumerate(laps, 1)), *summary.items()]
    return Report({"laps": laps, **summary}, table((driver.id or options.driver, ""), rows))


def race(options: Namespace) -> Report:
    track, model = chosen_pair(options)
    return _race_headless(options, track, model) if options.headless else _race_in_window(options, track, model)


def _race_in_window(options: Namespace, track: Track, model: CarModel) -> Report:
    if options.rivals > MAX_RIVALS:
        raise InputError(f"--rivals {options.rivals}: the grid has room for {MAX_RIVALS} beside the player")
    setup = RaceSetup(track, model, options.laps, options.rivals, options.difficulty or "easy", options.seed)
    return Report(None, "", play(setup))


def _race_headless(options: Namespace, track: Track, model: CarModel) -> Report:
    if options.rivals < 1:
        raise InputError("--rivals 0: a headless race needs at least 1")
    field = pick_field(track, model, options.rivals, options.difficulty or "champion", options.seed)
    contest = Race(track, model, field, options.laps)
    with tqdm(total=options.laps * len(field), unit="lap", leave=False, disable=None) as bar:
        while not contest.over:
            for _ in range(STEPS_PER_SECOND):
                contest.step()
            bar.update(sum(len(score.laps) for score in contest.scores) - bar.n)
    results = [_result(position, score) for position, score in enumerate(contest.standings(), 1)]
    header = [key.replace("_", " ") for key in results[0]]
    return Report({"results": results}, table(header, (list(row.values()) for row in results)))


def _result(position: int, score: Score) -> dict[str, object]:
    return {
        "position": position,
        "name": score.entrant.name,
        "driver": score.entrant.driver_id,
        "grid": score.index + 1,
        "laps": len(score.laps),
        "time_s": score.time_s,
        "best_s": score.best_s,
        "resets": score.resets,
        "hard_contacts": score.hard_contacts,
    }


def plot(options: Namespace) -> Report:
    track, model = chosen_pair(options)
    if options.out.suffix.lower() != ".png":
        raise InputError(f"--out {options.out}: the name must end in .png")
    if options.corner and options.corner > len(track.corners):
        raise InputError(f"--corner {options.corner}: {track.id} has corners 1 to {len(track.corners)}")
    driver = find_driver(options.driver, track, model)
    other = None if options.against is None else find_driver(options.against, track, model)
    require_pygame_ce()
    from game.drawing.figure import comparison_png, figure_png

    data: dict[str, object] = {"out": str(options.out)}
    if other:
        picture, corner, corner_gain_s, lap_gain_s = comparison_png(
            track, model, (driver, other), options.corner, options.units
        )
        data |= {"corner": corner, "corner_gain_s": corner_gain_s, "lap_gain_s": lap_gain_s}
    else:
        picture = figure_png(track, model, driver, options.corner, options.units)
    write_file(options.out, picture)
    return Report(data, f"Wrote {options.out}")
