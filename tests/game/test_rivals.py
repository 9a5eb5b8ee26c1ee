"""A rival is its genome, and the overlay says what it really does."""

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.library import shipped_forebears, shipped_stable
from ai.parallel.workers import Workers
from ai.racecraft.genes import RANGES
from ai.waypoints.steering import aim_at
from ai.waypoints.technique import PLAIN
from game.drawing.dust import dust_in_view
from game.drawing.feed import CHANGES
from game.drawing.overlay import Overlay
from game.race.field.levels import DIFFICULTIES, LEVELS, lap_factor, level_name, suited_level
from game.race.laps.unevolved import UnevolvedLines
from game.race.race import STAND_IN_PACE, Race
from game.race.replays.playback import Playback
from game.race.replays.saved import read_replay, save_replay
from game.race.setup import RaceSetup
from game.race.tally import GETAWAY_S, HELD_S, Passes
from game.screens.race import RaceScreen
from game.storage.drivers import find_driver
from physics.course import Course
from physics.road.dust import MOST_GRIP_LOST
from physics.specs import load_car
from tests.game.window import choose, press, run, wait_for
from tests.scenes import race_of
from tracks.track import load_track


@pytest.fixture(scope="module")
def clover():
    return Course(load_track("clover"), load_car("rally"))


def show_race(game, clover, **options):
    game.load(lambda: RaceScreen(game, RaceSetup(clover.track, clover.model, grid=6, **options)))
    wait_for(game, lambda: isinstance(game.screen, RaceScreen))
    return game.screen


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_at_every_level_a_rival_alone_drives_its_own_waypoints_in_the_time_that_it_claims(clover, level):
    race = race_of(clover.track, clover.model, 1, level, laps=2)
    (entrant,) = race.plan.entrants
    driver = find_driver(entrant.driver_id, clover)
    assert (entrant.racer.pace, entrant.generation) == (1, driver.generation)
    assert entrant.racer.genome == driver.genome
    list(race.run())
    assert race.scores[0].on_waypoints > 0.95
    assert race.scores[0].best_s == pytest.approx(driver.mean_s, rel=0.01)
    champion_s = shipped_stable("clover", "rally").ladder("balanced")[0].mean_s
    assert driver.mean_s == pytest.approx(lap_factor(level) * champion_s, rel=0.025)


def test_the_overlays_aim_is_the_controllers(game, clover, monkeypatch, tmp_path):
    """Steering at what the overlay shows, from where the car is, gives the steering that its pilot set."""
    drawn = []
    monkeypatch.setattr(Overlay, "draw_shapes", lambda _self, _canvas, _view, subject: drawn.append(subject))
    screen = show_race(game, clover, players=0, rivals=12)
    race = screen.race
    press(game, "o")
    reasons = set()
    for turn in range(48):
        for _ in range(5):
            screen.scene.live.advance(0.1)
        if race.time_s < 1:
            continue
        score = race.scores[turn % 12]
        screen.follow(score)
        race.pilots.drive()
        screen.draw(game.surface)
        subject, car = drawn[-1], race.cars[score.index]
        assert (subject.target is None) == (subject.aim is not None)
        x, y = subject.aim[:2] if subject.aim else subject.genome.waypoints[subject.target, :2]
        steer = car.controls.steer
        aim_at.py_func(car, race.world.specs[0], x, y, 20.0, PLAIN)
        assert car.controls.steer == pytest.approx(steer, abs=1e-4)
        reasons.add(subject.aim.reason if subject.aim else "")
    assert {"", "passing"} <= reasons

    save_replay(tmp_path / "race.replay", screen.session.recorder.replay())
    playback = Playback(read_replay(tmp_path / "race.replay"))
    aims = []
    for time_s in range(1, 20):
        playback.seek(time_s)
        aims += [(aim, car.x, car.y) for i, car in enumerate(playback.race.cars) if (aim := playback.race.aim(i))]
    assert len(aims) > 10 and all(0 < np.hypot(aim.x - x, aim.y - y) < 30 for aim, x, y in aims)
    assert {aim.reason for aim, _, _ in aims} >= reasons - {""}


def test_an_autopilot_has_the_players_car_while_they_watch_and_sets_no_record(game, clover):
    screen = show_race(game, clover, rivals=5)
    race, own = screen.race, screen.player.index
    press(game, "o v")
    while len(screen.player.laps) < 1:
        screen.advance(0.1)
    assert race.pilots.pilots[own].pace == STAND_IN_PACE
    assert screen.player.best_s and screen.session.new_record is None and screen.setup.level_for_player(race) is None
    press(game, "v")
    run(game, 0.1)
    assert screen.scene.subject == own and not race.pilots.pilots[own].driving
    assert race.cars[own].controls.throttle == 0


