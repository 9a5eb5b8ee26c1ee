"""The career and the first ten minutes, through the game's menus."""

import pygame
import pytest
from msgspec.structs import replace

from benchmarks.inputs import add_careers
from game.career.saved import CAREERS
from game.drawing.caption import DriverCaption
from game.drawing.legend import GIFT_GREEN
from game.liveries import scheme_of
from game.race.setup import RaceSetup
from game.screens.career.home import HomeScreen
from game.screens.career.weekend import WeekendScreen
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.lab.actions import race_drivers
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.loading import load_game
from game.screens.title import ExtrasScreen, TitleScreen
from game.storage.identity import Identity
from physics.course import Course
from tests.game.simple import assert_is_simple
from tests.game.window import (
    autopilot,
    choose,
    give_up,
    open_arena,
    post,
    press,
    run,
    settle,
    texts_on_show,
    use,
    wait_for,
)
from tracks.track import load_track

pytestmark = pytest.mark.usefixtures("no_processes")


def stored(app):
    settle(app)
    return next(iter(CAREERS.read_all().values()))


def drive_to_the_end(app, pace=1.0):
    racing = app.screen
    autopilot(racing, pace)
    run(app, 120, lambda: app.screen is not racing)


def begin(app, name):
    assert_is_simple(app)
    use(app, "Name")
    post(pygame.TEXTINPUT, text=name)
    press(app, "return")
    use(app, "Begin the career")


def test_a_season_is_played_from_the_title_to_the_cabinet(game, small_cups):
    choose(game, "Career")
    begin(game, "Robin")
    assert_is_simple(game)
    press(game, "return")
    assert_is_simple(game)
    assert game.screen.menu.focused.label == "Breed Darwin"
    press(game, "return return")
    assert stored(game).current.spent == 4
    assert_is_simple(game)
    wait_for(game, lambda: game.screen.card.shown == 1)
    assert any(text.startswith("Generation 1 gained") for text in texts_on_show(game))
    use(game, "Practise")
    assert game.screen.coach.switch.coach and not game.preferences.coach
    wait_for(game, lambda: not stored(game).current.order)
    press(game, "escape")
    choose(game, "Back to the paddock")

    use(game, "Qualify")
    drive_to_the_end(game)
    assert stored(game).current.qualifying_s
    assert game.screen.menu.focused.label == "Race"
    press(game, "return")
    assert (game.screen.player.index, game.screen.player.entrant.name) == (0, "Robin")
    drive_to_the_end(game)
    assert stored(game).current.results[0][0].name == "Robin"
    choose(game, "Standings")
    assert_is_simple(game)
    game.screen.paddock.keep(replace(stored(game), pace="gentle"))  # as the Team screen may, while the field evolves
    use(game, "Paddock news")
    assert stored(game).pace == "gentle"
    news = stored(game).news
    lesson = news.lessons[0]
    assert_is_simple(game)
    shown = set()
    for _ in game.screen.headlines.stories:
        shown |= {*texts_on_show(game)}
        press(game, "down")
    assert f"{lesson.name} took your line through turn {lesson.corner}" in shown
    assert all(f"{birth.name} replaces {birth.dropped}" in shown for birth in news.births)
    use(game, "Family tree")
    assert_is_simple(game)
    assert {"Retired", *(name for birth in news.births for name in (birth.name, birth.dropped))} <= {
        *texts_on_show(game)
    }
    press(game, "escape escape")
    assert_is_simple(game)

    use(game, "Manage only")
    watching = game.screen
    assert not watching.race.players
    watching.follow(next(score for score in watching.race.scores if score.entrant.name == lesson.name))
    press(game, "o")
    assert watching.overlay_subject().colours == dict.fromkeys(lesson.waypoints, GIFT_GREEN)
    press(game, "escape")
    choose(game, "Skip to the flag")
    choose(game, "Standings")
    assert_is_simple(game)
    use(game, "The podium")
    run(game, 3)
    assert any(text.startswith("YOU ") for text in texts_on_show(game))
    use(game, "Paddock news")
    press(game, "escape")
    assert isinstance(game.screen, HomeScreen)
    use(game, "Cups")
    assert_is_simple(game)
    use(game, "Seedling Cup")
    assert {"EVOLVED FIELD", "FRESH FIELD"} <= set(texts_on_show(game))
    press(game, "escape escape")
    use(game, "Team")
    assert_is_simple(game)
    use(game, "Number and colours")
    assert_is_simple(game)
    press(game, "right escape escape")
    assert stored(game).identity.number == Identity().number + 1
    use(game, "Trophies")
    assert_is_simple(game)
    assert texts_on_show(game).count("Not won yet") == 2 - bool(stored(game).trophies)


