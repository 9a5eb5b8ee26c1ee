"""Fitness, as a cost: lower is fitter. The style decides what counts of a trial."""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol, get_args

import numpy as np
from msgspec import Struct

from ai.trials.trial import Outcome

Style = Literal["cautious", "balanced", "reckless", "stunt"]
STYLES: tuple[Style, ...] = get_args(Style)
RACING_STYLES = STYLES[:3]

UNFINISHED = 1e9
"""The cost of a trial that ended early, less the metres that it covered."""
CUT_LAP = 1e6
"""Added for each lap with a cut."""

WEIGHT_RANGES = dict.fromkeys(("best", "mean", "worst", "wear", "contact"), (0, 10)) | dict.fromkeys(
    ("air", "slide"), (-10, 10)
)
WEAR_S, CONTACT_S, AIR_S, SLIDE_S = 10.0, 0.5, 1.0, 0.2
"""What a weight of 1 counts for: a whole set of tyres, a hit, and a second in the air or in a slide."""


class Measure(Protocol):
    """What counts of a finished trial, in place of a style's own measure."""

    def cost(self, outcome: Outcome) -> float: ...


class Weights(Struct, frozen=True, kw_only=True):
    """A fitness of the player's own. It is a weighted mean of three lap times, plus the other terms for each lap."""

    best: float = 0
    mean: float = 0
    worst: float = 0
    wear: float = 0  # these two are penalties,
    contact: float = 0
    air: float = 0  # and these are rewards, unless they are negative
    slide: float = 0

    @property
    def of_laps(self) -> float:
        return self.best + self.mean + self.worst

    def extras_s(self, splits: np.ndarray) -> np.ndarray:
        """The total of the penalties, less the rewards, at each `Split`."""
        penalties = self.wear * WEAR_S * splits["wear"] + self.contact * CONTACT_S * splits["contacts"]
        return penalties - self.air * AIR_S * splits["air_s"] - self.slide * SLIDE_S * splits["slide_s"]

    def cost(self, outcome: Outcome) -> float:
        times = outcome.times
        weighted_s = self.best * times.min() + self.mean * times.mean() + self.worst * times.max()
        return float(weighted_s / (self.of_laps or 1) + self.extras_s(outcome.splits[-1:])[0] / outcome.laps_driven)

    def __str__(self) -> str:
        return ", ".join(f"{name} {getattr(self, name):g}" for name in WEIGHT_RANGES if getattr(self, name))


_WHAT_COUNTS: dict[Style, Callable[[Outcome], float]] = {
    "cautious": lambda outcome: outcome.times.max(),
    "balanced": lambda outcome: outcome.times.mean(),
    "reckless": lambda outcome: outcome.times.min(),
    "stunt": lambda outcome: -outcome.jump_m2,
}


def cost(outcome: Outcome, style: Style, weights: Measure | None = None) -> float:
    """The worst, mean or best lap, or the jumps. A cut ranks below every honest trial, and not finishing below that."""
    if not outcome.finished:
        return UNFINISHED - outcome.distance_m
    cut_laps = outcome.valid.tolist().count(False)
    what_counts = weights.cost if weights else _WHAT_COUNTS[style]
    return float(what_counts(outcome)) + CUT_LAP * cut_laps


def total_cost(outcomes: Sequence[Outcome], style: Style, weights: Measure | None = None) -> float:
    """The summed cost of several trials by one genome."""
    return sum(cost(outcome, style, weights) for outcome in outcomes)


def fittest_first(outcomes: Sequence[Outcome], style: Style, weights: Measure | None = None) -> list[int]:
    """The indices of some trials, by cost. Equal ones keep their order."""
    return sorted(range(len(outcomes)), key=lambda i: cost(outcomes[i], style, weights))
