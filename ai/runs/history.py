"""A run's history: a summary of each generation, and whether those are still improving."""

from collections.abc import Sequence
from statistics import median

import numpy as np
from msgspec import Struct, structs

from ai.search.census import Census, diversity_m
from ai.trials.fitness import Style
from ai.trials.trial import Outcome, mean_jump
from ai.waypoints.genome import Genome

STALL_GENERATIONS, STALL_SHARE = 50, 0.001
"""A run has stopped improving once this many generations have gained less than this share."""


class GenerationSummary(Struct, frozen=True):
    """Mean laps and stunt scores of one generation: the best, and the mean of all that finished.

    In a checkpoint of the first release, the last five fields are None.
    """

    best_s: float | None
    mean_s: float | None
    best_jump_m2: float = 0.0
    mean_jump_m2: float = 0.0
    finished: float | None = None  # the share of the cars that finished
    laps: int | None = None  # completed by the run so far
    diversity_m: float | None = None
    mutation: float | None = None
    furthest_m: float | None = None


def summarise(
    census: Census, outcomes: Sequence[Outcome], population: Sequence[Genome], laps: int
) -> GenerationSummary:
    """In a run that is not bred for lap times alone, the best lap is the fittest car's and not the quickest."""
    settings = census.settings
    finishers = [outcomes[member.index] for member in census.members if member.ending == "finished"]
    summary = GenerationSummary(
        None,
        None,
        finished=len(finishers) / len(outcomes),
        laps=laps,
        diversity_m=round(diversity_m(population), 4),
        mutation=settings.mutation,
        furthest_m=max(member.distance_m for member in census.members),
    )
    times_s = [member.lap_s for member in census.members if member.lap_s]
    if not times_s:
        return summary
    return structs.replace(
        summary,
        best_s=times_s[0] if settings.style == "stunt" or settings.own_goal else min(times_s),
        mean_s=float(np.mean(times_s)),
        best_jump_m2=finishers[0].jump_m2,
        mean_jump_m2=mean_jump(finishers),
    )


def has_stalled(history: Sequence[GenerationSummary], style: Style) -> bool:
    """Whether a run's last generations are no better than those before. Medians are compared, as conditions vary."""
    recent = history[-2 * STALL_GENERATIONS :]
    costs = [-each.best_jump_m2 if style == "stunt" else each.best_s or np.inf for each in recent]
    if len(costs) < 2 * STALL_GENERATIONS:
        return False
    before, now = median(costs[:STALL_GENERATIONS]), median(costs[STALL_GENERATIONS:])
    return now >= before or before - now < STALL_SHARE * abs(now)
