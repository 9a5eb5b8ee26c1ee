"""A fitness that the player has written as a Python file."""

import math
from pathlib import Path
from typing import NamedTuple

from ai.scripts import Script, is_number
from ai.trials.trial import Outcome


class Trial(NamedTuple):
    """What `fitness` is given: a trial whose laps were all finished."""

    laps_s: tuple[float, ...]  # the timed ones
    mean_s: float
    best_s: float
    worst_s: float
    jump_m2: float  # the stunt score
    max_slip_deg: float  # the largest body slip angle
    mistakes: int  # timed laps with a spin, a trip off the road or a barrier hit
    barrier_hits: float  # these four are for each lap, the discarded one included
    wear: float  # the share of a set of tyres
    air_s: float
    slide_s: float


def trial_of(outcome: Outcome) -> Trial:
    times = outcome.times
    totals = outcome.splits[-1]
    for_each_lap = (outcome.barrier_hits, totals["wear"], totals["air_s"], totals["slide_s"])
    return Trial(
        tuple(times.tolist()),
        float(times.mean()),
        float(times.min()),
        float(times.max()),
        outcome.jump_m2,
        float(outcome.slips_deg.max()),
        int(outcome.erred.sum()),
        *(float(total) / outcome.laps_driven for total in for_each_lap),
    )


class OwnFitness:
    """The file runs in this process alone, on the outcomes that workers send back."""

    def __init__(self, path: Path) -> None:
        self._script = Script(path, "fitness")

    def cost(self, outcome: Outcome) -> float:
        """The file's score as a cost. A higher score costs less, and every cost is far below that of a cut lap."""
        score = self._script.call(trial_of(outcome))
        if not is_number(score):
            raise self._script.wrong_result(score, "a finite number")
        return -math.asinh(score)
