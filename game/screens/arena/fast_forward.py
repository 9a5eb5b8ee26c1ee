"""A population learning against a scripted player, in the background and as fast as it can."""

from collections.abc import Callable

from ai.arena.population import Population
from assets.progress import report
from game.arena.match import Match, MatchTerms
from game.jobs import Jobs, Queue, explain
from physics.specs import CarModel

FAST_FORWARD_S = 300
"""The length of the match that is played."""
STRIDE_S = 0.25
"""The match is run for this long between one copy of the population and the next."""


class FastForward:
    """`ended` is called on the frame's thread when the match is over or has failed, unless it was stopped first."""

    def __init__(
        self, jobs: Jobs, population: Population, model: CarModel, terms: MatchTerms, ended: Callable[[], object]
    ) -> None:
        self.population = population
        """A copy with all that has been learned so far, which can be drawn or saved at any moment."""

        def failed(error: Exception) -> None:
            jobs.notify(explain(error))
            ended()

        self.job = jobs.run(lambda: self._play(model, terms), lambda _: ended(), failed, Queue.DRIVING)

    def stop(self) -> Population:
        self.job.cancel()
        return self.population

    def _play(self, model: CarModel, terms: MatchTerms) -> None:
        match = Match(self.population, model, terms)
        while match.time_s < FAST_FORWARD_S:
            report("Fast-forwarding", match.time_s / FAST_FORWARD_S)
            match.run(STRIDE_S)
            self.population = match.population()
