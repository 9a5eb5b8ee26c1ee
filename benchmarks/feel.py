"""How fast it looks: the ground's mean speed across a 720p screen, with the scripted player at the keys."""

import argparse
import json
from dataclasses import replace

from benchmarks.keyboard import drive, play
from benchmarks.pairs import on_every_pair
from game.race.race import Race
from game.race.setup import RaceSetup
from game.storage.preferences import Preferences
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track


def default_race_px_s() -> float:
    """In the race that two presses start on a first launch."""
    first = Preferences()
    setup = replace(RaceSetup.preferred(first, Course(load_track(first.track), load_car(first.car))), seed=0)
    return play(Race(setup.plan())).px_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    as_json = parser.parse_args().json
    default_px_s = default_race_px_s()
    alone = {pair: stint.px_s for pair, stint in on_every_pair(drive).items()}
    slowest = min(alone, key=alone.__getitem__)
    if as_json:
        print(json.dumps({"default_px_s": round(default_px_s, 1), "least_px_s": round(alone[slowest], 1)}))
    else:
        print(f"The default race: {default_px_s:.0f} px/s")
        print(f"Alone: {alone[slowest]:.0f} px/s on {' '.join(slowest)}, up to {max(alone.values()):.0f}")


if __name__ == "__main__":
    main()
