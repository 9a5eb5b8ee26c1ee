"""Whole careers without a window, by a weak and a strong scripted player; and what breeding is worth in a season."""

import argparse
import json
import math
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from operator import call
from statistics import fmean, stdev
from typing import Any

import numpy as np

from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from ai.racecraft.pilots import Racer
from ai.rivals.lineage import Request
from ai.trials.line import known_lines
from assets.folders import data_folder
from benchmarks.career_stories import untruths
from benchmarks.keyboard import play
from benchmarks.scratch import scratch_game
from game.career.advice import next_step
from game.career.cups import CUPS, Cup
from game.career.evolution import evolved, mean_lap_s
from game.career.mate import next_generation, with_generation, with_order
from game.career.saved import CAREERS
from game.career.seasons import new_career, new_season, own_place, standings
from game.career.state import Career, Order
from game.career.weekend import CareerRound, Qualifying, grid
from game.cli.report import table
from game.race.field.stock import Stock
from game.race.laps.records import best_lap
from game.race.live import MOST_CATCH_UP_S
from game.race.mode import Mode
from game.race.modes.rules import race_from
from game.race.race import Race
from game.race.session import Session
from game.screens.career.stories import stories_of
from game.storage.identity import DEFAULT_IDENTITY
from game.storage.open_save import OpenSave
from game.storage.store import store

TRIES = 2
"""At each cup: the second is against a fresh field, as the game suggests."""
MANAGERS_TRIES = 4
STRONG_LAP = 1.05
"""The strong player's lap, as a multiple of the champion's."""
SEEDS = 10

Done = Callable[[], object]
Player = Callable[[Session, Done], object]
"""Drives until it is done, which it asks on each frame."""


def weak_player(session: Session, done: Done) -> None:
    """The scripted player of `benchmarks.keyboard`: keys, the middle of the road, and reactions of 200 ms."""
    play(session.race, session.advance, done)


def strong_player(session: Session, done: Done) -> None:
    """A rival's pilot at the player's controls, on a line near the champion's."""
    race = session.race
    assert race.player
    course = race.course_of(race.player)
    racer = Racer(Stock(course).rivals([Request("", STRONG_LAP)])[0].genome)
    race.pilots.seat(race.player.index, racer, known_lines(course, racer.genomes))
    race.pilots.pilots["driving"] = True
    while not done():
        session.advance(MOST_CATCH_UP_S)


def manager(session: Session, done: Done) -> None:
    """Skips to the flag."""
    session.run_until_settled()


PLAYERS: dict[str, Player] = {"weak": weak_player, "strong": strong_player, "manager": manager}


def carried_out(career: Career, own_lap: np.ndarray | None) -> Career:
    """After every generation of the season's order."""
    while career.current.order:
        career = with_generation(career, next_generation(career, own_lap))
    return career


class Played:
    """A career so far, saved and read back after each step. Its races are the game's own modes and sessions."""

    def __init__(self, career: Career, player: Player, breeds: bool = True, checks_stories: bool = True) -> None:
        self.file = OpenSave(CAREERS, career)
        self.player = player
        self.breeds = breeds
        self.checks_stories = checks_stories
        self.racing_s = 0.0
        self.stories = Counter[str]()  # by topic
        self.mates_grid_places: list[int] = []  # among the rivals, in each round
        self.untruths: list[str] = []

    @property
    def career(self) -> Career:
        return self.file.state

    def keep(self, career: Career) -> None:
        self.file.step_to(career)()
        self._read_back()

    def _read_back(self) -> None:
        stored = store().read(self.file.path, CAREERS.kind)
        assert stored and stored == self.career
        self.file.state = stored

    def season(self, cup: Cup, fresh_field: bool = False) -> float:
        """Returns the share by which the field has become quicker."""
        self.keep(new_season(self.career, cup, fresh_field))
        began_s = self._field_s(cup)
        while self.career.in_season:
            self.round()
        return 1 - self._field_s(cup) / began_s

    def _field_s(self, cup: Cup) -> float:
        return sum(mean_lap_s(self.career.rivals, course) or math.nan for course in cup.courses)

    def round(self) -> None:
        season = self.career.current
        if self.breeds:
            order = Order("balanced", False, season.generations_left)
            self.keep(with_order(self.career, order))
            self.keep(carried_out(self.career, None))
        slots = grid(self.career, drives=False)
        self.mates_grid_places += [place for place, slot in enumerate(slots, 1) if slot.entrant.is_guest]
        drives = self.player is not manager
        if drives:
            self._drive(Qualifying(self.file))
        race = self._drive(CareerRound(self.file, drives))
        before = self.career
        own_lap = best_lap(season.course)
        self.keep(evolved(before, own_lap))
        if self.checks_stories and (news := self.career.news):
            self.stories.update(story.topic for story in stories_of(self.career, news))
            self.untruths += untruths(before, self.career, own_lap, [score.entrant.name for score in race.scores])

    def _drive(self, mode: Mode) -> Race:
        session = Session(mode, race_from(mode.plan()))
        self.player(session, lambda: session.finished)
        session.leave()
        session.save_now()
        self._read_back()
        self.racing_s += session.race.time_s
        return session.race


