"""Watching a training run."""

from collections.abc import Iterable

import pygame
from msgspec import structs
from pygame import FRect

from ai.library import Driver, with_genome
from game.drawing.stage import FOLLOW, shot_name, shots
from game.screens.driver_actions import ask_name, tick
from game.screens.lab.actions import export_file, race_drivers
from game.screens.lab.compare import CompareScreen
from game.screens.lab.panels import (
    HistoryChart,
    draw_figures,
    draw_key,
    draw_minimap,
    draw_news,
    draw_progress,
    draw_title,
)
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.lab.theatre import Cast, Theatre
from game.screens.lab.timeline import Timeline
from game.screens.page import Page
from game.screens.screen import Host
from game.screens.waiting import in_words
from game.storage.database import database
from game.storage.drivers import known_drivers
from game.storage.exchange import history_csv
from game.storage.names import name_of
from game.training.run import STALLED, describe
from game.training.session import Phase, RunState, TrainingSession
from game.widgets.canvas import Canvas
from game.widgets.menu import Action, Choice, Menu, grid
from game.widgets.palette import ACCENT, PANEL, RAISED, TEXT, WARNING, Colour

ROOM = FRect(16, 70, 876, 500)
MINIMAP = FRect(16, 476, 160, 124)
FIGURES = FRect(900, 16, 364, 164)
CHART = FRect(900, 187, 364, 233)
RIGHT_PANELS = FRect(896, 0, 384, 720)
BOTTOM_PANELS = FRect(0, 604, 1280, 116)
LONGEST_PROBLEM = 240
"""In characters."""


