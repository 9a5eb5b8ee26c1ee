"""A host's race and a client's, joined by a made-up network that needs no socket and no clock."""

import heapq
import json
from dataclasses import replace
from itertools import count
from random import Random

import numpy as np
import pytest
from msgspec import structs

from ai.bots.bot import Bot
from ai.brains.brain import shipped_brains
from ai.library import Driver
from ai.trials.baseline import find_baseline
from assets.files import InputError
from game.online.arrivals import local_plan
from game.online.best_laps import best_laps, note_best_lap
from game.online.controls import KEPT_STEPS, pack_controls
from game.online.driving import with_driver
from game.online.feed import Feed
from game.online.fixture import Fixture, standings_by_name
from game.online.framing import FROM_HOST, Reader, framed
from game.online.heat import AWAITED_S, Heat
from game.online.messages import NEWS_FIELDS, Ask, Entry, Message
from game.online.predicted import MOST_STEPS_AHEAD, PredictedRace
from game.online.snapshots import STEPS_PER_SNAPSHOT, unpack_snapshot
from game.race.events import CallPit, LapDone, ResetCar
from game.race.modes.championship import Championship
from game.race.plan import BotFile, RemotePlayer
from game.race.race import Race
from game.race.replays.playback import Playback
from game.race.replays.recording import Recorder
from game.race.replays.saved import load_replay, new_replay_path, save_replay
from game.race.setup import RaceSetup
from game.race.story.highlights import highlights
from game.storage.bots import known_bots
from game.storage.identity import Identity
from physics.course import Course
from physics.specs import load_car
from physics.units import DT, STEPS_PER_SECOND
from tests.scenes import modified, oval
from tracks.track import GRID_SLOTS, Track

ONE_WAY_STEPS, JITTER_STEPS, LOSS = 9, 3, 0.05
LEAD_STEPS = ONE_WAY_STEPS + JITTER_STEPS + 8


def entries(*names, **fields):
    return {name: Entry(Identity(name=name), **fields) for name in names}


def heat_of(track, model, *names, **setup):
    return Heat(1, "", Fixture(RaceSetup(track, model, **{"laps": 1, "rivals": 0} | setup)).seating(entries(*names)))


def sent(message):
    (read,) = Reader(FROM_HOST).read(framed(message), 0)
    return read


def baseline_driver(course):
    return Driver.of(find_baseline(course).genome)


class Network:
    """Ada's client, whose car the baseline drives."""

    def __init__(self, heat):
        self.heat = heat
        self.loss = LOSS
        self.corrections, self.events = [], []
        start = sent(heat.start_for("Ada", is_host=False))
        self.feed = Feed(start)
        self.race = PredictedRace(with_driver(local_plan(start), start.car, baseline_driver), self.feed, self)
        self._rng, self._order, self._on_the_way = Random(0), count(), []
        self._now = heat.race.steps

    def _carry(self, arrive, may_be_lost):
        if not (may_be_lost and self._rng.random() < self.loss):
            delay = ONE_WAY_STEPS + (self._rng.randint(-JITTER_STEPS, JITTER_STEPS) if may_be_lost else 0)
            heapq.heappush(self._on_the_way, (self._now + delay, next(self._order), arrive))

    def send(self, message: Message):
        self._carry(lambda: self.heat.ask("Ada", message), False)

    def send_datagram(self, data):
        self._carry(lambda: self.heat.take_controls("Ada", data), True)

    def run(self, seconds, until=lambda: False):
        race = self.race
        for _ in range(round(seconds * STEPS_PER_SECOND)):
            self._now += 1
            while self._on_the_way and self._on_the_way[0][0] <= self._now:
                heapq.heappop(self._on_the_way)[2]()
            if self._now == self.heat.race.steps + STEPS_PER_SNAPSHOT:
                self._advance_host()
            before = race.cars["x"] + 1j * race.cars["y"]
            if race.correct() and race.steps > 0:
                self.corrections.append(abs(race.cars["x"] + 1j * race.cars["y"] - before))
            while race.steps < self._now + LEAD_STEPS:
                race.step()
                race.send_controls(race.steps - 1)
            self.events += race.take_news()
            if until():
                return

    def _advance_host(self):
        snapshot, news = self.heat.advance()
        self._carry(lambda: self.feed.add(unpack_snapshot(snapshot)), True)
        if news:
            self._carry(lambda: self.feed.news.append(sent(news)), False)