def test_the_unevolved_line_is_slower_than_the_rivals_own(clover):
    stairs = shipped_forebears("clover", "rally")
    lines = UnevolvedLines(clover, Workers(0))
    for driver, name in ((stairs[0], "centre line"), (stairs[-8], "ancestor")):
        unevolved = lines.of(driver.genome)
        assert (unevolved.name, unevolved.lap_s > driver.mean_s) == (name, True)


def test_the_overlay_gains_the_unevolved_line_and_keeps_it_through_a_pause(game, clover):
    screen = show_race(game, clover, rivals=1)
    press(game, "o")

    def caption():
        screen.draw(game.surface)
        return pygame.image.tobytes(game.surface.subsurface(0, 335, 640, 25), "RGB")

    without = caption()
    wait_for(game, lambda: screen.overlay_subject().unevolved)
    assert caption() != without
    press(game, "escape escape")
    assert screen.overlay_subject().unevolved


def test_every_car_meets_the_dust_that_is_drawn(game, clover):
    screen = show_race(game, clover, rivals=3, players=0)
    race = screen.race
    wisps = 0
    for _ in range(200):
        screen.advance(0.1)
        before_m = race.cars["lap"]["distance_m"].copy()
        race.step()
        if race.time_s > 0:
            assert race.cars["dust_grip"] == pytest.approx(1 - MOST_GRIP_LOST * race.dust.thickness(before_m))
        wisps += len(dust_in_view(race, 0, screen.scene.view))
    assert wisps
    lap_m = np.arange(0, race.track.length_m)
    assert not np.allclose(race.dust.thickness(lap_m), race.dust.thickness(lap_m + race.track.length_m)), "it moves"


def test_form_changes_from_race_to_race_and_the_quickest_never_starts_on_the_front_row(clover):
    quickest = set()
    for seed in range(12):
        field = RaceSetup(clover.track, clover.model, 1, 12, "medium", seed, players=0).plan().entrants
        times_s = [find_driver(entrant.driver_id, clover).mean_s for entrant in field]
        assert min(times_s) < min(times_s[:2]) and max(times_s) < 1.06 * min(times_s)
        quickest.add(field[int(np.argmin(times_s))].name)
    assert len(quickest) > 4


def test_the_results_offer_a_race_at_the_level_of_the_players_lap(game, clover):
    screen = show_race(game, clover, rivals=3, laps=2, difficulty="champion")
    pilot = screen.race.pilots.pilots[screen.player.index]
    pilot.driving, pilot.pace = True, 1 / DIFFICULTIES["easy"]
    while not screen.race.finished:
        screen.advance(0.1)
    level = screen.setup.level_for_player(screen.race)
    champion_s = shipped_stable("clover", "rally").ladder("balanced")[0].mean_s
    assert lap_factor(level) == pytest.approx(screen.player.best_s / champion_s, rel=0.04)
    screen.finish()
    choose(game, f"Try {level_name(level)}")
    wait_for(game, lambda: isinstance(game.screen, RaceScreen))
    assert game.screen.setup.difficulty == game.preferences.difficulty == level


@given(st.sampled_from(LEVELS), st.sampled_from(LEVELS), st.floats(15, 200))
def test_the_suggested_level_is_the_one_whose_pace_the_player_drove(raced, driven, champion_s):
    assert suited_level(raced, [champion_s * lap_factor(driven)], [champion_s * lap_factor(raced)]) == driven


def test_levels_get_quicker_and_have_names():
    assert (np.diff(list(map(lap_factor, LEVELS))) < 0).all()
    assert [level_name(level) for level in LEVELS[4:7]] == ["Easy", "Easy +¼", "Easy +½"]


def test_a_pass_counts_after_the_getaway_and_once_it_is_held():
    passes = Passes(2)
    leaders = [(1, 1), (GETAWAY_S, 0), (11, 1), (12, 0), (13, 0), (14, 1), (14 + HELD_S, 1), (30, 1)]
    for time_s, leader in leaders:
        passes.look(time_s, np.eye(2)[leader], np.ones(2, bool))
    assert passes.counts.tolist() == [0, 1]


def test_the_feed_has_words_for_every_gene():
    assert list(CHANGES) == list(RANGES)


@pytest.mark.parametrize(
    ("pair", "parked_m", "most_s"), [(("clover", "rally"), None, 10), (("rallycross", "muscle"), 170, 22)]
)
def test_the_field_goes_round_a_car_that_stalls_on_the_grid_or_stands_across_a_corner(pair, parked_m, most_s):
    track, model = load_track(pair[0]), load_car(pair[1])
    race = Race(RaceSetup(track, model, damage=False, grid=0 if parked_m else 6).plan())
    if parked_m:
        x, y, angle = track.pose_at(parked_m)
        race.world.place(race.player.index, x, y, angle + np.pi / 2)
    crawled_s = np.zeros(len(race.cars))
    for time_s in range(3, 45):
        list(race.run(time_s))
        crawled_s += race.cars["speed_ms"] < 5
    assert np.delete(crawled_s, race.player.index).max() < most_s
    assert not any(score.resets for score in race.scores)