class TrainingScreen(Page):
    """The lab keeps it for as long as its session lasts."""

    full = True

    def __init__(self, app: Host, training: TrainingSession) -> None:
        super().__init__(app)
        self._training = training
        self._state = training.state
        """Read once a frame, so that all of a frame's panels agree."""
        self._timeline = Timeline()
        self._chart = HistoryChart(CHART)
        self._covered: list[FRect] = []
        """By panels in the last frame. The waypoints' labels keep clear of them."""
        self._view = Choice("View", self, "shot", (), "Stand at a corner to see its waypoints move.", shot_name)
        self._pause = Action("Pause", self._pause_or_resume, "Hold the run, or let it go on.")
        self._stop = Action("Stop", training.stop, "Judge the champion on conditions that it never trained on.")
        self._naming = self.lookup(database().driver)
        self._stored: Driver | None = None
        """The run's driver in the library, where it may have been renamed."""
        self._enter = Action("Enter it", self._enter_or_withdraw)
        self._champion_actions = self._make_champion_actions()
        lab_menu = Action("Lab menu", self._open_lab_menu, "New run, settings, drivers and queue.")
        buttons = [self._pause, self._stop, lab_menu, *self._champion_actions]
        self.menu = Menu(
            [
                self._view.at(FRect(900, 427, 364, 38)),
                *grid(buttons, FRect(900, 472, 116.6, 38), columns=3),
                self._timeline.slider,
            ]
        )
        self.menu.focused = self._pause
        self._begin_assignment()

    @property
    def generation(self) -> int:
        """The one on show."""
        return self._timeline.generation

    def warm_up(self, surface: pygame.Surface) -> None:
        self.theatre.paint_now(self.shot, Canvas(surface, centred=True))
        super().warm_up(surface)

    def reopen(self) -> None:
        """Show it again, with the view that it had, at the latest generation."""
        self._timeline.follow_the_run()
        self.menu.focused = self._pause
        self.app.show(self)

    def on_hide(self) -> None:
        super().on_hide()
        self.theatre.rest()
        if self.app.lab.training is self._training:
            self.app.lab.screen = self

    def update(self, dt: float) -> None:
        before = self._state
        self._state = state = self._training.state
        if state.phase is Phase.FAILED and not state.history and not self._training.place:
            self._leave_run_that_never_began()
            return
        if state.assignment is not before.assignment:
            self.theatre.rest()
            self._begin_assignment()
        if state.leader:
            self._stored = self._naming.ask(state.leader.id) or self._stored
        self._tell_news(before)
        self._update_buttons()
        self._timeline.update(dt, state)
        super().update(dt)
        cast = Cast(self.generation, of_population=self._timeline.earlier is None and bool(state.population))
        self.theatre.use_units(self.app.preferences.units)
        self.theatre.update(dt, state, cast, self.shot, Canvas(self.app.surface, centred=True))

    def draw_content(self, canvas: Canvas) -> None:
        state = self._state
        earlier_champions = [genome for number, genome in state.champions.items() if number < self.generation]
        self.theatre.draw(canvas, earlier_champions, self._covered)
        self._covered = [RIGHT_PANELS, BOTTOM_PANELS, *self._draw_over_picture(canvas)]
        draw_figures(canvas, FIGURES, self._training, state, self.generation)
        if state.phase is Phase.STARTING and not state.history:
            draw_progress(canvas, CHART, self._training.progress)
        else:
            self._chart.draw(canvas, state, self._timeline.earlier)
        self._timeline.draw(canvas, self._training.alive, self.menu.focused.help)

    def _make_champion_actions(self) -> list[Action]:
        compare_help = "Set the latest champion beside the one shown, or the first, corner by corner."
        history_help = "Save the best and the mean of each generation, in the exports folder."
        return [
            Action("Race it", self._race, "Race the champion of the generation shown. Training goes on."),
            Action("Name it", self._name, "Give this run's driver a name of your own."),
            self._enter,
            Action("Compare", self._compare, compare_help),
            Action("History CSV", self._export_history, history_help),
        ]

    def _begin_assignment(self) -> None:
        assignment = self._state.assignment
        self.theatre = Theatre(self.app.jobs, assignment, ROOM, self.app.preferences.units)
        self.shot = FOLLOW
        self._view.values = shots(assignment.track)
        self._timeline.follow_the_run()

    def _leave_run_that_never_began(self) -> None:
        self.app.notify(self._state.problem)
        self.app.lab.dismiss()
        self.app.show_menu()  # where the player is left if they will not wait for the lab's own
        self.app.open_lab()

    def _tell_news(self, before: RunState) -> None:
        state = self._state
        if state.warning and state.warning != before.warning:
            self.app.notify(f"Shared folder: {state.warning}")
        elif len(state.arrivals) > len(before.arrivals):
            _, migrant = state.arrivals[-1]
            self.app.notify(f"{migrant} came from the shared folder and took the lead.", warning=False)
        elif state.has_stalled and not before.has_stalled:
            self.app.notify(STALLED, warning=False)

    def _update_buttons(self) -> None:
        training = self._training
        self._pause.label = "Pause" if self._can_pause() else "Resume"
        self._pause.enabled = not training.stopping and not training.finished
        self._stop.enabled = training.alive and not training.stopping
        self.leaving = "Back: training goes on" if training.alive and not training.stopping else "Back"
        for action in self._champion_actions:
            action.enabled = self._state.leader is not None
        if self._is_entered():
            self._enter.label = "Withdraw"
            self._enter.help = "It is in the field of your races and new championships. Take it out."
        else:
            self._enter.label = "Enter it"
            self._enter.help = "Put this run's driver in the field of your races and new championships."

    def _named_leader(self) -> Driver | None:
        leader = self._state.leader
        if leader and self._stored and self._stored.id == leader.id:
            return structs.replace(leader, name=self._stored.name)
        return leader

    def _is_entered(self) -> bool:
        leader = self._state.leader
        return leader is not None and self.app.preferences.field.get(leader.id, False)

    def _enter_or_withdraw(self) -> None:
        if self._state.leader:
            tick(self.app, self._state.leader, not self._is_entered())

    def _name(self) -> None:
        if leader := self._named_leader():
            ask_name(self.app, self, leader)

    def _draw_over_picture(self, canvas: Canvas) -> list[FRect]:
        """Returns the boxes that it covers."""
        theatre = self.theatre
        assignment = self._state.assignment
        ghosts = "The population" if theatre.of_population else "Other generations' champions"
        key = draw_key(canvas, (ROOM.right, MINIMAP.bottom), ghosts, self.app.preferences.units)
        leader = self._named_leader()
        title = draw_title(canvas, assignment, name_of(leader) if leader else assignment.name)
        covered = [key, title]
        if theatre.stage and theatre.stage.shot == FOLLOW:
            draw_minimap(canvas, MINIMAP, assignment.track, theatre.pack.states)
            covered.append(MINIMAP)
        if news := self._news():
            left = title.right + 8
            covered.append(draw_news(canvas, FRect(left, title.top, ROOM.right - left, title.height), *news))
        return covered

    def _news(self) -> tuple[str, Colour, Colour] | None:
        """What matters most now, with the colours of its plate and its ink."""
        state = self._state
        waiting_for = self.theatre.progress
        if state.problem:
            return state.problem[:LONGEST_PROBLEM], WARNING, TEXT
        if state.phase is Phase.JUDGING:
            return in_words(self._training.progress._replace(text="Judging the champion")), RAISED, TEXT
        if waiting_for is not None:
            return in_words(waiting_for), RAISED, TEXT
        if self._training.finished and self._training.place:
            return "The queue is done. Its results are under Lab menu, Queue.", PANEL, ACCENT
        if state.verdict:
            return f"On conditions that it never trained on: {describe(state.verdict)}", PANEL, ACCENT
        return None

    def _can_pause(self) -> bool:
        return self._training.alive and not self._training.paused

    def _pause_or_resume(self) -> None:
        if self._can_pause():
            self._training.pause()
        else:
            self._training.resume()

    def _open_lab_menu(self) -> None:
        self.app.load(lambda: TrainingSetupScreen(self.app))

    def _race(self) -> None:
        assignment = self._state.assignment
        if leader := self._named_leader():
            shown = [structs.replace(each, name=leader.name) for each in _champions(self._state, [self.generation])]
            race_drivers(self.app, assignment.track, assignment.model, shown or [leader])

    def _compare(self) -> None:
        state = self._state
        pair = state.assignment.track, state.assignment.model
        generations = list(state.champions)
        compared = generations[-1], self._timeline.earlier or generations[0]

        def build() -> CompareScreen:
            powers_of_two = [number for number in generations if number.bit_count() == 1]
            others = [*_champions(state, powers_of_two), *known_drivers(*pair)]
            return CompareScreen(self.app, self, *pair, _champions(state, compared), others)

        self.app.load(build)

    def _export_history(self) -> None:
        state = self._state
        if state.leader:
            export_file(self.app, state.leader, ".csv", lambda: history_csv(list(state.history)))


def _champions(state: RunState, generations: Iterable[int]) -> list[Driver]:
    """As drivers, each once."""
    if not state.leader:
        return []
    genomes = {number: state.champions[number] for number in generations if number in state.champions}
    return [
        with_genome(structs.replace(state.leader, name=f"Generation {number}", generation=number), genome)
        for number, genome in genomes.items()
    ]
