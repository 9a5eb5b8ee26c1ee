"""A career that is open: its latest state, the work that it has in the background, and the way between its screens."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from ai.parallel.workers import Workers
from game.career.cups import Cup
from game.career.evolution import evolved
from game.career.mate import MateGeneration, next_generation, with_generation, with_order
from game.career.seasons import new_season
from game.career.state import Career, Order
from game.jobs import Job, Queue
from game.lookup import Lookup
from game.race.laps.records import best_lap
from game.screens.kit.screen import Host, Screen
from game.storage.open_save import OpenSave


class Paddock(ABC):
    """Background work changes nothing by itself. What it is to do is saved first, so it is done again after a kill."""

    def __init__(self, app: Host, file: OpenSave[Career]) -> None:
        self.app = app
        self.file = file
        self._breeding: Job[MateGeneration] | None = None
        self._evolving = Lookup(self._start_evolving)

    @property
    def career(self) -> Career:
        return self.file.state

    def go_on(self) -> None:
        self.app.load(self.screen_for_now)

    @abstractmethod
    def screen_for_now(self) -> Screen:
        """The screen for wherever the career has got to. It is for `app.load`, which waits for the saves."""

    @abstractmethod
    def show_home(self) -> None: ...

    @abstractmethod
    def show_standings(self) -> None: ...

    @abstractmethod
    def show_news(self) -> None: ...

    @abstractmethod
    def show_careers(self) -> None: ...

    def keep(self, career: Career) -> None:
        self.app.save(self.file.step_to(career))

    def update(self) -> None:
        """Call on each frame of a screen between races."""
        preferences = self.app.preferences
        preferences.career = self.file.path.stem
        if self.career.identity != preferences.identity:
            self.keep(replace(self.career, identity=preferences.identity))
        if (job := self._breeding_job()) and job.done and not job.cancelled:
            self._breeding = None
            self.keep(with_generation(self.career, job.result()))

    def breed(self, order: Order) -> None:
        self.keep(with_order(self.career, order))

    def once_bred(self, then: Callable[[], object]) -> None:
        """Wait for the team-mate's breeding and call `then`, unless the player gives up waiting."""
        while job := self._breeding_job():
            self.app.wait(job, f"BREEDING {self.career.mate.name.upper()}")
            if not job.done or job.cancelled:
                return
            self.update()
        then()

    def _breeding_job(self) -> Job[MateGeneration] | None:
        """The job for the order's next generation. Each generation is saved, and shown, as soon as it is bred."""
        career = self.career
        order = career.season.order if career.season else None

        def work(workers: Workers) -> MateGeneration:
            own_lap = best_lap(career.current.course)
            (generation,) = workers.map(next_generation, [(career, own_lap)])
            return generation

        if order and (not self._breeding or self._breeding.cancelled):
            self._breeding = self.app.jobs.drive(work)
        return self._breeding if order else None

    def evolution(self) -> Job[Career]:
        """The job that evolves the field after the last result. It starts now, unless it has started already."""
        return self._evolving.job_for(self.career)

    def _start_evolving(self, career: Career) -> Job[Career]:
        def work(workers: Workers) -> Career:
            season = career.current
            own_lap = best_lap(season.cup.course(len(season.results) - 1))
            (after,) = workers.map(evolved, [(career, own_lap)])
            return after

        return self.app.jobs.drive(work)

    def evolve(self) -> None:
        """Wait for the field's evolution, and tell its news."""
        if self.career.current.must_evolve:
            self.app.wait(self.evolution(), "THE FIELD EVOLVES")
            after = self._evolving.ask(self.career)
            self._evolving.forget()
            if not after:  # the player gave up waiting, or has been told of an error
                return
            self.keep(after)
        self.show_news()

    def begin_season(self, cup: Cup, fresh_field: bool) -> None:
        def begin(career: Career) -> None:
            self._breeding = None
            self.keep(career)
            self.go_on()

        self.app.wait(self.app.jobs.run(partial(new_season, self.career, cup, fresh_field), begin, queue=Queue.LOADING))
