"""The method of a run that a search file breeds."""

from dataclasses import replace

import numpy as np

from ai.search.method import MOST_FINALISTS, Search, Settings
from ai.search.search_file import SearchFile
from ai.trials.fitness import cost
from ai.trials.trial import Outcome
from ai.waypoints.genome import Genome
from assets.files import InputError
from tracks.track import Track


class OwnSearch(Search):
    """Keeps the fittest genomes of the whole run and of its last generation, so the file need not remember them.

    The file's own memory cannot be saved. Its search therefore begins anew from a leader that it has not bred itself:
    at the start, on resuming, and when a migrant takes the lead. Without a `file`, it can only describe its trials.
    """

    def __init__(self, track: Track, settings: Settings, file: SearchFile | None = None) -> None:
        super().__init__(track, settings)
        self.stint = self.stint._replace(laps=settings.laps or self.stint.laps)
        self.population = 0  # until the file has asked for some genomes
        self._file = file
        self._costs: dict[bytes, float] = {}  # of the kept genomes, by their waypoints

    @property
    def file(self) -> SearchFile:
        if not self._file:
            raise InputError(f"{self.settings.method} has not been named, so it is not run")
        return self._file

    def ask(self, kept: list[Genome], generation: int, rng: np.random.Generator) -> list[Genome]:
        """The file's genomes, and after them any kept ones whose cost is not known."""
        leader = kept[0]
        if _key(leader) not in self._costs:
            self.file.begin(leader.waypoints, rng, self.settings)
        asked = [replace(leader, waypoints=waypoints) for waypoints in self.file.ask()]
        self.population = len(asked)
        return [*asked, *(genome for genome in kept if _key(genome) not in self._costs)]

    def admit(self, kept: list[Genome], migrant: Genome) -> list[Genome]:
        self._costs = {}
        return [migrant]

    def keep_founders(self, tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        return super().keep_founders(tried, outcomes)[:1]

    def tell(self, kept: list[Genome], tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        costs = [cost(outcome, self.settings.style, self.measure) for outcome in outcomes]
        self.file.tell(costs[: self.population])

        # A genome that is tried again takes its new cost, so that one lucky trial does not keep it in the lead.
        latest = dict(zip(map(_key, tried), costs, strict=True))
        genomes = {_key(genome): genome for genome in [*kept, *tried]}
        known = {key: latest[key] if key in latest else self._costs[key] for key in genomes}
        self._costs = {key: known[key] for key in [*_fittest(known), *_fittest(latest)]}
        return [genomes[key] for key in self._costs]


def _key(genome: Genome) -> bytes:
    return genome.waypoints.tobytes()


def _fittest(costs: dict[bytes, float]) -> list[bytes]:
    """Enough keys to fill half of a final, by cost."""
    return sorted(costs, key=costs.__getitem__)[: MOST_FINALISTS // 2]
