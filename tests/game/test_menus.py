"""The menus that a newcomer meets: how much each offers, the formats, and the galleries."""

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pygame import FRect

from assets.files import to_json
from benchmarks.mouse import drag
from game.input.bindings import ACTIONS
from game.input.pads import BUTTONS
from game.race.field.roster import ROSTER
from game.race.modes.championship import CHAMPIONSHIPS, Championship
from game.race.replays import saved as replays
from game.race.setup import RaceSetup
from game.screens.field.choosing import cards_of
from game.screens.kit.galleries import TILES
from game.screens.kit.pause import PauseScreen
from game.screens.kit.picker import CAR_CARD, TRACK_CARD
from game.screens.kit.screen import WayBack
from game.screens.modes.race_setup import FORMATS
from game.screens.options.controls import PAGES
from game.screens.race import RaceScreen
from game.storage.open_save import OpenSave
from game.storage.preferences import SETTINGS
from game.storage.store import store
from game.widgets.control import DOWN, LEFT, RIGHT, UP
from game.widgets.gallery import Gallery
from game.widgets.listbox import ListBox
from tests.game.window import assert_arrows_reach_everything, choose, post, press, run, texts_on_show, wait_for
from tracks.track import load_track

MOST_THINGS = 8
PAGE_OPENERS = {
    *("Race", "Time trial", "Play together", "Extras", "Watch", "New race", "Records"),
    *("Track", "Car", "Cup", "More options", "Choose the field", "Your drivers", "Car set-up"),
    *("Options", "Name and colours", "Assists", "Camera", "Display", "Sound", "Controls", "Gamepad"),
}


def labels(app):
    return [item.label for item in app.screen.menu.items]


def things_in(control):
    """Each picture of a gallery and each row of a list counts, if it is on show."""
    if isinstance(control, Gallery):
        return len(control.shown)
    if isinstance(control, ListBox):
        return min(max(len(control.rows), 1), control._most_shown)
    return 1


def walk(app, route=()):
    """Yields each menu from here on, as its route and how many things it offers, in every format and on every page."""
    screen = app.screen
    variants = next((item for item in screen.menu.items if item.label in ("Format", "Page")), None)
    for _ in variants.values if variants else [None]:
        here = (*route, variants.value) if variants else route
        wait_for(app, lambda: not app.jobs.busy)
        assert_arrows_reach_everything(app)
        yield here, sum(map(things_in, screen.menu.items))
        for item in [item for item in screen.menu.items if item.label in PAGE_OPENERS]:
            menu = screen.menu
            menu.focused = item
            press(app, "return")
            if app.screen.menu is not menu:
                yield from walk(app, (*here, item.label))
                press(app, "escape")
        if variants:
            screen.menu.focused = variants
            press(app, "right")


def add_tracks(home, count):
    layout = load_track("wide").layout
    (home / "tracks").mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (home / "tracks" / f"own-{number:02}.json").write_bytes(to_json(replace(layout, name=f"Own {number}")))


def save_championship(name="Saved Cup"):
    cup = Championship(name=name, tracks=("wide", "gone"), car="road", laps=1, difficulty="easy", damage=False, seed=1)
    OpenSave(CHAMPIONSHIPS, cup).step_to(cup)()


def tap(app, *buttons):
    for name in buttons:
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            post(kind, instance_id=3, button=BUTTONS.index(name))
        app.frame(0)


def test_no_menu_that_a_newcomer_meets_offers_more_than_eight_things(game, home, road):
    add_tracks(home, 7)
    game.start_race(RaceSetup(load_track("wide"), road, rivals=1))
    run(game, 1)
    for _ in range(6):
        replays.save_replay(replays.new_replay_path(), game.screen.session.keep_replay())
    game.show_menu()
    offered = dict(walk(game))
    choose(game, "Play together")
    choose(game, "Split screen")
    press(game, "w up return")
    offered |= dict(walk(game, ("Split screen",)))
    save_championship()
    game.show_menu()
    choose(game, "Championship")
    offered["a saved championship",] = len(labels(game))

    assert {route: count for route, count in offered.items() if count > MOST_THINGS} == {}
    assert offered.keys() >= {
        *(("Race", name, "More options") for name in FORMATS),
        *(("Options", "Controls", page) for page in PAGES),
        ("Race", "Championship", "Cup"),
        ("Race", "Grand Prix", "More options", "Choose the field", "Your drivers"),
        ("Time trial", "Track"),
        ("Extras", "Watch", "New race", "Endurance", "Car"),
        ("Split screen", "Sprint", "More options", "Car set-up"),
    }
    assert offered["Time trial", "Track"] == offered["Extras", "Watch"] == MOST_THINGS, "each picture or row counts"


