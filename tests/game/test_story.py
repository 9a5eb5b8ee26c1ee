"""Call-outs, highlights and the director, against what the race itself reported."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from ai.trials.mistakes import Mishap
from game.drawing.callouts import caption_for, words_for
from game.race.events import Erred, Finished, LapDone, Passed, PitStop, Retire, Touched
from game.race.race import Race
from game.race.replays.playback import Playback
from game.race.session import Session
from game.race.setup import RaceSetup
from game.race.story import callouts
from game.race.story.billing import billing
from game.race.story.callouts import Commentator
from game.race.story.director import FIGHT_S, SHOT_S, START_S, Director, gap_between_s
from game.race.story.highlights import AFTER_S, BEFORE_S, highlights
from game.race.story.rivalries import Rivalry, load_rivalries, note_result
from physics.specs import load_car
from tracks.track import load_track

LOOK_S = 0.1
RACES_EACH = 10
VENUES = {
    "slipstreams": ("thunderbowl", "sports", "hard", 0.93, False),
    "a pack": ("speedway", "road", "medium", 0.84, False),
    "at the limit": ("dirt", "rally", "champion", 0.97, False),
    "walls": ("rallycross", "truck", "champion", 0.97, False),
    "stops": ("dirt", "muscle", "hard", 0.9, True),
}
SHOWS = {
    "slipstreams": {"tow", "you passed", "pass"},
    "a pack": {"is copying", "has copied", "lap to hold"},
    "at the limit": {"passed you", "lap to catch"},
    "walls": {"nemesis", "finish"},
    "stops": {"stop"},
}


class Watched:
    """A race in which a pilot drives the player's car. It keeps each event, and the cars as they were at each look."""

    def __init__(self, venue, seed):
        track, car, level, pace, stops = VENUES[venue]
        setup = RaceSetup(load_track(track), load_car(car), 2 + stops, 5, level, seed, grid=3, stops=stops)
        plan = setup.plan()
        entrants = list(plan.entrants)
        entrants[4] = structs.replace(entrants[4], is_nemesis=True)
        entrants[seed % 2] = structs.replace(entrants[seed % 2], copied_waypoints=tuple(range(8, 16)))
        self.race = race = Race(structs.replace(plan, entrants=tuple(entrants)))
        self.own = race.player.index
        pilot = race.pilots.pilots[self.own]
        pilot.driving, pilot.pace = True, pace
        self.session = Session(setup, race)
        commentator = Commentator(race, race.player)
        self.events, self.seen = [], {}
        if stops:
            race.cars["wheels"]["wear"][:] = 0.9  # so that the rivals stop
        while not race.over:
            for event in self.session.advance(LOOK_S):
                self.events.append((race.time_s, event))
                commentator.hear(event)
            commentator.look()
            laps, pilots = race.cars["lap"], race.pilots.pilots
            fields = laps["distance_m"], race.gaps_s, race.cars["tow"], pilots["target"], pilots["on_waypoints"]
            self.seen[race.time_s] = np.rec.fromarrays(fields, names="metres,gap_s,tow,target,on_waypoints")
        self.said = commentator.said
        self.replay = self.session.recorder.replay()

    def between(self, kind, from_s, to_s):
        return [event for at_s, event in self.events if from_s <= at_s <= to_s and isinstance(event, kind)]

    def at(self, time_s):
        return self.seen[min(self.seen, key=lambda each: abs(each - time_s))]

    def is_in_corner(self, distance_m, corner):
        entry_m, leave_m = self.race.track.corners[corner - 1]
        return (distance_m - entry_m + 1) % self.race.track.length_m < leave_m - entry_m + 2


def check_call_out(watched, call):
    race, own, rival = watched.race, watched.own, call.rival.index
    now = watched.seen[call.at_s]
    lead_m = now.metres[rival] - now.metres[own]
    events = watched.between(tuple, call.at_s, call.at_s)
    kind = call.kind
    assert rival != own and call.rival.entrant.name in words_for(call)[0]
    if kind in ("you passed", "passed you"):
        winner, loser = (own, rival) if kind == "you passed" else (rival, own)
        assert any(isinstance(each, Passed) and each[:2] == (winner, loser) for each in events)
        assert call.place in (0, 1 + (now.metres > now.metres[winner]).sum())
    elif kind.endswith("ahead"):
        assert Erred(rival, {"spin": Mishap.SPIN, "off": Mishap.OFF_ROAD, "hit": Mishap.HIT}[kind[:-6]]) in events
        assert 0 < lead_m % race.track.length_m < callouts.MISHAP_AHEAD_M[1] + 1
    elif kind == "stop":
        assert any(isinstance(each, PitStop) and each.car == rival for each in events)
    elif kind.startswith("lap to"):
        laps_done = [each for each in watched.between(LapDone, 0, call.at_s) if each.car == own]
        assert len(laps_done) == race.laps - 1 and laps_done[-1] in events
        assert (lead_m > 0) == (kind == "lap to catch")
        assert call.gap_s == pytest.approx(abs(now.gap_s[rival] - now.gap_s[own]))
    elif kind == "tow":
        assert now.tow[own] > callouts.TOW_SHARE and 0 < lead_m % race.track.length_m < 30
    elif kind == "nemesis":
        before = watched.at(call.at_s - callouts.REMEMBERED_S + callouts.LOOK_EVERY_S)
        assert call.rival.entrant.is_nemesis and lead_m < 0
        assert call.gap_s == pytest.approx(now.gap_s[rival] - now.gap_s[own])
        assert before.gap_s[rival] - before.gap_s[own] > call.gap_s
    else:
        took_it_s = [
            time_s
            for time_s, cars in watched.seen.items()
            if cars.on_waypoints[rival]
            and cars.target[rival] in call.rival.copied_waypoints
            and watched.is_in_corner(cars.metres[rival], call.corner)
        ]
        if kind == "is copying":
            assert call.at_s in took_it_s
        else:
            assert min(took_it_s) <= call.at_s and watched.is_in_corner(now.metres[own], call.corner)


