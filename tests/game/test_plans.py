"""A race needs only its plan."""

import json
import os
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ai.library import course_fingerprint
from assets.files import InputError
from assets.folders import ROOT
from game.career.cups import CUPS
from game.career.saved import CAREERS
from game.career.seasons import new_career, new_season
from game.career.weekend import CareerRound, Practice, Qualifying
from game.online.feed import Feed
from game.online.fixture import Fixture
from game.online.heat import Heat
from game.online.messages import Entry
from game.online.session import OnlineRace
from game.race.daily.day import Daily
from game.race.daily.modes import DailyRace, DailyTrial
from game.race.field.grid import Seat
from game.race.mode import Mode
from game.race.modes.championship import Championship, first_round
from game.race.modes.endurance import EnduranceSetup
from game.race.modes.rules import race_from
from game.race.modes.saved_lessons import remember_lines
from game.race.modes.shakedown import Shakedown
from game.race.modes.tournament import Tournament
from game.race.modes.trial import TrialSetup
from game.race.plan_file import plan_from_bytes, plan_to_bytes
from game.race.session import Session
from game.race.setup import RaceSetup
from game.storage.bots import named_bot
from game.storage.database import database
from game.storage.drivers import baseline_driver
from game.storage.identity import Identity
from game.storage.open_save import OpenSave
from physics.course import Course
from physics.specs import load_car
from tests.game.plan_runner import outcome_of
from tracks.track import load_track


def every_mode(small, road):
    """With a driver from the library, a bot, a mixed grid and Endurance lessons, which a plan must all carry."""
    course = Course(small, road)
    sports = load_car("sports")
    own = replace(baseline_driver(course), id="run-1", fingerprint=course_fingerprint(course), generation=3)
    database().add_driver(own)
    endurance = EnduranceSetup(small, road, laps=10, rivals=5, players=0, seed=4)
    slowed = endurance.plan().racers[0]._replace(pace=0.8)
    remember_lines(endurance, {"Finch": slowed})
    cup = Championship(name="Cup", tracks=("wide",), car="road", laps=1, difficulty="hard", damage=True, seed=1)
    career = OpenSave(CAREERS, new_season(new_career(Identity(name="Zoë"), "Darwin", seed=3), CUPS[0]))
    daily = Daily(date(2027, 1, 2))
    hosted = Heat(
        1, "", Fixture(RaceSetup(small, road, laps=1, rivals=1)).seating({"Ada": Entry(Identity(name="Ada"))})
    )
    return [
        RaceSetup(small, road, 1, 5, seed=2, guests=(own, named_bot("follower.py")), cars=(road, sports)),
        RaceSetup(load_track("wide"), road, 1, 2, players=2, seats=(Seat(road), Seat(sports))),
        endurance,
        TrialSetup(course),
        DailyTrial(course, daily=daily),
        DailyRace(small, road, 1, 1, daily=daily),
        Shakedown(course),
        first_round(cup),
        Practice(career),
        Qualifying(career),
        CareerRound(career, drives=True),
        OnlineRace(None, Feed(hosted.start_for("Ada", is_host=False))),
    ]


def kinds_of(base):
    own = (kind for kind in base.__subclasses__() if kind.__module__.startswith("game."))
    return {each for kind in own for each in (kind, *kinds_of(kind))}


def test_each_modes_plan_gives_the_same_race_in_a_new_process_with_no_data(small, road, small_cups, tmp_path):
    modes = every_mode(small, road)
    assert set(map(type, modes)) == kinds_of(Mode)
    entries = {name: {small: baseline_driver(Course(small, road))} for name in "AB"}
    plans = [*(mode.plan() for mode in modes), next(Tournament(entries, road, laps=1, seed=5).heats(small))]
    paths = [tmp_path / f"{number}.json" for number in range(len(plans))]
    for path, plan in zip(paths, plans, strict=True):
        path.write_bytes(plan_to_bytes(plan))

    empty = tmp_path / "empty"
    command = [sys.executable, "-m", "tests.game.plan_runner", *paths]
    with subprocess.Popen(
        command, cwd=ROOT, env=os.environ | {"EVOLAP_HOME": str(empty)}, stdout=subprocess.PIPE
    ) as other:
        here = [outcome_of(plan) for plan in plans]
        there = json.loads(other.communicate()[0])
    assert there == here
    assert all(any(event.startswith("LapDone") for event in outcome["events"]) for outcome in here)
    assert any(event.startswith("RivalLearned") for event in here[2]["events"])
    assert not empty.exists(), "it needed no database and wrote nothing"


@pytest.fixture(scope="module")
def content():
    return plan_to_bytes(RaceSetup(load_track("speedway"), load_car("road"), rivals=1).plan())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'{"format":2', b'{"format":99', "needs a newer Evolap"),
        (b'"rules":"race"', b'"rules":"tag"', "tag"),
        (b'"laps":3', b'"laps":0', "laps"),
        (b'"pace":1.0', b'"pace":9.0', "pace"),
        (b'"type":"player"', b'"type":"ghost"', "ghost"),
        (b'"racer":', b'"other":', "has no line"),
    ],
)
def test_a_plan_that_makes_no_sense_is_refused_with_its_cause(content, old, new, cause):
    assert plan_to_bytes(plan_from_bytes(content)) == content
    with pytest.raises(InputError, match=cause):
        plan_from_bytes(content.replace(old, new, 1))


@given(st.floats(0, 1), st.binary(max_size=3))
def test_a_plan_that_is_cut_short_is_refused(content, share, tail):
    with pytest.raises(InputError, match="the race plan: "):
        plan_from_bytes(content[: int(share * (len(content) - 10))] + tail)


def test_a_mode_that_ends_before_the_flag_is_scored_then_without_a_window(small, road):
    scored = []

    class FirstToOneLap(RaceSetup):
        def is_finished(self, race):
            return any(score.laps for score in race.scores)

        def result(self, race):
            return lambda: scored.append(max(len(score.laps) for score in race.scores))

    mode = FirstToOneLap(small, road, laps=4, rivals=2, players=0)
    session = Session(mode, race_from(mode.plan()))
    session.run_until_settled()
    session.save_now()
    assert set(scored) == {1}
