from datetime import UTC, date, datetime, timedelta

import pytest

from game.race.daily import history
from game.race.daily.day import Daily
from game.race.daily.history import DayPlacing, load_history, note_day
from game.race.daily.modes import DailyTrial, trial_against
from game.race.laps.champion import champion_lap
from game.race.laps.ghosts import export_ghost, import_ghost
from game.race.laps.lap import Lap
from game.race.laps.records import load_best, save_lap
from game.screens.modes.daily import DailyScreen, time_left
from game.storage.database import database
from game.storage.identity import DEFAULT_IDENTITY
from game.storage.stables import rivals_path, stable_for
from tests.game.window import choose, finish, press, settle, texts_on_show, use, wait_for
from tracks.library import add_track, own_files

DAY = date(2027, 1, 2)


def test_a_date_fixes_the_track_the_car_and_the_medals(evolap):
    """If this fails, friends with different releases no longer have the same challenge."""
    found = evolap("today --date 2027-01-02")
    assert found == {
        "date": "2027-01-02",
        "track": "daily-2027-01-02",
        "car": "rally",
        "length_m": 1265.2,
        "name": "Otter Ring",
        "fingerprint": "3e099866a0ea",
        "medals_s": {"gold": 54.2, "silver": 60.2, "bronze": 69.0},
        "best_s": None,
    }
    assert "year-month-day" in evolap("today --date 02/01/2027", status=2)


@pytest.mark.parametrize(
    ("now", "words"),
    [("2027-01-02T00:00", "in 24 h 0 min"), ("2027-01-02T23:59:30", "in 1 min"), ("2027-01-03T00:00", "is over")],
)
def test_a_day_ends_at_midnight_in_utc(now, words):
    assert words in time_left(DAY, datetime.fromisoformat(now).replace(tzinfo=UTC))


def test_results_stay_while_the_laps_and_rivals_of_old_days_are_cleared_away(small_days, home, monkeypatch):
    monkeypatch.setattr(history, "RECENT_DAYS", 2)
    monkeypatch.setattr(history, "KEPT_RESULTS", 4)
    days = [Daily(DAY + timedelta(count)) for count in range(5)]
    points = champion_lap(days[0].course).points
    add_track(days[1].course.track.layout, "kept")
    rivals = [rivals_path(each.course.track.layout, each.course.model.id) for each in days]
    for daily, path in zip(days, rivals, strict=True):
        save_lap(daily.course, Lap(daily.medals[1].time_s, points))
        path.parent.mkdir(exist_ok=True)
        path.write_text('{"format": 3, "baseline_s": 30, "drivers": []}')
        note_day(daily, DayPlacing(3, "easy"))
    assert [bool(load_best(each.course)) for each in days] == [False, False, False, True, True]
    assert [path.exists() for path in rivals] == [False, True, False, True, True]
    assert len(list((home / "laps").iterdir())) == 2

    save_lap(days[1].course, Lap(99.0, points))
    note_day(days[1], DayPlacing(9, "hard"))
    results = load_history().results
    assert [each.day for each in results] == [each.day for each in days[:0:-1]]
    assert {(each.medal, each.race) for each in results} == {("Silver", DayPlacing(3, "easy"))}


def test_a_ghost_of_a_days_track_is_raced_as_that_days_time_trial(small_days):
    daily = Daily(DAY)
    save_lap(daily.course, champion_lap(daily.course))
    trial = trial_against(import_ghost(export_ghost(daily.course, DEFAULT_IDENTITY)).ghost)
    assert isinstance(trial, DailyTrial)
    assert trial.medals() == daily.medals


def test_the_days_race_has_rivals_bred_behind_the_menu_and_enters_the_history(
    game, small_days, no_processes, brief_breeding, monkeypatch
):
    monkeypatch.setattr("game.race.daily.modes.RACE_LAPS", 1)
    game.preferences.difficulty = "hard"
    choose(game, "Track of the day")
    screen = game.screen
    assert game.lab.breedings
    wait_for(game, lambda: not game.lab.breedings)
    assert stable_for(screen.daily.course)
    assert not (own_files() or database().all_drivers())

    choose(game, "Race")
    race = game.screen.race
    finish(game)
    use(game, "Back to the day")
    settle(game)
    (result,) = load_history().results
    assert result.race == DayPlacing(race.standings().index(race.player) + 1, "hard")
    assert result.best_s == race.player.best_s
    choose(game, "History")
    assert any(text.endswith(" on Hard") for text in texts_on_show(game))
    press(game, "return")
    assert isinstance(game.screen, DailyScreen)
