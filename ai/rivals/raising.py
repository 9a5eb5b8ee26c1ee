"""Breeding rivals of given natures and paces, as descendants of a champion."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.library import Seconds
from ai.rivals.comfort import ChampionsLap, Comfort, own_share
from ai.rivals.family import Family, breed_generation, rivals_weights, try_all
from ai.rivals.natures import Nature
from ai.trials.baseline import lay_waypoints
from ai.trials.line import known_lines, record_lines
from ai.trials.safety import IN_LIGHT_DUST
from ai.trials.trial import PERFECT_LAP
from ai.waypoints.genome import CENTRE, SPEED, Genome, blend, tidy, tidy_technique
from ai.waypoints.stored import StoredGenome
from ai.waypoints.technique import PLAIN, SLIDING_GENES
from assets.files import InputError
from assets.progress import report, unreported
from physics.course import Course
from physics.state import STOCK
from tracks.track import Track

SLIDING_GENE = 0.8
"""What the rival that slides most adds to its genes for sliding and wheelspin, however quick it is."""
LEAST_MUTATION = 0.3
"""The mutation of a rival that keeps to the champion's line, where most large changes end in a wall."""
LEAST_DARING_TIMIDITY = 0.05
FIRST_DARING = 0.9
DARINGS = np.linspace(0.8, 1.3, 8)
"""The shares of the champion's speed that a rival tries in the corner that it overdoes."""

_FINER_DARINGS = 5
_SAME_WAYPOINT_M = 25.0
_BINDING_SHARE = 0.995
_NARROWER_LINES = ((0.6, 0.95), (0.1, 0.85))  # shares of a line's offsets and speeds, for when it does not get round
_TIMIDITIES = np.array([0.0015, 0.004, 0.009, 0.02, 0.045, 0.09, 0.17, 0.27, 0.42, 0.62, 0.9])
_FEWER_TIMIDITIES = _TIMIDITIES[[2, 5, 8, 10]]
_TIMING_STINT = PERFECT_LAP._replace(has_run_up=False)


class Wanted(NamedTuple):
    nature: Nature
    factor: float  # its lap, as a multiple of the champion's


class Individual(StoredGenome, frozen=True):
    lap_s: Seconds  # a flying lap alone on a swept road


class _Founders:
    """The genomes that families begin with, on one course and under one champion."""

    def __init__(self, course: Course, champion: Genome, is_hurried: bool) -> None:
        (line,) = known_lines(course, [champion])
        if not line.complete:
            raise InputError(f"no rivals can be bred, as the best driver does not get round {course.track.id}")
        self.lap_s = line.lap_s(course.track.length_m)
        self._course = course
        self._champion = champion
        self._lap = ChampionsLap(course, line)
        self._tried = _FEWER_TIMIDITIES if is_hurried else _TIMIDITIES
        self._factors: dict[Nature, np.ndarray] = {}  # the lap of a founder with each timidity that is tried

    def comfort(self, nature: Nature, timidity: float, daring: float = FIRST_DARING) -> Comfort:
        return self._lap.comfort(nature, timidity, daring * self.dares(nature, timidity))

    def dares(self, nature: Nature, timidity: float) -> bool:
        """Whether a rival overdoes a corner. In the wet, or near the champion's pace, it is at the limit already."""
        is_dry = self._course.conditions.weather == "dry"
        return nature.overdoes is not None and timidity > LEAST_DARING_TIMIDITY and is_dry

    def laid(self, comfort: Comfort) -> Genome:
        return lay_waypoints(self._course.track, comfort.offsets_m, comfort.speeds_ms, len(self._champion))

    def founder(self, nature: Nature, timidity: float) -> Genome:
        """The champion's genome, moved part of the way to one that is laid along the rival's own line."""
        comfort = self.comfort(nature, timidity)
        own = self.laid(comfort)
        slide = SLIDING_GENE * nature.sliding
        own = replace(own, technique=np.tile(PLAIN._replace(slide=slide, wheelspin=slide), (len(own), 1)))
        champions = self._champion.waypoints.copy()
        if np.hypot(*(champions - own.waypoints)[:, CENTRE].T).max() > _SAME_WAYPOINT_M:  # its boxes are laid otherwise
            return own
        driven_ms = self.laid(comfort._replace(speeds_ms=self._lap.speeds_ms)).waypoints[:, SPEED]
        is_binding = own.waypoints[:, SPEED] < _BINDING_SHARE * driven_ms
        champions[:, SPEED] = np.minimum(champions[:, SPEED], np.where(is_binding, own.waypoints[:, SPEED], np.inf))
        technique = self._champion.technique.copy()
        technique[:, SLIDING_GENES] += slide
        return blend(Genome(champions, tidy_technique(technique)), own, own_share(timidity))

    def timidities(self, wanted: Sequence[Wanted]) -> list[float]:
        """The timidity at which each founder would lap as wanted, going by the laps of a few others of its nature."""
        untried = [nature for nature in dict.fromkeys(each.nature for each in wanted) if nature not in self._factors]
        litters = [[self.founder(nature, timidity) for timidity in self._tried] for nature in untried]
        for nature, outcomes in zip(untried, try_all(self._course.swept, litters, 0, _TIMING_STINT), strict=True):
            factors = np.array([each.times[0] / self.lap_s if each.valid.all() else np.inf for each in outcomes])
            self._factors[nature] = np.minimum.accumulate(factors[::-1])[::-1]
        return [_timidity_for(factor, self._factors[nature], self._tried) for nature, factor in wanted]


