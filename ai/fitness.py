"""Fitness, as a cost: lower is fitter. The style decides what counts of a trial."""

from collections.abc import Callable, Sequence
from typing import Literal, get_args

from ai.trial import Outcome

Style = Literal["cautious", "balanced", "reckless", "stunt"]
STYLES: tuple[Style, ...] = get_args(Style)
RACING_STYLES = STYLES[:3]

UNFINISHED = 1e9
"""The cost of a trial that ended early, less the metres that it covered."""
CUT_LAP = 1e6
"""Added for each lap with a cut."""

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
    cut_laps = int((~outcome.valid).sum())
    return float(_WHAT_COUNTS[style](outcome)) + CUT_LAP * cut_laps


def total_cost(outcomes: Sequence[Outcome], style: Style) -> float:
    """Of several trials by one genome."""
    return sum(cost(outcome, style) for outcome in outcomes)


def fittest_first(outcomes: Sequence[Outcome], style: Style) -> list[int]:
    """The indices of some trials, by cost. Equal ones keep their order."""
    return sorted(range(len(outcomes)), key=lambda i: cost(outcomes[i], style))
