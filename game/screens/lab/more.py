"""What can be done with a run, beyond watching it."""

from collections.abc import Iterable, Mapping

from msgspec import structs

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.waypoints.genome import Genome
from game.drawing.film import run_frames
from game.drawing.images import as_gif
from game.screens.field.driver_actions import ask_name
from game.screens.kit.screen import Host, Screen
from game.screens.lab.actions import EnterAction, export_file
from game.screens.lab.compare import CompareScreen
from game.screens.lab.list_dialog import ListDialog
from game.screens.lab.settings import MUTATIONS, mutation_name
from game.storage.database import database
from game.storage.drivers import known_drivers
from game.storage.exchange import history_csv
from game.training.session import RunState, TrainingSession
from game.widgets.buttons import Action, Choice
from game.widgets.control import Control


def named_leader(state: RunState, name: str) -> Driver | None:
    return structs.replace(state.leader, name=name or state.leader.name) if state.leader else None


def champions_of(
    leader: Driver, genomes: Mapping[int, Genome], generations: Iterable[int], name: str | None = None
) -> list[Driver]:
    """The champions of some generations, as drivers, each once. By default each is named after its generation."""
    return [
        structs.replace(
            leader.with_genome(genomes[number]),
            name=f"Generation {number}" if name is None else name,
            generation=number,
        )
        for number in dict.fromkeys(generations)
        if number in genomes
    ]


class MoreScreen(ListDialog):
    """Build it in the background. `shown` is the generation that the lab is showing."""

    def __init__(self, app: Host, parent: Screen, training: TrainingSession, shown: int) -> None:
        self._training = training
        self._state = state = training.state
        self._shown = shown
        about_stop = "End the run, and time its champion in conditions that it never trained in."
        rows: list[Control] = [Action("Stop", self._stop, about_stop, training.alive and not training.stopping)]
        if state.leader:
            stored = database().driver(state.leader.id)
            self._leader = structs.replace(state.leader, name=stored.name) if stored else state.leader
            mutations = sorted({*MUTATIONS, training.mutation})
            about_mutation = "How far a child strays from its parent, from now on. The chart marks the change."
            rows += [
                Choice("Mutation", training, "mutation", mutations, about_mutation, mutation_name, wraps=False),
                Action("Name it", lambda: ask_name(app, parent, self._leader), "Give its driver a name of your own."),
                EnterAction(app, self._leader),
                Action("Compare", self._compare, "Set the latest champion beside the one shown, or the first."),
                Action("Make a GIF", self._film, "Save its generations as a GIF, in the exports folder."),
                Action("History CSV", self._export_history, "Save each generation's figures, in the exports folder."),
            ]
        super().__init__(app, parent, "This run", rows)

    def _stop(self) -> None:
        self._training.stop()
        self.back()

    def _compare(self) -> None:
        state = self._state
        course = state.assignment.course
        generations = list(state.champions)
        compared = generations[-1], self._shown if self._shown in generations[:-1] else generations[0]

        def build() -> CompareScreen:
            powers_of_two = [number for number in generations if number.bit_count() == 1]
            others = [*champions_of(self._leader, state.champions, powers_of_two), *known_drivers(course)]
            first = champions_of(self._leader, state.champions, compared)
            return CompareScreen(self.app, self.parent, course, first, others)

        self.app.load(build)

    def _film(self) -> None:
        state = self._state

        def make(workers: Workers) -> bytes:
            assert state.run_id
            content, _ = as_gif(run_frames(state.assignment.course, state.run_id, workers))
            return content

        def save(content: bytes) -> None:
            export_file(self.app, self._leader, ".gif", lambda: content)

        self.app.wait(self.app.jobs.drive(make, save), "FILMING")

    def _export_history(self) -> None:
        export_file(self.app, self._leader, ".csv", lambda: history_csv(list(self._state.history)))