def _timidity_for(factor: float, factors: np.ndarray, timidities: np.ndarray) -> float:
    """`factors` never fall, and repeat or are infinite where a founder did not get round."""
    is_known = np.isfinite(factors) & np.append(np.diff(factors.clip(max=1e9)) > 0, True)
    is_known &= factors > 1
    if not is_known.any():
        return math.log(factor)
    return float(np.interp(np.log(factor), np.log([1, *factors[is_known]]), [0, *timidities[is_known]]))


@lru_cache(maxsize=4)
def _founders_of(course: Course, champion: StoredGenome, is_hurried: bool) -> _Founders:
    return _Founders(course, champion.genome, is_hurried)


class _Pupil:
    """A rival that is being bred."""

    def __init__(self, track: Track, founders: _Founders, nature: Nature, timidity: float, seed: list[int]) -> None:
        self._founders = founders
        self._nature = nature
        self._timidity = timidity
        self._comfort = founders.comfort(nature, timidity)
        self._founder = founders.founder(nature, timidity)
        self.dares = founders.dares(nature, timidity)
        mutation = max(own_share(timidity), LEAST_MUTATION)
        self.family = Family(track, self._founder, self._comfort, rivals_weights(nature.tyre_care), mutation, seed)

    def finalists(self) -> list[Genome]:
        parents = self.family.parents
        speeds_ms, offsets_m = self._comfort
        narrower = [Comfort(speeds_ms * pace, offsets_m * width) for width, pace in _NARROWER_LINES]
        bred = self.family.finalists(parents) if len(parents) > 1 else []
        return [*bred, self._founder, *map(self._founders.laid, narrower)]

    def dared(self, genome: Genome, daring: float) -> Genome:
        """The genome, with the speeds round the corner that it overdoes changed to suit another daring."""
        comforts = self._comfort, self._founders.comfort(self._nature, self._timidity, daring)
        before, after = (self._founders.laid(each).waypoints[:, SPEED] for each in comforts)
        waypoints = genome.waypoints.copy()
        waypoints[:, SPEED] *= after / before
        return replace(genome, waypoints=tidy(waypoints))


def raise_rivals(
    course: Course, champion: Genome, wanted: Sequence[Wanted], generations: int
) -> list[Individual | None]:
    """Breed each wanted rival, or give None if it does not get round. No rival depends on the others.

    Give 0 `generations` on a track whose laps take long to drive. Paces are then matched more roughly, and no rival
    looks for the limit in the corner that it overdoes.
    """
    report("Breeding the rivals", 0)
    founders = _founders_of(course, StoredGenome.of(replace(champion, setup=STOCK)), is_hurried=not generations)
    with unreported():
        timidities = founders.timidities(wanted)
    pupils = [
        _Pupil(course.track, founders, each.nature, timidity, _seed_of(each))
        for each, timidity in zip(wanted, timidities, strict=True)
    ]
    families = [pupil.family for pupil in pupils]
    for generation in range(generations):
        with unreported():
            breed_generation(course, families, generation, seed=generation)
        report("Breeding the rivals", (generation + 1) / (generations + 1))
    with unreported():
        litters = [pupil.finalists() for pupil in pupils]
        finals = zip(families, litters, try_all(course, litters, generations, families[0].stint), strict=True)
        genomes = [family.fittest(litter, trials) for family, litter, trials in finals]
        if generations:
            genomes = _at_the_limit(course, pupils, genomes)
        # A race asks for these laps again. Only slow ones are worth keeping, or an archive would fill the cache.
        lines = (record_lines if generations else known_lines)(course, genomes)
    return [
        Individual.of(genome, lap_s=round(line.lap_s(course.track.length_m), 3)) if line.is_clean_lap else None
        for genome, line in zip(genomes, lines, strict=True)
    ]


def _seed_of(wanted: Wanted) -> list[int]:
    return [round(1000 * (value or 0)) % 2**32 for value in (*wanted.nature, wanted.factor)]


def _at_the_limit(course: Course, pupils: list[_Pupil], genomes: list[Genome]) -> list[Genome]:
    """Each rival that overdoes a corner takes the boldest speeds there that it survives. A coarse search is refined."""
    daring = [i for i, pupil in enumerate(pupils) if pupil.dares]
    darings = dict.fromkeys(daring, DARINGS)
    chosen = list(genomes)
    for _ in range(2):
        litters = [[pupils[i].dared(genomes[i], each) for each in darings[i]] for i in daring]
        for i, litter, outcomes in zip(daring, litters, try_all(course, litters, 0, IN_LIGHT_DUST), strict=True):
            survivors = int(np.cumprod([each.finished and not each.splits["mishaps"][-1] for each in outcomes]).sum())
            if survivors:
                chosen[i] = litter[survivors - 1]
            step = darings[i][1] - darings[i][0]
            darings[i] = darings[i][0] + step * (survivors - 1 + np.linspace(0, 1, _FINER_DARINGS + 2)[1:-1])
    return chosen
