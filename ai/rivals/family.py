"""One rival's family: the search of `ai.search.tuned`, with a fitness that rewards the rival's own comfort."""

from collections.abc import Sequence

import numpy as np

from ai.parallel.groups import in_one_batch
from ai.rivals.comfort import Comfort
from ai.rivals.natures import EVEN
from ai.search.method import Settings
from ai.search.tuned import MISHAP_S, StyleWeights, Tuned
from ai.trials.fitness import CUT_LAP, UNFINISHED
from ai.trials.trial import Outcome, Stint, run_trials
from ai.trials.trial_step import SPLIT_M
from ai.waypoints.genome import Genome
from physics.course import Course
from tracks.track import Track

POPULATION = 16
HASTE_COST = 2.0
"""The cost of each second that a child gains by going quicker than is comfortable. Above 1, haste never pays."""
OFF_LINE_S_PER_M = 0.005
"""What each split costs, for each metre that a child is from the line that it likes."""
MOST_WEAR_LAPS = 1.5
"""What wearing out a set of tyres costs a rival that takes the most care of them, in lap times."""
RACE_AGEING = 5
"""The worn lap's tyres have this many laps of wear, as at the end of a short race."""


def rivals_weights(tyre_care: float = EVEN.tyre_care) -> StyleWeights:
    """A rival's weights are more cautious than a champion's, since a rival has to hold its line in traffic."""
    wear_laps = MOST_WEAR_LAPS * tyre_care
    return StyleWeights(worn_share=0.5, wear_laps=wear_laps, floor=0.28, aversion=3.0, dust=0.2, ageing=RACE_AGEING)


class Family(Tuned):
    """The search for one rival's genome. `parents` are its genomes so far, newest first."""

    def __init__(
        self,
        track: Track,
        start: Genome,
        comfort: Comfort,
        weights: StyleWeights,
        mutation: float,
        seed: Sequence[int],
        population: int = POPULATION,
    ) -> None:
        super().__init__(track, Settings(population=population, mutation=mutation), weights)
        self.stint = self.stint._replace(has_run_up=False)  # a quick genome that sets off in a corner may crash there
        self.parents = [start]
        self.rng = np.random.default_rng(seed)

        # For each split of two laps: the time that it takes at comfortable speeds, and the offset that the rival likes.
        line = self.track.line
        path_m = np.maximum(1 - line["curvature"] * comfort.offsets_m, 0.3) * self.track.length_m / len(line)
        times_s = np.cumsum(np.tile(path_m / comfort.speeds_ms, 2))
        stations_m = np.append(line["station_m"], line["station_m"] + self.track.length_m)
        splits_m = np.arange(0, 2 * self.track.length_m, SPLIT_M)
        self._comfortable_s = np.diff(np.interp(splits_m, stations_m, times_s), prepend=0)
        self._liked_m = np.interp(splits_m, stations_m, np.tile(comfort.offsets_m, 2))

    def fittest(self, genomes: Sequence[Genome], outcomes: Sequence[Outcome]) -> Genome:
        return genomes[min(range(len(genomes)), key=lambda i: self._cost(outcomes[i]))]

    def _cost(self, outcome: Outcome) -> float:
        """The cost of a whole trial."""
        if not outcome.finished:
            return UNFINISHED - outcome.distance_m
        splits = outcome.splits[None, : len(self._liked_m)]
        (cost_s,) = splits["time_s"] + MISHAP_S * splits["mishaps"] + self._extras_s(splits)
        return float(cost_s[-1]) + CUT_LAP * (not outcome.valid.all())

    def _extras_s(self, splits: np.ndarray) -> np.ndarray:
        count = splits.shape[1]
        haste_s = np.maximum(self._comfortable_s[:count] - np.diff(splits["time_s"], prepend=0), 0)
        off_line_m = np.abs(splits["offset_m"] - self._liked_m[:count])
        return np.cumsum(HASTE_COST * haste_s + OFF_LINE_S_PER_M * off_line_m, axis=1)


def breed_generation(course: Course, families: Sequence[Family], generation: int, seed: int) -> None:
    """Give every family its next parent. All the children are driven together, under one seed."""
    litters = [family.ask(family.parents, generation, family.rng) for family in families]
    trials = try_all(course, litters, seed, families[0].stint)
    for family, litter, outcomes in zip(families, litters, trials, strict=True):
        family.parents = family.tell(family.parents, litter, outcomes)


def try_all(course: Course, litters: Sequence[Sequence[Genome]], seed: int, stint: Stint) -> list[list[Outcome]]:
    """The outcomes of each litter's trials, all under one seed."""
    return in_one_batch(lambda genomes: run_trials(course, genomes, [seed] * len(genomes), stint), litters)