def test_work_that_was_cut_short_is_done_on_the_next_launch(game, window, small_cups):
    choose(game, "Career")
    begin(game, "Robin")
    press(game, "return return")
    game.screen.menu.focused.run()
    game.close()
    assert next(iter(CAREERS.read_all().values())).current.order

    again = load_game(window)
    try:
        choose(again, "Career")
        press(again, "return")
        assert isinstance(again.screen, WeekendScreen)
        use(again, "Race")
        season = stored(again).current
        assert (season.order, season.spent, len(season.schooling.laps_s)) == (None, 4, 5)
    finally:
        again.close()


def test_several_careers_are_kept_and_each_has_its_driver(game, small_cups):
    choose(game, "Career")
    begin(game, "Robin")
    use(game, "Careers")
    assert_is_simple(game)
    use(game, "New career")
    for taken in ("finch", "Darwin"):
        use(game, "Name")
        post(pygame.TEXTINPUT, text=taken)
        press(game, "return")
        assert game.screen.identity.name == "Robin"
    begin(game, "Sam")
    assert game.preferences.identity.name == "Sam"
    use(game, "Careers")
    use(game, "Robin")
    assert game.preferences.identity.name == "Robin"
    use(game, "Careers")
    use(game, "Delete a career")
    use(game, "Robin")
    use(game, "Delete")
    assert stored(game).identity.name == "Sam"
    assert len(CAREERS.read_all()) == 1


def test_a_long_list_of_careers_is_shown_a_few_at_a_time(game, small_cups):
    add_careers(9)
    choose(game, "Career")
    use(game, "Careers")
    assert_is_simple(game)


@pytest.mark.parametrize(
    "route", [["Race", "Start"], ["Time trial", "Start"], ["Endurance", "Start"], ["Championship", "Start"]]
)
def test_the_players_name_and_colours_are_in_every_mode(game, route):
    game.preferences.identity = identity = Identity(name="Finch", number=42, paint="lilac")
    for label in route:
        choose(game, label)
    entrant = game.screen.player.entrant
    assert (entrant.name, entrant.livery) == ("Finch", identity.livery)
    assert game.screen.session.keep_replay().runners[game.screen.player.index].livery == identity.livery


def test_the_players_name_and_colours_are_in_the_arena(game):
    game.preferences.identity = identity = Identity(name="Robin", paint="azure")
    open_arena(game)
    use(game, "Play")
    *enemies, player = (score.entrant for score in game.screen.match.scores)
    assert (player.name, player.livery) == ("Robin", identity.livery)
    assert "blue" not in {scheme_of(enemy.livery).name for enemy in enemies}


def test_the_title_leads_with_the_ways_to_race_and_keeps_its_place(game):
    assert [item.label for item in game.screen.menu.items][:4] == ["Race", "Career", "Time trial", "Play together"]
    choose(game, "Options")
    press(game, "escape")
    assert (type(game.screen), game.screen.menu.focused.label) == (TitleScreen, "Options")
    choose(game, "Watch")
    press(game, "escape")
    assert (type(game.screen), game.screen.menu.focused.label) == (ExtrasScreen, "Watch")


def test_a_race_that_has_begun_is_not_given_up_without_asking(game, road):
    game.start_race(RaceSetup(load_track("wide"), road, rivals=1))
    run(game, 4)
    press(game, "escape")
    paused = game.screen
    choose(game, "Main menu")
    assert isinstance(game.screen, ConfirmScreen)
    press(game, "return")
    assert game.screen is paused
    give_up(game)
    assert isinstance(game.screen, TitleScreen)


def test_a_race_from_the_lab_leads_back_to_it(game, road):
    choose(game, "Lab")
    race_drivers(game.screen, "Back to the lab", Course(load_track("wide"), road), [])
    for label in ("Restart", "Back to the lab"):
        press(game, "escape")
        choose(game, label)
    assert isinstance(game.screen, TrainingSetupScreen)


def test_a_car_that_the_keyboard_cannot_drive_is_warned_of(game):
    choose(game, "Options")
    choose(game, "Controls")
    press(game, "delete right delete")
    assert any("no key for “Accelerate”" in text for text in texts_on_show(game))
    press(game, "escape")
    assert isinstance(game.screen, ConfirmScreen)


def test_a_new_player_is_prompted_once_for_the_overlay_and_once_for_the_lab(app, road):
    def race():
        app.start_race(RaceSetup(load_track("speedway"), road, laps=2, rivals=2))
        autopilot(app.screen)
        return app.screen

    def is_prompted():
        """It comes at the start of a straight."""
        for _ in range(45):
            run(app, 1)
            if any(text.endswith("line was bred. Press O to see it.") for text in texts_on_show(app)):
                return True
        return False

    racing = race()
    assert is_prompted()
    press(app, "o o")
    named = racing.shown.entrant
    racing._caption = DriverCaption()  # one that has been drawn keeps its texts as a picture
    assert {named.name.upper(), "Its line"} <= set(texts_on_show(app))
    drive_to_the_end(app)
    assert "OPEN THE LAB" in texts_on_show(app)
    race()
    assert not is_prompted()
    drive_to_the_end(app)
    assert "OPEN THE LAB" not in texts_on_show(app)