def test_over_a_bad_network_a_driver_laps_as_it_does_offline_and_is_hardly_corrected(small, road):
    network = Network(heat_of(small, road, "Ada"))
    network.run(60, until=lambda: network.heat.is_decided)
    offline = Race(with_driver(network.heat.race.plan, 0, baseline_driver))
    list(offline.run())
    online_s = network.heat.race.scores[0].time_s
    assert online_s == pytest.approx(offline.scores[0].time_s, rel=0.002)
    assert np.percentile(network.corrections[:250], 99) < 0.01
    assert [event for event in network.events if isinstance(event, LapDone)] == [LapDone(0, online_s, True)]
    assert [(score.entrant.name, time_s) for score, time_s in network.heat.new_laps] == [("Ada", online_s)]


def test_the_other_cars_are_predicted_closely_and_the_client_ends_with_the_hosts_results(small, road):
    network = Network(heat_of(small, road, "Ada", "Bo", rivals=3, weather="wet"))
    network.run(12)
    assert np.percentile(network.corrections, 99) < 0.5
    host, client = network.heat.race, network.race
    rival = next(score.index for score in host.scores if not score.entrant.is_player)
    assert client.intent(rival).genome.waypoints.tolist() == host.intent(rival).genome.waypoints.tolist()
    assert client.intent(rival).target in {
        (host.intent(rival).target - back) % len(host.intent(rival).genome) for back in (0, 1)
    }
    network.feed.final = final = sent(network.heat.finish())
    client.take_news()
    assert client.over and all(result.time_s for result in final.results)
    assert [(s.entrant.name, s.time_s) for s in client.standings()] == [(r.name, r.time_s) for r in final.results]


def test_a_stand_in_drives_while_the_controls_are_missing_and_that_lap_is_no_best_lap(small, road):
    network = Network(heat_of(small, road, "Ada"))
    score = network.heat.race.scores[0]
    network.run(6)
    network.loss = 1
    network.run(3)
    assert score.has_stand_in and network.race.is_guessing
    stopped_at = network.race.cars["x"].copy()
    network.run(MOST_STEPS_AHEAD / STEPS_PER_SECOND)
    assert (network.race.cars["x"] == stopped_at).all()
    network.loss = 0
    network.run(1)
    assert not score.has_stand_in and not network.race.is_guessing
    network.run(60, until=lambda: score.time_s)
    assert score.time_s and not score.resets and network.heat.new_laps == []


def test_a_reset_and_a_pit_call_are_the_hosts_to_make(small, road):
    network = Network(heat_of(small, road, "Ada", laps=3, stops=True))
    network.run(5)
    network.race.request(ResetCar(0))
    network.race.request(CallPit(0, "wet"))
    assert network.race.scores[0].resets == 0 and network.race.pits.called_for(0) == "wet"
    network.run(1.2)
    assert network.race.scores[0].resets == network.heat.race.scores[0].resets == 1
    assert network.race.pits.called_for(0) == network.heat.race.pits.called_for(0) == "wet"


def test_a_client_steers_into_the_pits_and_predicts_the_stop(small, road, monkeypatch):
    monkeypatch.setattr("game.race.pits.bred_strategist", lambda _genes: lambda _prospect: "wet")
    network = Network(heat_of(small, road, "Ada", laps=3, stops=True))
    score = network.race.scores[0]
    network.run(70, until=lambda: score.stops_s)
    network.run(5)
    assert score.stints == ["standard", "wet"] and not score.resets
    assert network.race.cars["compound"][0] == network.heat.race.cars["compound"][0]
    assert np.percentile(network.corrections, 99) < 0.05


