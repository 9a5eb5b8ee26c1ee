"""A rival is its genome, and the overlay says what it really does."""

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.library import shipped_stable
from ai.racecraft.genes import RANGES
from ai.rivals.natures import NATURES
from ai.rivals.roads import roads_of
from ai.trials.line import known_lines
from ai.waypoints.steering import aim_at
from ai.waypoints.technique import Technique
from game.drawing.dust import dust_in_view
from game.drawing.feed import CHANGES
from game.drawing.messages import Messages
from game.drawing.overlay import Overlay
from game.race.field.auto import FIRST_FIELD, QUICKEST, SLOWEST, TRAFFIC, auto_pace, note_lap
from game.race.field.levels import DIFFICULTIES, LEVELS, level_name, level_pace, next_level
from game.race.field.stock import Stock
from game.race.race import STAND_IN_PACE, Race
from game.race.replays.playback import Playback
from game.race.replays.saved import read_replay, save_replay
from game.race.session import Session
from game.race.setup import RaceSetup
from game.race.tally import GETAWAY_S, HELD_S, Passes
from game.screens.race import RaceScreen
from game.storage.drivers import find_driver
from physics.course import Course
from physics.road.dust import MOST_GRIP_LOST
from physics.specs import load_car
from tests.game.window import press, run, wait_for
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
    champion_s = shipped_stable("clover", "rally").ladder("balanced")[0].mean_s
    assert race.scores[0].best_s == pytest.approx(level_pace(level).middle * champion_s, rel=0.02)


def test_the_overlays_aim_is_the_controllers(game, clover, monkeypatch, tmp_path):
    """Steering at what the overlay shows, from where the car is, gives the steering that its pilot set."""
    drawn = []
    monkeypatch.setattr(Overlay, "draw_shapes", lambda _self, _canvas, _view, subject: drawn.append(subject))
    screen = show_race(game, clover, players=0, rivals=12)
    race = screen.race
    press(game, "o o")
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
        technique = Technique(*subject.genome.technique[race.pilots.pilots[score.index].target])
        aim_at.py_func(
            car, race.world.specs[0], x, y, 20.0, technique._replace(look_ahead=0) if subject.aim else technique
        )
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
    assert screen.player.best_s and screen.session.new_record is None
    press(game, "v")
    run(game, 0.1)
    assert screen.scene.subject == own and not race.pilots.pilots[own].driving
    assert race.cars[own].controls.throttle == 0


def test_the_overlay_gains_the_unevolved_line_and_keeps_it_through_a_pause(game, clover):
    screen = show_race(game, clover, rivals=1, difficulty="hard")
    press(game, "o o")

    def caption():
        screen.draw(game.surface)
        return pygame.image.tobytes(game.surface.subsurface(0, 322, 640, 38), "RGB")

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


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("weather", ["dry", "wet"])
def test_no_two_cars_share_a_genome_and_qualifying_puts_the_quickest_first(clover, level, weather):
    setup = RaceSetup(clover.track, clover.model, 1, 12, level, 5, players=0, order="qualifying", weather=weather)
    racers = setup.plan().racers
    assert len({(racer.wet or racer.genome).waypoints.tobytes() for racer in racers}) == 12
    laps_s = [line.lap_s(clover.track.length_m) for line in known_lines(clover, [racer.genome for racer in racers])]
    assert laps_s == sorted(laps_s)


def test_who_is_quickest_changes_from_race_to_race(clover):
    setups = (RaceSetup(clover.track, clover.model, 1, 12, "medium", seed, order="qualifying") for seed in range(8))
    assert len({setup.plan().entrants[0].name for setup in setups}) > 3


def test_a_track_without_a_champion_has_a_varied_field_at_its_level(small, road):
    race = race_of(small, road, 6, "medium")
    assert len({racer.genome.waypoints.tobytes() for racer in race.plan.racers}) == 6
    laps_s = [lines[1].lap_s(small.length_m) for lines in race.pilots.lines]
    assert laps_s == pytest.approx([DIFFICULTIES["medium"].middle * Stock(Course(small, road)).lap_s] * 6, rel=0.08)


def test_the_words_for_a_rival_are_borne_out_by_its_lap(clover):
    race = race_of(clover.track, clover.model, 12, "easy")
    speeds_ms = [lines[1].along(clover.track, "speed_ms") for lines in race.pilots.lines]
    roads = roads_of(clover.track, np.mean(speeds_ms, axis=0))
    usual = 0
    for score in race.scores:
        traits = race.traits(score)
        assert np.median(traits.leads[roads == traits.strength]) > np.median(traits.leads[roads == traits.weakness])
        usual += (traits.strength, traits.weakness) == NATURES[score.entrant.name][:2]
    assert usual >= 6


