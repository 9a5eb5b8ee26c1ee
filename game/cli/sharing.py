"""The commands that pass things between copies of the game: `ghost`, `today` and `take-over`."""

from argparse import Namespace

from assets.files import to_json, write_file
from game.cli.course import chosen_course
from game.cli.report import Report
from game.race.daily.day import Daily
from game.race.daily.history import load_history
from game.race.laps import ghosts
from game.race.laps.ghost_file import GHOST
from game.storage.preferences import load_preferences
from game.storage.take_over import take_over
from tracks import daily


def export_ghost(options: Namespace) -> Report:
    course = chosen_course(options)
    driver = load_preferences().values.identity
    if path := options.out:
        write_file(path, ghosts.record_ghost(course, driver))
    else:
        path = ghosts.export_ghost(course, driver)
    data = {"out": str(path), "track": course.track.id, "car": course.model.id, "time_s": GHOST.read(path).time_s}
    return Report(data, f"Wrote {path}: your {data['time_s']:.2f} s lap")


def import_ghost(options: Namespace) -> Report:
    path, ghost, is_new = ghosts.import_ghost(options.file)
    track, model = ghost.course.track, ghost.course.model
    data = {
        "name": ghost.name,
        "track": track.id,
        "car": model.id,
        "time_s": ghost.lap.time_s,
        "same_physics": not ghost.physics_note,
        "new": is_new,
        "file": str(path),
    }
    lap = f"{ghost.name}'s {ghost.lap.time_s:.2f} s lap of {track.name} in the {model.name}"
    lines = [f"Imported {lap}." if is_new else f"You already have {lap}.", ghost.physics_note]
    return Report(data, "\n".join([*filter(None, lines), "Race it in the game, under Time trial, Friends' ghosts."]))


def today(options: Namespace) -> Report:
    day = Daily(options.date or daily.today())
    track, model = day.course.track, day.course.model
    if options.out:
        write_file(options.out, to_json(track.layout))
    result = load_history().result_of(day)
    data = {
        "date": day.day.isoformat(),
        "track": track.id,
        "car": model.id,
        "length_m": round(track.length_m, 1),
        "name": track.name,
        "fingerprint": track.fingerprint,
        "medals_s": {medal.name.lower(): medal.time_s for medal in day.medals},
        "best_s": result.best_s,
    }
    lines = [
        f"{daily.date_in_words(day.day)}: {track.name}, {track.length_m:,.0f} m, in the {model.name}",
        ", ".join(f"{medal.name} {medal.time_s:.1f} s" for medal in day.medals),
        f"Your best lap is {result.best_s:.2f} s." if result.best_s else "You have no lap here yet.",
        f"Other commands take it as --track {track.id} --car {model.id}",
    ]
    return Report(data, "\n".join(lines))


def take_over_saves(options: Namespace) -> Report:
    taken = take_over(options.folder)
    kept_in = str(taken.kept_in) if taken.replaced else None
    return Report({"copied": taken.copied, "replaced": taken.replaced, "kept_in": kept_in}, str(taken))