def _use_own_data_folder(name: str) -> None:
    """Rivals copy the record laps in the data folder, so no two scripted players may share one."""
    os.environ["EVOLAP_HOME"] = tempfile.mkdtemp(prefix=name, dir=data_folder())


def whole_career(name: str, seed: int) -> dict[str, object]:
    """Each cup until it is cleared. A driver who runs out of tries manages that cup to open the next, and stops."""
    _use_own_data_folder(name)
    played = Played(new_career(DEFAULT_IDENTITY, "Mate", seed), PLAYERS[name])
    seasons: list[tuple[object, ...]] = []

    def clears(cup: Cup, role: str) -> bool:
        played.player = PLAYERS[role]
        for _ in range(MANAGERS_TRIES if role == "manager" else TRIES):
            advice = next_step(played.career)
            assert advice.cup == cup and played.career.is_open(cup)
            gain = played.season(cup, advice.fresh_field)
            drivers = [row.driver for row in standings(played.career)]
            mates_place = next(place for place, driver in enumerate(drivers, 1) if driver.is_guest)
            stars = " ".join(played.career.stars_in(cup))
            seasons.append((name, role, cup.name, own_place(drivers), mates_place, round(100 * gain, 1), stars))
            print(*seasons[-1], file=sys.stderr)
            if played.career.has_cleared(cup):
                return True
        return False

    cleared = len(list(takewhile(lambda cup: clears(cup, name), CUPS)))
    is_stuck = cleared < len(CUPS) and not clears(CUPS[cleared], "manager")
    return {
        "cleared": cleared,
        "dead_ends": int(is_stuck),
        "seasons": seasons,
        "racing_min": round(played.racing_s / 60),
        "stories": played.stories,
        "untruths": played.untruths,
    }


def managed_season(seed: int, breeds: bool) -> tuple[float, ...]:
    """In the first cup: the team-mate's points, the share that the field gained, and the team-mate's grid places."""
    _use_own_data_folder("manager")
    played = Played(new_career(DEFAULT_IDENTITY, "Mate", seed), manager, breeds, checks_stories=False)
    gain = played.season(CUPS[0])
    return next(row.points for row in standings(played.career) if row.driver.is_guest), gain, *played.mates_grid_places


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--seed", type=int, default=0, help="of the whole careers")
    parser.add_argument("--manager", action="store_true", help="also a career in which only the team-mate drives")
    options = parser.parse_args()
    names = ["strong", "weak", *(["manager"] if options.manager else [])]
    jobs: list[tuple[Any, ...]] = [(whole_career, name, options.seed) for name in names]
    jobs += [(managed_season, seed, breeds) for breeds in (True, False) for seed in range(SEEDS)]
    with scratch_game(), Workers(cores()) as workers:
        results = workers.map(call, jobs)
    careers = dict(zip(names, results, strict=False))
    points, gains, *grid_places = np.transpose(results[len(names) :]).tolist()
    trained, untrained = points[:SEEDS], points[SEEDS:]
    figures: dict[str, Any] = {
        "cups": len(CUPS),
        **{f"{name}_cleared": career["cleared"] for name, career in careers.items()},
        "trained_points": fmean(trained),
        "untrained_points": fmean(untrained),
        "trained_deviation": round(stdev(trained), 1),
        "untrained_deviation": round(stdev(untrained), 1),
        "trained_grid_places": [fmean(places[:SEEDS]) for places in grid_places],
        "field_gain_percent": [round(100 * each(gains), 1) for each in (min, fmean, max)],
        "strong_racing_min": careers["strong"]["racing_min"],
        "dead_ends": sum(career["dead_ends"] for career in careers.values()),
        "stories": sum((career["stories"] for career in careers.values()), Counter[str]()),
        "untruths": [claim for career in careers.values() for claim in career["untruths"]],
    }
    if options.json:
        print(json.dumps(figures))
    else:
        seasons = [season for career in careers.values() for season in career["seasons"]]
        print(table(("career", "role", "cup", "place", "team-mate", "field gained %", "stars"), seasons))
        print(*(f"{key}: {value}" for key, value in figures.items()), sep="\n")
    climbs = 0 < figures["weak_cleared"] < len(CUPS) == figures["strong_cleared"]
    evolves = fmean(trained) > fmean(untrained) and min(gains) > 0
    return 0 if climbs and evolves and not figures["dead_ends"] and not figures["untruths"] else 1


if __name__ == "__main__":
    sys.exit(main())
