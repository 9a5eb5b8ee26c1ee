"""Entering drivers, mixing cars and sharing the screen, through the real event loop."""

from itertools import combinations

import pygame
import pytest
from msgspec.structs import replace

from assets.files import to_json
from game.drawing.tags import Tags
from game.liveries import GUEST_LIVERIES
from game.race.laps.records import load_best
from game.race.modes.championship import CHAMPIONSHIPS, Championship
from game.race.setup import RaceSetup
from game.screens.modes.championship import StandingsScreen
from game.screens.racing.results import ResultsScreen
from game.storage.database import database
from game.storage.drivers import baseline_driver
from game.storage.open_save import OpenSave
from game.storage.profiles import load_profiles
from game.storage.stables import stable_for
from physics.course import Course
from physics.specs import load_car
from tests.game.window import autopilot, choose, post, press, run, settle, use, wait_for
from tests.released.player import playing
from tracks.track import load_track


def test_a_driver_is_bred_named_entered_in_a_championship_and_is_in_round_two_after_a_restart(
    circuits, no_processes, short_trials
):
    with playing() as player:
        player.app.preferences.laps = 1
        player.app.lab.options.population = 8
        player.choose("Lab", "Breed a winner")
        player.wait_until(player.lab_generation)
        for label in ("More", "Stop", "More", "Name it"):
            use(player.app, label)
        player.wait_for("Name this driver", "Comet")
        post(pygame.TEXTINPUT, text="Ayrton")
        player.press("return")
        player.wait_for("AYRTON · OVAL", "never trained on")
        player.press("escape")

        player.choose_format("Championship")
        player.choose("More options", "Choose the field", "Your drivers")
        player.wait_for("Ayrton", "Its own line on 1 of 2", "1 driver ticked")  # no rivals are shipped for an oval
        player.press("return")
        player.wait_for("0 drivers ticked")
        player.press("return")
        player.choose("Back")
        player.wait_for("Ayrton, with 10 stock rivals", "Your driver", "Mosaic")
        assert not player.sees("Tortoise"), "Ayrton has its place"
        player.choose("Back", "Back", "Start")
        player.wait_for_race()
        (guest,) = (score.entrant for score in player.app.screen.race.scores if score.entrant.is_guest)
        assert guest.racer.genome == database().driver("run-1").genome
        autopilot(player.app.screen)
        run(player.app, 90, lambda: isinstance(player.app.screen, ResultsScreen))

    with playing() as player:
        player.choose("Race", "Standings")
        player.wait_for("after 1 of 2 rounds", "borrowed stock line: Ayrton", "Breed Ayrton")
        place, points = player.row("Ayrton")[:2]
        assert int(points) > 0
        player.choose("Race round 2")
        player.wait_for_race()
        race = player.app.screen.race
        (again,) = (score.entrant for score in race.scores if score.entrant.is_guest)
        assert (race.track.id, again.name, again.livery) == ("wide", "Ayrton", guest.livery)
        assert "AYRTON" in [tag.text for tag in player.app.screen.tags(0).values()]
    profile = load_profiles()["run-1"]
    assert (profile.starts, profile.wins) == (1, int(place == "1st"))


def test_an_unbred_field_is_called_so_and_can_be_bred_from_the_set_up(circuits, no_processes, brief_breeding):
    with playing() as player:
        player.choose("Race")
        player.wait_for("Unbred: on Oval, Rally rivals are slow")
        player.choose("More options", "Choose the field", "Breed the field")
        player.wait_for("the rivals on this layout with this car descend from them")
        player.press("escape")
        player.wait_until(lambda: player.sees("11 stock rivals") and not player.sees("Unbred"))
        assert not player.offers("Breed the field")
        player.choose("Back", "Back", "Start")
        player.wait_for_race()
        assert sum(score.entrant.generation > 2 for score in player.app.screen.race.scores) == 11


def test_starting_a_race_on_an_unbred_track_breeds_a_champion_in_the_background(game, no_processes, brief_breeding):
    choose(game, "Race")
    wait_for(game, lambda: game.screen.lineup.summary)
    choose(game, "Start")
    course = game.screen.race.course_of(game.screen.player)
    wait_for(game, lambda: not game.lab.breedings)
    assert stable_for(course).ladder("balanced")


def test_ticked_drivers_race_from_the_library_and_a_dropped_car_joins_a_mixed_field(game, tmp_path, no_processes):
    track, road = load_track("foothills"), load_car("road")
    for number in (1, 2, 3):
        database().add_driver(replace(baseline_driver(Course(track, road)), id=f"run-{number}"))
    game.open_lab()
    use(game, "Drivers")
    library = game.screen
    # Timing the player's drivers moves them to the top of the list.
    wait_for(game, lambda: {row.id for row in library.list.rows[:3]} == {"run-1", "run-2", "run-3"})
    library.list.fill(library.list.rows)
    press(game, "space down down space")
    ticked = {library.list.rows[row].id for row in (0, 2)}
    press(game, "return right return")
    assert {score.entrant.driver_id for score in game.screen.race.scores if score.entrant.is_guest} == ticked

    game.show_menu()
    choose(game, "Race")
    (tmp_path / "van.json").write_bytes(to_json(replace(road.spec, name="Van")))
    post(pygame.DROPFILE, file=str(tmp_path / "van.json"))
    wait_for(game, lambda: game.preferences.car == "van")
    game.preferences.rivals = 7
    for label in ("More options", "Choose the field", "Advanced"):
        choose(game, label)
    press(game, "down down down return down down return escape escape escape")
    assert game.preferences.field_cars == ("road", "sports")
    choose(game, "Start")
    race = game.screen.race
    guests = {score.entrant.driver_id for score in race.scores if score.entrant.is_guest}
    assert guests == {*ticked, "run-1", "run-2", "run-3"}, "no rivals are shipped for an oval, so mine race unasked"
    assert {model.id for model in race.models} == {"road", "sports", "van"} and len(race.models) == 8


