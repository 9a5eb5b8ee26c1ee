"""Races the plans in some files, and prints what happened as JSON."""

import json
import sys
from pathlib import Path

from game.race.modes.rules import race_from
from game.race.plan_file import plan_from_bytes

UNTIL_S = 70


def outcome_of(plan):
    """A pilot takes each player's place. Every event and every car's last position must agree to the last bit."""
    race = race_from(plan)
    for score in race.players:
        race.pilots.pilots[score.index].driving = True
    events = [repr(event) for event in race.run(UNTIL_S)]
    entrants = [(each.name, each.livery, each.model.id, repr(each.driven_by)) for each in plan.entrants]
    return {"entrants": repr(entrants), "events": events, "x": race.cars["x"].tolist()}


if __name__ == "__main__":
    print(json.dumps([outcome_of(plan_from_bytes(Path(name).read_bytes())) for name in sys.argv[1:]]))
