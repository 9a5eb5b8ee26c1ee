"""Fitness, as a cost in seconds: lower is fitter. The style decides which of a trial's laps counts."""

from collections.abc import Callable
from statistics import fmean
from typing import Literal, get_args

import numpy as np

from ai.trial import Outcome

Style = Literal["cautious", "balanced", "reckless"]
STYLES: tuple[Style, ...] = get_args(Style)

UNFINISHED = 1e9
CUT_LAP = 1e6

_LAP_THAT_COUNTS: dict[Style, Callable[[np.ndarray], float]] = {"cautious": max, "balanced": fmean, "reckless": min}


def cost(outcome: Outcome, style: Style) -> float:
    """The worst, mean or best lap. Any cut ranks below every honest trial, and not finishing below that."""
    if not outcome.finished:
        return UNFINISHED - outcome.distance_m
    return float(_LAP_THAT_COUNTS[style](outcome.times)) + CUT_LAP * int((~outcome.valid).sum())
