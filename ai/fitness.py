"""Fitness, as a cost: lower is fitter. The style decides what counts of a trial."""

from collections.abc import Callable
from typing import Literal, get_args

from ai.trial import Outcome

Style = Literal["cautious", "balanced", "reckless", "stunt"]
STYLES: tuple[Style, ...] = get_args(Style)
RACING_STYLES = STYLES[:3]

UNFINISHED = 1e9
CUT_LAP = 1e6

_WHAT_COUNTS: dict[Style, Callable[[Outcome], float]] = {
    "cautious": lambda outcome: outcome.times.max(),
    "balanced": lambda outcome: outcome.times.mean(),
    "reckless": lambda outcome: outcome.times.min(),
    "stunt": lambda outcome: -outcome.jump_m2,
}


def cost(outcome: Outcome, style: Style) -> float:
    """The worst, mean or best lap, or the jumps. A cut ranks below every honest trial, and not finishing below that."""
    if not outcome.finished:
        return UNFINISHED - outcome.distance_m
    return float(_WHAT_COUNTS[style](outcome)) + CUT_LAP * int((~outcome.valid).sum())