@pytest.mark.parametrize("players", [0, 1, 4])
def test_a_race_s_pause_menu_offers_eight_things_at_most(game, road, players):
    game.start_race(RaceSetup(load_track("wide"), road, rivals=1, players=players), WayBack("Back to the lab", print))
    run(game, 12)
    press(game, "escape")
    assert isinstance(game.screen, PauseScreen)
    assert len(labels(game)) <= MOST_THINGS


@pytest.mark.parametrize("name", FORMATS)
def test_enter_twice_starts_a_race_in_the_format_that_was_chosen_last(game, no_processes, brief_breeding, name):
    choose(game, name)
    press(game, "escape return return")
    assert isinstance(game.screen, RaceScreen)
    race, mode = game.screen.race, type(game.screen.setup).__name__
    assert mode == {"Championship": "ChampionshipRound", "Endurance": "EnduranceSetup"}.get(name, "RaceSetup")
    assert race.has_stops == (name == "Grand Prix")


def test_a_saved_championship_goes_on_with_enter_twice_and_is_kept_beside_a_new_one(game):
    save_championship()
    choose(game, "Championship")
    assert "2  gone" in texts_on_show(game), "a track that has been deleted"
    choose(game, "New championship")
    assert (game.screen.menu.focused.label, "Difficulty" in labels(game)) == ("Start", True)
    choose(game, "Cup")
    assert {"SAVED CUP", "OVAL CUP"} <= set(texts_on_show(game))
    press(game, "left return")
    assert "Standings" in labels(game)
    press(game, "escape return return")
    assert game.screen.setup.file.state.name == "Saved Cup"


def test_a_remembered_grand_prix_carries_over_to_both_a_race_and_a_championship(game):
    path = store().root / "earlier.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('{"format": 3, "grand_prix": true}')
    earlier = store().read(path, SETTINGS)
    game.preferences.grand_prix, game.preferences.grand_prix_rounds = earlier.grand_prix, earlier.grand_prix_rounds
    choose(game, "Race")
    assert game.screen.format_name == "Grand Prix"
    choose(game, "Championship")
    choose(game, "Start")
    assert game.screen.race.has_stops


def test_the_last_of_dozens_of_tracks_is_picked_reversed_by_pad_and_another_by_mouse(game, home):
    add_tracks(home, 25)
    choose(game, "Time trial")
    setup = game.screen
    tap(game, "d-pad down", "a", "d-pad left")
    assert "Page 5 of 5" in texts_on_show(game)
    tap(game, "d-pad down", "d-pad right", "d-pad up", "a")
    assert (game.screen, game.preferences.track) == (setup, "own-24-reversed")
    tap(game, "d-pad left")
    assert game.preferences.track == "own-23-reversed", "stepping keeps the direction"

    drag(game, TRACK_CARD.center)
    drag(game, (TILES.left - 20, TILES.centery))
    drag(game, (TILES.right - 20, TILES.bottom - 20))
    assert game.preferences.track == "own-21-reversed"
    drag(game, CAR_CARD.center)
    drag(game, (TILES.centerx, TILES.top + 20))
    assert game.preferences.car == "muscle"
    choose(game, "Start")
    assert (game.screen.race.track.id, game.screen.race.models[0].id) == ("own-21-reversed", "muscle")


@given(st.integers(1, 40))
def test_the_arrows_reach_every_picture_of_a_gallery_and_stay_within_it(count):
    gallery = Gallery(FRect(0, 0, 300, 200), range(count), str, print, print)
    reached = [0]
    for index in reached:
        for way in (UP, DOWN, LEFT, RIGHT):
            gallery.index = index
            gallery.nudge(way)
            assert gallery.index in gallery.shown
            reached += {gallery.index} - set(reached)
    assert sorted(reached) == list(range(count))


def test_the_field_shows_the_rivals_that_then_race_and_keeps_bots_under_advanced(game, no_processes, brief_breeding):
    game.preferences.rivals, game.preferences.field_cars = 5, ("road", "sports")
    for label in ("Race", "More options", "Choose the field"):
        choose(game, label)
    lineup = game.screen.lineup
    wait_for(game, lambda: lineup.summary)
    shown = {(card.name, card.livery, card.model.id) for card in cards_of(lineup.summary, lineup.size)}
    texts = texts_on_show(game)
    assert {rival.call_sign.upper() for rival in ROSTER[:5]} <= set(texts)
    choose(game, "Your drivers")
    wait_for(game, lambda: not game.jobs.busy)
    assert not any("code" in text or "follower" in text for text in texts + texts_on_show(game))
    press(game, "escape escape escape")
    choose(game, "Start")
    rivals = [score.entrant for score in game.screen.race.scores if not score.entrant.is_player]
    assert {(rival.name, rival.livery, rival.model.id) for rival in rivals} == shown


def test_every_action_can_be_bound_on_one_page_of_the_controls():
    assert sorted(action for page in PAGES.values() for action in page) == sorted(ACTIONS)
