"""Has every player someone to race? Three scripted players each drive two races on Auto, as a new player would.

The second race is on the same track, or on another one in another car.
"""

import argparse
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ai.library import suited_pairs
from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from benchmarks.career import strong_player
from benchmarks.keyboard import play
from benchmarks.scratch import scratch_game
from game.cli.report import table
from game.race.events import Event, Touched
from game.race.race import Race
from game.race.session import Session
from game.race.setup import RaceSetup
from game.storage.preferences import Preferences
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

PACES = {"weak": 0.75, "middling": 1.0, "strong": None}
"""The share of its usual speeds that the keyboard player uses. The strong one is a rival's pilot on a quick line."""
NEAR_S = 2.0
ENOUGH_SHARE = 2 / 3
NOSE_TO_TAIL = 0.75
"""Cars have met nose to tail if one is this share of a length ahead of the other, and less than a width aside."""


class Raced(NamedTuple):
    near_share: float  # of the player's race, within `NEAR_S` of a rival
    hit_a_back: bool
    was_hit_from_behind: bool
    touched: bool  # any rival, anywhere
    place: int


class _Watched(Session):
    def __init__(self, setup: RaceSetup) -> None:
        super().__init__(setup, Race(setup.plan()))
        self.near: list[bool] = []
        self.touches_m: list[complex] = []
        """Where each rival that touched the player's car was: so far ahead of that car, and so far to its left."""

    def advance(self, dt: float) -> list[Event]:
        events = super().advance(dt)
        race = self.race
        own = race.players[0].index
        if race.time_s > 0:
            self.near.append(np.abs(np.delete(race.gaps_s, own) - race.gaps_s[own]).min() < NEAR_S)
        for touch in (event for event in events if isinstance(event, Touched) and own in event[:2]):
            car, other = race.cars[own], race.cars[touch.car + touch.other - own]
            self.touches_m.append(complex(other.x - car.x, other.y - car.y) * complex(car.cos, -car.sin))
        return events


def _race(pair: tuple[str, str], player: str, seed: int) -> Raced:
    course = Course(load_track(pair[0]), load_car(pair[1]))
    session = _Watched(RaceSetup.preferred(Preferences(), course, seed=seed))
    race = session.race
    if pace := PACES[player]:
        play(race, session.advance, lambda: session.finished, pace)
    else:
        strong_player(session, lambda: session.finished)
    session.save_now()
    chassis = course.model.spec.chassis
    lengths = np.array([at.real / chassis.length_m for at in session.touches_m if abs(at.imag) < chassis.width_m])
    place = race.standings().index(race.players[0]) + 1
    return Raced(
        fmean(session.near), any(lengths > NOSE_TO_TAIL), any(lengths < -NOSE_TO_TAIL), bool(session.touches_m), place
    )


def two_races(first: tuple[str, str], second: tuple[str, str], player: str, seed: int) -> tuple[Raced, Raced]:
    with scratch_game():
        return _race(first, player, seed), _race(second, player, seed + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=6, metavar="N", help="start from every Nth pair (default: 6)")
    pairs = suited_pairs()[:: parser.parse_args().every]
    seconds = [pairs[(i + i % 2 * len(pairs) // 2) % len(pairs)] for i in range(len(pairs))]
    rows = []
    with Workers(cores()) as workers:
        for player in PACES:
            jobs = [(*venues, player, 2 * i) for i, venues in enumerate(zip(pairs, seconds, strict=True))]
            firsts, later = zip(*workers.map(two_races, jobs), strict=True)
            both = [*firsts, *later]
            near = [100 * fmean(each.near_share for each in races) for races in (firsts, later[::2], later[1::2])]
            enough = f"{sum(each.near_share >= ENOUGH_SHARE for each in later)} of {len(later)}"
            hits = (f"{sum(each[part] for each in both)} of {len(both)}" for part in (1, 2, 3))
            rows.append((player, *near, enough, fmean(each.place for each in later), *hits))
    near_columns = "near in the first %", "second, same track %", "second, another %", "seconds over two thirds"
    print(table(("player", *near_columns, "place", "hits a back", "is hit from behind", "touches"), rows))


if __name__ == "__main__":
    main()