def test_auto_begins_wide_and_then_centres_the_field_on_the_players_laps(clover):
    def laps_s(course):
        race = race_of(course.track, course.model, 11, "auto", players=1)
        return np.array([lines[1].lap_s(course.track.length_m) for lines in race.pilots.lines[:11]])

    first_s = laps_s(clover)
    assert first_s.max() > 1.45 * first_s.min()
    setup = RaceSetup(clover.track, clover.model, 2, 0, "auto")
    session = Session(setup, Race(setup.plan()))
    session.race.pilots.pilots["driving"] = True
    session.run_until_settled()
    session.save_now()
    own_s = session.race.player.best_s
    here_s = laps_s(clover)
    assert here_s.min() < own_s < 1.02 * here_s.max() < 1.13 * here_s.min()
    dirt = Course(load_track("dirt"), load_car("truck"))
    assert np.median(laps_s(dirt)) / Stock(dirt).lap_s == pytest.approx(own_s / Stock(clover).lap_s, rel=0.05)


@given(st.floats(5, 900))
def test_auto_only_asks_for_paces_that_rivals_are_bred_for(clover, lap_s):
    note_lap(clover, lap_s)
    factors = auto_pace(clover).factors(11)
    assert QUICKEST - 1e-9 <= factors[0] < factors[-1] <= SLOWEST + 1e-9


@given(st.integers(4, 11))
def test_in_a_first_field_every_rival_has_a_neighbour_of_its_pace_and_no_twin(count):
    steps = np.diff(np.log(FIRST_FIELD.factors(count)), prepend=-np.inf, append=np.inf)
    assert len(steps) == count + 1 and steps.min() > 0
    assert np.minimum(steps[:-1], steps[1:]).max() < 0.005


def test_a_new_player_meets_the_first_field(clover):
    assert auto_pace(clover).factors(11) == pytest.approx(FIRST_FIELD.factors(11) / TRAFFIC)


def test_auto_gives_a_watched_race_a_close_field(clover):
    watched, driven = (RaceSetup(clover.track, clover.model, difficulty="auto", players=count) for count in (0, 1))
    assert watched.field_pace().spread < 0.05 < driven.field_pace().spread


def test_a_rival_that_waits_to_give_a_head_start_is_not_reset(clover):
    race = race_of(clover.track, clover.model, 1, head_start_s=20.0)
    list(race.run(19.9))
    assert race.cars[0].speed_ms < 0.5
    assert (race.intent(0).caption, race.aim(0)) == ("Giving a head start", None)
    assert Messages(race, race.scores[0]).current().detail.endswith("sets off in 1 s")
    list(race.run(21))
    assert race.cars[0].forward_ms > 1
    assert Messages(race, race.scores[0]).current().detail.endswith("has set off")
    list(race.run(24))
    assert (race.cars[0].speed_ms > 10, race.scores[0].resets) == (True, 0)


def test_a_rival_takes_care_where_it_erred_on_the_lap_before(clover):
    times_s = []
    for erred_m in (0.0, 200.0):
        race = race_of(clover.track, clover.model, 1, "hard", laps=3)
        race.pilots.pilots["erred_m"] = erred_m
        list(race.run())
        times_s.append([time_s for time_s, _ in race.scores[0].laps])
    first, second, third = np.subtract(times_s[1], times_s[0])
    assert first == 0 and second > 0.1 > abs(third)


def test_levels_get_quicker_and_have_names():
    assert (np.diff([level_pace(level).middle for level in LEVELS]) < 0).all()
    assert [level_name(level) for level in ("auto", *LEVELS[4:7])] == ["Auto", "Easy", "Easy +¼", "Easy +½"]
    steps = ("easy", 1), ("2.25", 1), ("2.25", -1), ("champion", 1), ("beginner", -1), ("auto", 1)
    assert [next_level(*each) for each in steps] == ["medium", "medium", "easy", "champion", "beginner", "auto"]


def test_a_pass_counts_after_the_getaway_and_once_it_is_held():
    passes = Passes(2)
    leaders = [(1, 1), (GETAWAY_S, 0), (11, 1), (12, 0), (13, 0), (14, 1), (14 + HELD_S, 1), (30, 1)]
    for time_s, leader in leaders:
        passes.look(time_s, np.eye(2)[leader], np.ones(2, bool))
    assert passes.counts.tolist() == [0, 1]


def test_the_feed_has_words_for_every_gene():
    assert list(CHANGES) == list(RANGES)


@pytest.mark.parametrize(
    ("pair", "parked_m", "most_s"), [(("clover", "rally"), None, 6), (("rallycross", "muscle"), 170, 12)]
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


@pytest.mark.parametrize("seed", range(5))
def test_no_rival_is_reset_while_it_gets_round_a_car_that_stands_across_a_tight_corner(seed):
    track = load_track("rallycross")
    race = Race(RaceSetup(track, load_car("muscle"), damage=False, seed=seed, order="qualifying").plan())
    x, y, angle = track.pose_at(170)
    race.world.place(race.player.index, x, y, angle + np.pi / 2)
    list(race.run(50))
    assert not any(score.resets for score in race.scores)
    assert all(race.cars[score.index].lap.distance_m > 200 for score in race.scores if score is not race.player)