def test_a_latecomers_replay_plays_and_claims_no_highlight_that_it_lacks(small, road):
    heat = heat_of(small, road, "Bo", laps=3, rivals=2)
    while heat.race.time_s < 12:
        heat.advance()
    network = Network(heat)
    recorder = Recorder(network.race)
    for _ in range(3 * STEPS_PER_SECOND):
        network.run(DT)
        recorder.step()
    network.feed.final = sent(heat.finish())
    network.race.take_news()
    save_replay(path := new_replay_path(), recorder.replay())
    replay = load_replay(path)
    assert network.race.own is None and Playback(replay).race.time_s == pytest.approx(12, abs=0.1)
    assert [runner.name for runner in replay.runners if runner.is_remote] == ["Bo"]
    with pytest.raises(InputError, match="Nothing worth"):
        highlights(replay)


def test_every_kind_of_event_reaches_a_client(small, road):
    """Ada crosses the infield, is dropped on a rival and retires. That rival comes in for tyres."""
    heat = heat_of(small, road, "Ada", "Bo", laps=2, rivals=3, stops=True, difficulty="champion")
    ada, kinds = heat.cars["Ada"], set()
    heat.ask("Bo", Ask(1, "stand in"))
    while not heat.is_decided:
        cars = heat.race.cars
        if heat.race.steps == 0:
            heat.race.world.place(ada, 20.0, 20.0, 1.2, 20.0)
        if heat.race.steps == 8 * STEPS_PER_SECOND:
            heat.ask("Ada", Ask(1, "reset"))
            heat.race.world.place(ada, cars["x"][0] + cars["cos"][0], cars["y"][0] + cars["sin"][0], 0.0)
        if heat.race.steps == 12 * STEPS_PER_SECOND:
            heat.ask("Ada", Ask(1, "retire"))
            heat.race.pits.call(0, "soft")
        heat.take_controls("Ada", pack_controls(1, heat.race.steps + 12, np.tile([0.0, 1, 0, 0], (KEPT_STEPS, 1))))
        if news := heat.advance()[1]:
            kinds |= {kind for kind, field in NEWS_FIELDS.items() if getattr(sent(news), field)}
    assert kinds == set(NEWS_FIELDS)


def test_a_member_can_work_only_their_own_car_and_only_in_this_race(small, road):
    heat = heat_of(small, road, "Ada", "Bo")
    full_throttle = np.tile([0.0, 1.0, 0.0, 0.0], (KEPT_STEPS, 1))
    while heat.race.time_s < 1:
        for name, number, table in (
            ("Ada", 1, full_throttle),
            ("Bo", 1, 0 * full_throttle),
            ("Bo", 2, full_throttle),
            ("Cy", 1, full_throttle),
        ):
            heat.take_controls(name, pack_controls(number, heat.race.steps + 12, table))
        heat.ask("Cy", Ask(1, "retire"))
        heat.ask("Bo", Ask(2, "retire"))
        heat.advance()
    speeds = heat.race.cars["speed_ms"]
    assert speeds[heat.cars["Ada"]] > 1 and speeds[heat.cars["Bo"]] < 0.1
    assert not any(score.retired for score in heat.race.scores)


def test_a_race_does_not_wait_for_ever_for_a_player_who_has_gone(small, road):
    heat = heat_of(small, road, "Ada", laps=20)
    while not heat.is_decided:
        heat.advance()
    assert AWAITED_S - 5 < heat.race.time_s < AWAITED_S + 5


def test_a_full_grid_fits_one_datagram(small, road):
    heat = heat_of(small, road, *(f"P{number}" for number in range(GRID_SLOTS)), stops=True)
    assert len(heat.race.scores) == GRID_SLOTS and len(heat.advance()[0]) < 1100