def test_four_players_join_pick_cars_and_each_drives_only_their_own(game):
    def pad(instance, button):
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            post(kind, instance_id=instance, button=button)
        game.update(0)

    choose(game, "Play together")
    choose(game, "Split screen")
    joining = game.screen
    press(game, "up return")
    assert game.screen is joining, "one player is too few"
    pad(5, pygame.CONTROLLER_BUTTON_A)
    press(game, "w s")
    pad(6, pygame.CONTROLLER_BUTTON_A)
    pad(6, pygame.CONTROLLER_BUTTON_DPAD_LEFT)
    press(game, "w")
    pad(7, pygame.CONTROLLER_BUTTON_A)
    assert len(joining.joined) == 4
    pad(5, pygame.CONTROLLER_BUTTON_START)
    press(game, "return")
    racing, race = game.screen, game.screen.race
    assert [race.models[score.index].id for score in race.players] == ["road", "road", "truck", "road"]

    run(game, 3.1)
    for seat, (kind, event) in enumerate(
        [
            (pygame.KEYDOWN, {"key": pygame.K_UP}),
            *(
                (
                    pygame.CONTROLLERAXISMOTION,
                    {"instance_id": n, "axis": pygame.CONTROLLER_AXIS_TRIGGERRIGHT, "value": 32767},
                )
                for n in (5, 6)
            ),
            (pygame.KEYDOWN, {"key": pygame.K_w}),
        ]
    ):
        post(kind, **event)
        run(game, 0.2)
        assert [race.cars[score.index].controls.throttle > 0 for score in race.players] == [n <= seat for n in range(4)]
    pad(6, pygame.CONTROLLER_BUTTON_Y)
    assert [score.resets for score in race.players] == [0, 0, 1, 0]
    cars = [race.cars[score.index] for score in race.players]
    run(game, 0.5)
    assert all(view.sees(car.x, car.y) for view, car in zip(racing.scene.views, cars, strict=True))

    autopilot(racing)
    run(game, 90, lambda: isinstance(game.screen, ResultsScreen))
    settle(game)
    for model in race.classes:
        own_s = [score.best_s for score in race.players if race.models[score.index] == model]
        assert load_best(Course(race.track, model)).time_s == min(own_s), "each car has its own record"


@pytest.mark.parametrize("players", [1, 2, 4])
def test_tags_on_a_grid_cover_neither_each_other_nor_a_car_nor_the_hud(game, road, players, monkeypatch):
    track = load_track("foothills")
    guests = tuple(replace(baseline_driver(Course(track, road)), id=f"run-{number}") for number in range(1, 6))
    game.start_race(RaceSetup(track, road, rivals=7, guests=guests, players=players))
    game.frame(0)
    place = Tags.place
    counts = []

    def checked(tags, canvas, race, cars, wanted, hud):
        boxes = place(tags, canvas, race, cars, wanted, hud)
        assert not any(first.colliderect(second) for first, second in combinations([*boxes, *hud[:-1]], 2))
        assert not any(box.collidepoint(car.center) for box in boxes for car in cars.values())
        counts.append(len(boxes))
        return boxes

    monkeypatch.setattr(Tags, "place", checked)
    game.frame(0)
    assert len(counts) == players and min(counts) >= players + 3


def test_the_field_shows_the_liveries_that_its_drivers_race_in(game, road):
    for number in (1, 1 + len(GUEST_LIVERIES)):
        database().add_driver(replace(baseline_driver(Course(load_track("foothills"), road)), id=f"run-{number}"))
        game.preferences.field[f"run-{number}"] = True
    for label in ("Race", "More options", "Choose the field", "Your drivers"):
        choose(game, label)
    drivers = game.screen.drivers
    wait_for(game, lambda: drivers.rows)
    shown = {row.driver.id: row.livery for row in drivers.rows if game.preferences.field.get(row.driver.id)}
    press(game, "escape escape escape")
    choose(game, "Start")
    entrants = [score.entrant for score in game.screen.race.scores if score.entrant.is_guest]
    assert shown == {entrant.driver_id: entrant.livery for entrant in entrants}
    assert len(set(shown.values())) == 2


def test_a_championship_whose_car_is_gone_says_so_and_goes_on_once_it_is_back(game, home, road):
    van = home / "cars" / "van.json"
    cup = Championship(
        name="Cup", tracks=("wide",), car="road", laps=1, difficulty="easy", damage=False, seed=1, cars=("van",)
    )
    game.show(standings := StandingsScreen(game, OpenSave(CHAMPIONSHIPS, cup)))
    press(game, "return")
    assert game.screen is standings and "'van'" in game.notice
    van.parent.mkdir(parents=True)
    van.write_bytes(to_json(road.spec))
    press(game, "return")
    assert [model.id for model in game.screen.race.classes] == ["van", "road"]