def check_clip(watched, clip):
    race = watched.race
    assert caption_for(clip, watched.replay).endswith(".")
    if clip.kind == "pass":
        passes = watched.between(Passed, clip.at_s, clip.at_s + 4)
        assert any(each[:2] == (clip.car, clip.other) and abs(each.at_s - clip.at_s) < 0.8 for each in passes)
        after = watched.at(clip.at_s + 0.25).metres
        assert (
            abs(clip.place - 1 - (after > after[clip.car]).sum()) <= (np.abs(after - after[clip.car]) < 0.5).sum() - 1
        )
    elif clip.kind == "spin":
        assert any(each.car == clip.car for each in watched.between(Erred, clip.at_s - 8, clip.at_s + 1))
    elif clip.kind == "crash":
        touched = [each for each in watched.between(Touched, clip.at_s - 1, clip.at_s + 1) if clip.car in each[:2]]
        assert touched or any(each.car == clip.car for each in watched.between(Erred, clip.at_s - 8, clip.at_s + 1))
    elif clip.kind == "finish":
        assert clip.car in [each.car for each in watched.between(Finished, clip.at_s, clip.at_s + 2 * LOOK_S)]
        assert race.standings()[clip.place - 1] is race.scores[clip.car]
    else:
        assert clip.at_s - BEFORE_S < 0 < clip.at_s


@pytest.mark.parametrize("venue", VENUES)
def test_every_call_out_and_highlight_of_fifty_races_really_happened(venue):
    kinds = Counter()
    for seed in range(RACES_EACH):
        watched = Watched(venue, seed)
        clips = highlights(watched.replay)
        for call in watched.said:
            check_call_out(watched, call)
        for clip in clips:
            check_clip(watched, clip)
        kinds.update(each.kind for each in (*watched.said, *clips))
        assert len(watched.said) <= 1 + watched.race.player.time_s / 7
        assert all(later.at_s - clip.at_s > BEFORE_S + AFTER_S for clip, later in pairwise(clips))
        assert (clips[-1].kind, clips[-1].car) == ("finish", watched.own) and len(clips) >= 2
    assert SHOWS[venue] <= set(kinds), kinds


def test_the_director_shows_close_fights_from_several_cameras_and_then_the_winner_at_the_flag():
    watched = Watched("a pack", 1)
    playback = Playback(watched.replay)
    race = playback.race
    director = Director(race)
    cuts = []
    for time_s in np.arange(0, watched.replay.last_s, 0.25):
        playback.seek(time_s)
        shot = director.look()
        if not cuts or shot != cuts[-1][1]:
            cuts.append((time_s, shot))
            if shot.attacker:
                assert 0 <= gap_between_s(race, shot.car, shot.attacker) < FIGHT_S
    winner = watched.race.winner
    at_flag = [shot for time_s, shot in cuts if time_s <= winner.lap_ends_s[-1]][-1]
    fights_s = [time_s for time_s, shot in cuts if shot.attacker and START_S < time_s < winner.time_s - 12]
    assert at_flag.car.index == winner.index
    assert len(fights_s) > 4 and np.diff(fights_s).min() >= SHOT_S
    assert len({shot.camera for _, shot in cuts}) == 4


def test_a_race_counts_once_towards_each_rivalry_and_the_next_one_bills_that_record():
    watched = Watched("a pack", 2)
    watched.session.leave()
    watched.session.save_now()
    race = watched.race
    expected = {
        score.entrant.name: Rivalry(*((1, 0) if score.time_s > race.player.time_s else (0, 1)))
        for score in race.scores
        if score is not race.player
    }
    assert load_rivalries() == expected
    billed = billing(Race(race.plan))
    assert [each.reason for each in billed][:2] == ["nemesis", "copied you"] and len(billed) == 3
    assert all(each.rivalry == expected[each.score.entrant.name] for each in billed)


def test_the_rival_that_is_billed_as_the_quickest_is_the_one_that_qualified_first():
    for seed in range(4):
        setup = RaceSetup(load_track("dirt"), load_car("rally"), seed=seed, order="qualifying")
        first, *_ = billing(Race(setup.plan()))
        assert (first.reason, first.score.index) == ("quickest", 0)


@given(st.lists(st.dictionaries(st.text(max_size=8), st.booleans(), max_size=3), max_size=3))
def test_rivalries_add_up_whatever_the_names(results):
    before = load_rivalries()
    for result in results:
        note_result(result)
    for name, rivalry in load_rivalries().items():
        old = before.get(name, Rivalry())
        outcomes = [result[name] for result in results if name in result]
        assert (rivalry.won - old.won, rivalry.lost - old.lost) == (outcomes.count(True), outcomes.count(False))


def test_a_player_who_retires_is_last_and_the_others_finish():
    setup = RaceSetup(load_track("dirt"), load_car("rally"), 1, 2, grid=1)
    session = Session(setup, Race(setup.plan()))
    race = session.race
    list(race.run(until_s=1))
    race.request(Retire(race.player.index))
    assert session.finished
    session.run_for_results()
    assert race.over and race.standings()[-1] is race.player and race.player.time_s is None
    assert highlights(session.recorder.replay())[-1].car == race.winner.index