def test_players_have_their_cars_and_their_drivers_and_rivals_fill_the_rest(small, road):
    driver = structs.replace(baseline_driver(Course(small, road)), name="Ada", id="run-1")
    brain = next(brain for brain in shipped_brains() if brain.car == "road")
    wanted = (
        entries("Ada", driver=driver)
        | entries("Bo", car="rally", brain=brain)
        | entries("Cy", car="../x", tyres="soft")
    )
    plan, cars, brought = Fixture(RaceSetup(small, road)).seating(wanted)
    assert len({each.name for each in plan.entrants}) == len(plan.entrants) == GRID_SLOTS
    assert {name: plan.entrants[slot].model.id for name, slot in cars.items()} == {
        "Ada": "road",
        "Bo": "rally",
        "Cy": "road",
    }
    assert plan.entrants[cars["Cy"]].tyres is None
    assert plan.entrants[brought["Ada"]].name == "Ada (Ada)" and plan.entrants[brought["Bo"]].is_brain


def test_no_path_travels_and_nothing_that_arrives_has_the_id_of_a_file(small):
    bot = next(iter(known_bots().values()))
    own_track, own_car = Track("clover", small.layout), modified(aero={"drag_area_m2": 0.5})
    own_car = replace(own_car, id="road")
    heat = heat_of(own_track, own_car, "Ada", "Bo", guests=(bot,), rivals=1)
    start = sent(heat.start_for("Ada", is_host=False))
    assert isinstance(bot, Bot) and bot.path.name not in start.plan
    fields = json.loads(start.plan)
    fields["entrants"][0]["driven_by"] = {"type": "bot", "path": str(bot.path)}
    plan = local_plan(structs.replace(start, plan=json.dumps(fields)))
    assert plan.entrants[0].driven_by == BotFile("") and plan.entrants[heat.cars["Bo"]].driven_by == RemotePlayer()
    assert plan.track.id.startswith("online-") and plan.track.layout == small.layout
    assert plan.entrants[1].model.id.startswith("online-") and plan.entrants[1].model.spec == own_car.spec
    with pytest.raises(InputError, match="cannot be run online"):
        local_plan(structs.replace(start, car=0))


def test_a_championship_scores_each_player_and_starts_its_leaders_last(small, monkeypatch):
    monkeypatch.setattr("game.race.modes.championship.load_track", lambda _: small)
    cup = Championship(name="Cup", tracks=("a", "b"), car="road", laps=1, difficulty="easy", damage=False, seed=1)
    fixture, wanted = Fixture(cup), entries("Ada", "Bo")
    heat = Heat(1, fixture.round_title, fixture.seating(wanted))
    heat.ask("Bo", Ask(1, "retire"))
    heat.race.scores[heat.cars["Ada"]].time_s = 1.0
    fixture = fixture.after(heat.race)
    programme = sent(fixture.programme())
    rows = standings_by_name(programme.results, "Bo")
    assert programme.title == "Cup · Round 2 of 2"
    assert [(row.driver.name, row.points, row.driver.is_player) for row in (rows[0], rows[-1])] == [
        ("Ada", 25, False),
        ("Bo", 0, True),
    ]
    assert fixture.seating(wanted).cars == {"Bo": GRID_SLOTS - 2, "Ada": GRID_SLOTS - 1}
    assert fixture.after(heat.race).round_title == "Cup · Round 1 of 2"


def test_the_table_keeps_each_players_best_lap_for_each_course(small, road):
    course, other = Course(small, road), Course(small, load_car("rally"))
    for where, name, time_s in (
        (course, "Ada", 21),
        (course, "Bo", 20),
        (course, "Ada", 19),
        (course, "Ada", 22),
        (other, "Ada", 18),
    ):
        note_best_lap(where, name, time_s)
    assert [(lap.name, lap.time_s) for lap in best_laps([course, other])] == [("Ada", 18), ("Ada", 19), ("Bo", 20)]
    assert best_laps([Course(oval(7.0), road)]) == ()
