"""What can be done with a run, beyond watching it."""

from collections.abc import Iterable, Mapping

from msgspec import structs
from pygame import FRect

from ai.library import Driver
from ai.parallel.workers import Workers
from ai.waypoints.genome import Genome
from game.drawing.film import run_frames
from game.drawing.images import as_gif
from game.screens.field.driver_actions import ask_name, tick
from game.screens.kit.dialogs import Dialog
from game.screens.kit.screen import Host, Screen
from game.screens.lab.actions import export_file
from game.screens.lab.compare import CompareScreen
from game.screens.lab.settings import MUTATIONS, mutation_name
from game.storage.database import database
from game.storage.drivers import known_drivers
from game.storage.exchange import history_csv
from game.training.session import RunState, TrainingSession
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.menu import Menu, grid


def named_leader(state: RunState, name: str) -> Driver | None:
    return structs.replace(state.leader, name=name or state.leader.name) if state.leader else None


def champions_of(
    leader: Driver, genomes: Mapping[int, Genome], generations: Iterable[int], name: str | None = None
) -> list[Driver]:
    """As drivers, each once. By default each is named after its generation."""
    return [
        structs.replace(
            leader.with_genome(genomes[number]),
            name=f"Generation {number}" if name is None else name,
            generation=number,
        )
        for number in dict.fromkeys(generations)
        if number in genomes
    ]


class MoreScreen(Dialog):
    """Build it in the background. `shown` is the generation that the lab is showing."""

    leaving = "Back"
    box = FRect(380, 140, 520, 440)
    parent: Screen

    def __init__(self, app: Host, parent: Screen, training: TrainingSession, shown: int) -> None:
        super().__init__(app, parent, "This run", "", [])
        self._state = state = training.state
        self._shown = shown
        assert state.leader
        stored = database().driver(state.leader.id)
        self._leader = structs.replace(state.leader, name=stored.name) if stored else state.leader
        mutations = sorted({*MUTATIONS, training.mutation})
        mutation_help = "For generations still to be bred. The chart marks it."
        self._enter = Action("", lambda: tick(app, self._leader, not self._is_entered))
        items = [
            Choice("Mutation", training, "mutation", mutations, mutation_help, mutation_name, wraps=False),
            Action("Name it", lambda: ask_name(app, parent, self._leader), "Give its driver a name of your own."),
            self._enter,
            Action("Compare", self._compare, "Set the latest champion beside the one shown, or the first."),
            Action("Make a GIF", self._film, "Save its generations as a GIF, in the exports folder."),
            Action("History CSV", self._export_history, "Save each generation's figures, in the exports folder."),
            Action("Back", self.back),
        ]
        self.menu = Menu(grid(items, FRect(self.box.left + 24, self.box.top + 104, self.box.width - 48, 39)))

    @property
    def _is_entered(self) -> bool:
        return self.app.preferences.field.get(self._leader.id, False)

    def draw_content(self, canvas: Canvas) -> None:
        self._enter.label = "Withdraw it from races" if self._is_entered else "Enter it in races"
        verb = "Take its driver out of" if self._is_entered else "Put its driver in"
        self._enter.help = f"{verb} the field of your races."
        self.about = self.menu.focused.help
        super().draw_content(canvas)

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
