"""Twelve cars stop on the same lap, on each shipped track both ways, the sample circuits and generated tracks."""

import argparse
import sys
from typing import NamedTuple

import numpy as np

from ai.library import suited_cars
from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from benchmarks.norisring import SHARED
from benchmarks.scratch import scratch_game
from game.cli.report import table
from game.race.events import Touched
from game.race.race import Race
from game.race.scoring import HARD_CONTACT_MS
from game.race.setup import RaceSetup
from physics.course import Weather
from physics.specs import load_car
from tracks.generator import generate
from tracks.track import GRID_SLOTS, REVERSED, Track, load_track

LAPS = 3
GENERATED = 50
SAMPLES = ("Monaco.geojson", "Monza-scaled.csv", "Norisring.csv", "Nuerburgring.geojson", "Shanghai.csv", "Suzuka.csv")


class Visits(NamedTuple):
    track: str
    stopped: int  # once, on the lap that they were told
    finished: int
    false_laps: int  # much quicker than the car's line, or with a cut while it was in the lane
    least_loss_s: float  # from the lane's mouth to its end, against the car's own line
    resets: int
    hard_contacts: int  # of a car in the lane


def all_stop_together(track: Track, car_id: str, weather: Weather = "dry") -> Visits:
    setup = RaceSetup(track, load_car(car_id), LAPS, GRID_SLOTS, "hard", players=0, weather=weather, stops=True)
    race = Race(setup.plan())
    pits, lane = race.pits, track.pit_lane
    assert pits
    laps = race.cars["lap"]
    mouth_m = float(lane.road["station_m"][lane.mouth]) % track.length_m
    mouth_m += track.length_m * (mouth_m < track.length_m / 2)
    lane_m = lane.end - lane.mouth
    for car in range(GRID_SLOTS):
        pits.strategists[car] = lambda _, car=car: (
            "wet" if 0 < mouth_m - laps["distance_m"][car] < track.length_m / 2 else None
        )  # type: ignore[misc]
    in_lane_s = np.zeros(GRID_SLOTS)
    hard_contacts = cuts = 0
    while not race.over:
        before_s, penalties_s, was_pitting = race.time_s, laps["penalty_s"].copy(), laps["pitting"].copy()
        for event in race.step(12):
            is_hard = isinstance(event, Touched) and event.closing_ms > HARD_CONTACT_MS
            hard_contacts += bool(
                is_hard and isinstance(event, Touched) and was_pitting[[event.car, event.other]].any()
            )
        in_lane_s += (race.time_s - before_s) * (np.abs(laps["distance_m"] - mouth_m - lane_m / 2) < lane_m / 2)
        cuts += int((was_pitting & (laps["penalty_s"] > penalties_s)).sum())
    samples = (lane.first_sample + np.arange(lane.mouth, lane.end)) % len(track.line)
    on_road_s = [(1 / race.pilots.speeds_ms(car)[samples]).sum() for car in range(GRID_SLOTS)]
    too_quick = sum(time_s < 0.9 * race.pilots.lap_s(each.index) for each in race.scores for time_s, _ in each.laps)
    return Visits(
        track=track.id,
        stopped=sum(len(score.stops_s) == 1 for score in race.scores),
        finished=sum(score.time_s is not None for score in race.scores),
        false_laps=too_quick + cuts,
        least_loss_s=float((in_lane_s - on_road_s).min()),
        resets=sum(score.resets for score in race.scores),
        hard_contacts=hard_contacts,
    )


def _venues(generated: int) -> list[tuple[Track, str]]:
    """The shipped tracks take their cars in turn."""
    shipped = [
        (load_track(track_id + way), car_ids[number % len(car_ids)])
        for way in ("", REVERSED)
        for number, (track_id, car_ids) in enumerate(suited_cars().items())
    ]
    samples = [load_track(str(path)) for name in SAMPLES if (path := SHARED / "circuits" / name).is_file()]
    made = [Track(f"generated-{seed}", generate(seed)) for seed in range(generated)]
    return shipped + [(track, "road") for track in samples + made]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generated", type=int, default=GENERATED, help="how many tracks")
    parser.add_argument("--wet", action="store_true")
    options = parser.parse_args()
    with scratch_game(), Workers(cores()) as workers:
        weather = "wet" if options.wet else "dry"
        rows = workers.map(all_stop_together, [(*venue, weather) for venue in _venues(options.generated)])
    failed = [
        row for row in rows if min(row.stopped, row.finished) < GRID_SLOTS or row.false_laps or row.least_loss_s <= 0
    ]
    print(table(Visits._fields, [row for row in rows if row in failed or row.resets or row.hard_contacts]))
    print(f"{len(rows) - len(failed)} of {len(rows)} tracks passed, with {sum(row.resets for row in rows)} resets")
    print(f"and {sum(row.hard_contacts for row in rows)} hard contacts in the lane.")
    print(f"The least that a stop lost was {min(row.least_loss_s for row in rows):.1f} s.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
