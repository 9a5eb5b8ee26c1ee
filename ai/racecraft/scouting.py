"""Watching the cars that do not evolve, to tell which of many sets of genes would have predicted them best."""

import numpy as np

from ai.racecraft.expectations import expected_drift, expected_slowing
from ai.racecraft.genes import Genes, GeneValues, express
from ai.racecraft.guide import Guide
from assets.records import Array, TypedRecord, zeros, zeros_2d
from physics.compiling.jit import bind, kernel
from physics.world import World

CANDIDATES = 128
"""How many sets of genes are compared at once."""
LOOK_EVERY_S = 0.5
MEMORY_S = 60.0
HORIZON_S = 1.0
"""How far ahead the genes have to predict a car."""
SLOWEST_MS = 3.0
"""A slower car is in trouble, and shows no habit."""
PACE_M = 10.0
"""Misjudging a car's pace by a tenth is as bad as misplacing it by a metre."""

_LOOKS_AHEAD = round(HORIZON_S / LOOK_EVERY_S)


class _Observation(TypedRecord):
    sample: int
    offset_m: float
    speed_ms: float  # 0 while it is off the road or going the wrong way


class Scout:
    """Call `look` every `LOOK_EVERY_S`. `guide` is the line that the watched cars are compared with."""

    def __init__(self, world: World, watched: np.ndarray, guide: Guide) -> None:
        self._cars = world.cars
        self._watched = watched
        self._history = zeros_2d(_Observation, round(MEMORY_S / LOOK_EVERY_S), len(watched))  # oldest first
        self._candidates = zeros(GeneValues, CANDIDATES)
        self._errors = np.zeros(CANDIDATES)
        self._sum_errors = bind(_sum_errors, self._history, guide, self._candidates, self._errors)

    def look(self) -> None:
        cars = self._cars
        laps = cars["lap"]
        in_trouble = cars["off_road"] | laps["wrong_way"]
        self._history[:-1] = self._history[1:]
        latest = self._history[-1]
        latest["sample"] = laps["sample"][self._watched]
        latest["offset_m"] = laps["offset_m"][self._watched]
        latest["speed_ms"] = np.where(in_trouble, 0.0, cars["forward_ms"])[self._watched]

    def pick(self, children: Genes) -> Genes:
        """The row of genes, out of `CANDIDATES`, that predicts best. It is the first row if no car has been seen."""
        self._candidates[:] = [express(genes) for genes in children]
        self._sum_errors()
        return children[self._errors.argmin()]


@kernel
def _sum_errors(
    history: Array[Array[_Observation]], guide: Guide, candidates: Array[GeneValues], errors: Array[float]
) -> None:
    """Set each candidate's squared error, in m², over every prediction that the history can check."""
    for candidate in range(len(candidates)):
        genes = candidates[candidate]
        error = 0.0
        for look in range(len(history) - _LOOKS_AHEAD):
            for car in range(history.shape[1]):
                now = history[look, car]
                later = history[look + _LOOKS_AHEAD, car]
                if min(now.speed_ms, later.speed_ms) < SLOWEST_MS:
                    continue
                here = guide[now.sample]
                there = guide[later.sample]
                pace_lost = now.speed_ms / here.speed_ms - later.speed_ms / there.speed_ms
                expected = expected_slowing(guide, later.sample, genes) - expected_slowing(guide, now.sample, genes)
                error += (later.offset_m - now.offset_m - expected_drift(here, there, genes)) ** 2
                error += (PACE_M * (pace_lost - expected)) ** 2
        errors[candidate] = error
