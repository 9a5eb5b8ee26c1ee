"""Every kind of save as a way to store a small number and read it back, for tests of the store and for `faults`."""

import io
import sqlite3
import zipfile
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ai.library import Driver, Stable, course_fingerprint
from game.career.saved import CAREERS
from game.career.seasons import new_career
from game.race.laps.champion import champion_lap
from game.race.laps.lap import Lap
from game.race.laps.records import load_best, save_lap
from game.race.modes.championship import CHAMPIONSHIPS, Championship
from game.race.modes.saved_lessons import load_habits, remember_habits
from game.race.race import Race
from game.race.replays.recording import Recorder
from game.race.replays.saved import replay_folder, save_replay, saved_replays
from game.race.setup import RaceSetup
from game.storage import populations
from game.storage.database import database
from game.storage.drafts import Draft, load_drafts, load_waypoints, save_draft, save_waypoints
from game.storage.drivers import baseline_driver
from game.storage.identity import DEFAULT_IDENTITY
from game.storage.ledger import amend_ledger, load_ledger
from game.storage.preferences import Preferences, load_preferences
from game.storage.stables import save_stable, stable_for
from game.storage.store import store
from physics.course import Course

NUMBERS = range(4, 11)
"""Every kind can hold these."""
NEWER_FORMAT = 99
_WAYPOINT = (0.0, 0.0, 9.0, 9.0, 20.0)
_LAP_S, _MICROSECOND = 30.0, 1e-6


class SaveKind(NamedTuple):
    save: Callable[[int], object]
    load: Callable[[], float | None]  # None if nothing is stored


def save_kinds(course: Course) -> dict[str, SaveKind]:
    lap = champion_lap(course)
    assert lap
    plan = RaceSetup(course.track, course.model, rivals=2, players=0).plan()
    current = course_fingerprint(course)
    rival = replace(baseline_driver(course), fingerprint=current, timed_with=current)
    cup = Championship(name="Cup", tracks=("a",), car="road", laps=1, difficulty="easy", damage=True, seed=1)
    draft = Draft(name="0", about="", theme="park", points=(), bumps=(), obstacles=(), waypoints={})
    hunters = replace(populations.fresh_population("hunters", 0), lineage="always the same")

    def save_settings(number: int) -> None:
        settings = load_preferences()
        settings.values.rivals = number
        if save := settings.changes():
            save()

    def load_lap() -> int | None:
        best = load_best(course)
        return round((best.time_s - _LAP_S) / _MICROSECOND) if best else None

    def load_rivals() -> float | None:
        stable = stable_for(course)
        return stable.baseline_s if stable else None

    def load_lessons() -> float | None:
        return _only(habits.lessons for habits in load_habits().rivals.values())

    def save_lessons(number: int) -> None:
        """They add up, so this only counts upwards."""
        for _ in range(number - int(load_lessons() or 0)):
            remember_habits({"Finch": plan.racers[0]}, "Finch")

    return {
        "settings": SaveKind(save_settings, lambda: _only({load_preferences().values.rivals} - {Preferences().rivals})),
        "lap": SaveKind(lambda n: save_lap(course, Lap(_LAP_S + n * _MICROSECOND, lap.points)), load_lap),
        "championship": SaveKind(
            lambda n: store().write(CHAMPIONSHIPS.folder / "cup.json", CHAMPIONSHIPS.kind, replace(cup, laps=n)),
            lambda: _only(saved.laps for saved in CHAMPIONSHIPS.read_all().values()),
        ),
        "career": SaveKind(
            lambda n: store().write(CAREERS.folder / "own.json", CAREERS.kind, new_career(DEFAULT_IDENTITY, "Mate", n)),
            lambda: _only(career.seed for career in CAREERS.read_all().values()),
        ),
        "replay": SaveKind(
            lambda n: save_replay(replay_folder() / "race.replay", Recorder(Race(replace(plan, laps=n))).replay()),
            lambda: _only(summary.laps for _, summary in saved_replays()),
        ),
        "draft": SaveKind(
            lambda n: save_draft("key", replace(draft, name=str(n))),
            lambda: _only(int(saved.name) for saved in load_drafts().values()),
        ),
        "waypoints": SaveKind(
            lambda n: save_waypoints("mine", "road", (_WAYPOINT,) * n),
            lambda: _only(map(len, load_waypoints("mine").values())),
        ),
        "rivals": SaveKind(lambda n: save_stable(course, Stable(baseline_s=n, drivers=(rival,))), load_rivals),
        "lessons": SaveKind(save_lessons, load_lessons),
        "ledger": SaveKind(
            lambda n: amend_ledger(lambda ledger: setattr(ledger, "met", ["someone"] * n)),
            lambda: len(load_ledger().met) or None,
        ),
        "population": SaveKind(
            lambda n: populations.keep(replace(hunters, history=(n,))),
            lambda: _only(populations.kept_population("hunters", 0).history),
        ),
        "database": SaveKind(
            lambda n: database().add_driver(Driver(id="imported-1", generation=n, waypoints=(_WAYPOINT,) * 3)),
            lambda: _only(driver.generation for driver in database().drivers("", "")),
        ),
    }


def mark_newer(path: Path) -> None:
    """As a later release might leave it: with a higher format, and content that this one cannot read."""
    newer = f'{{"format": {NEWER_FORMAT}, "laps": "many"}}'
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as db:
            db.execute(f"PRAGMA user_version = {NEWER_FORMAT}")
    elif path.suffix == ".replay":
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("header.json", newer)
        path.write_bytes(content.getvalue())
    else:
        path.write_text(newer)


def _only(numbers: Iterable[float]) -> float | None:
    return next(iter(numbers), None)
