"""Watching a training run."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.drawing.pack import draw_running
from game.drawing.stage import FOLLOW, shot_name, shots, widest_shot
from game.jobs import Progress
from game.race.laps.records import load_best
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.waiting import ABOUT_BASELINE, in_words
from game.screens.lab.director import LabDirector
from game.screens.lab.duel import DuelScreen
from game.screens.lab.inside.screen import InsideScreen
from game.screens.lab.more import MoreScreen, named_leader
from game.screens.lab.panels import (
    draw_chart,
    draw_figures,
    draw_help,
    draw_key,
    draw_minimap,
    draw_news,
    draw_title,
    draw_waiting_card,
    own_fitness_news,
)
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.lab.theatre import Theatre
from game.screens.lab.timeline import LIVE, SPEEDS, Timeline, speed_name
from game.storage.database import database
from game.storage.names import name_of
from game.training.run import STALLED, Assignment, describe
from game.training.session import Phase, RunState, TrainingSession
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.kept import KeptPanel
from game.widgets.menu import Menu, grid, is_click
from game.widgets.palette import ACCENT, NIGHT, PANEL, RAISED, TEXT, WARNING, Colour
from physics.state import STOCK

ROOM = FRect(16, 84, 876, 468)
MINIMAP = FRect(16, 424, 160, 124)
RUNNING = FRect(16, 555, 876, 45)
FIGURES = FRect(900, 16, 364, 164)
CHART = FRect(900, 187, 364, 208)
SPEED_ROW = FRect(900, 443, 364, 34)
HELP = FRect(900, 607, 364, 58)
RIGHT_PANELS = FRect(896, 0, 384, 720)
BOTTOM_PANELS = FRect(0, 604, 1280, 116)
LONGEST_PROBLEM = 240
"""The most characters of an error that are shown."""
CLICK_REACH = 14
_ABOUT_A_GENERATION = "Every car drives a trial alone. The next generation is bred from those that do best."
_ABOUT_THE_SHOW = "You will see each car drive the first lap of its trial."
_LESSONS = {
    1: "Each car steers through its own random waypoints. The best set off first.",
    2: "The fittest have survived. The others are replaced by their children.",
    3: "A child joins two parents' waypoints, and some stretches of them mutate.",
    4: "A child wears its main parent's family colour. Click on any car to see its parents.",
    5: "The red car is the baseline: a plain lap down the middle, and the time to beat.",
}
"""What a run from random says, by generation."""


class TrainingScreen(MenuScreen):
    """The lab keeps it for as long as its session lasts."""

    full = True
    notice_top = 104

    def __init__(self, app: Host, training: TrainingSession) -> None:
        super().__init__(app)
        self._training = training
        self._state = training.state
        """Read once a frame, so that all of a frame's panels agree."""
        self.timeline = Timeline()
        self._chart = KeptPanel(CHART)
        self._covered: list[FRect] = []
        """The boxes that panels covered in the last frame. The waypoints' labels keep clear of them."""
        self._naming = self.lookup(database().driver)
        self._record = self.lookup(_own_record_s)
        self._name = ""  # the name of the run's driver in the library, where it may have been renamed
        self._view = Choice("View", self, "shot", (), "See the whole lap, ride along, or stand at a corner.", shot_name)
        speed_help = "Play each generation's first lap in turn. Live breeds flat out, and shows the latest."
        self._speed = Choice("Speed", self.timeline, "speed", SPEEDS, speed_help, speed_name, wraps=False)
        self._pause = Action("Pause", lambda: self._director.pause_or_resume())
        self._step = Action("Step", lambda: self._director.step(), "Play the next generation, and wait there.")
        inside = Action("Look inside", self._look_inside, "See how this generation was bred, or click on any car.")
        race = Action("Race it", self._race, "Race a generation that matches your pace, or take a head start.")
        more = Action("More", self._more, "Stop the run, name or compare its driver, or save a GIF of it.")
        lab_menu = Action("Lab menu", self._open_lab_menu, "Start another run, or see your drivers. This run goes on.")
        self._need_a_generation = inside, race, self._step
        self._step.at(SPEED_ROW, centred=True)
        self.menu = Menu(
            [
                self._view.at(SPEED_ROW.move(0, -41)),
                self._speed.at(SPEED_ROW),
                *grid([self._pause, inside, race, more], FRect(900, 484, 178.5, 34), columns=2),
                lab_menu.at(FRect(900, 566, 364, 34), centred=True),
                self.timeline.slider,
            ]
        )
        self.menu.focused = self._pause
        self._is_only_covered = False
        self._begin_assignment()

    @property
    def generation(self) -> int:
        """The one on show."""
        return self.timeline.generation

    def warm_up(self, surface: pygame.Surface) -> None:
        self.theatre.paint_now(self.shot, Canvas(surface, centred=True))
        super().warm_up(surface)

    def reopen(self) -> None:
        """Show it again, with the view that it had."""
        if self.timeline.speed is LIVE:
            self.timeline.earlier = None
        self.menu.focused = self._pause
        self.app.show(self)

    def on_hide(self) -> None:
        super().on_hide()
        if not self._is_only_covered:
            self.theatre.rest()
            self._training.wanted_generations = None
        if self.app.lab.training is self._training:
            self.app.lab.screen = self

    def handle(self, event: pygame.Event) -> None:
        canvas = Canvas(self.app.surface, centred=True)
        stage = self.theatre.stage
        if is_click(event) and stage and ROOM.collidepoint(canvas.units(event.pos)):
            rank = self.theatre.pack.rank_near(stage, event.pos, CLICK_REACH * canvas.scale)
            if rank is not None:
                self._look_inside(rank)
            return
        asked_before = self.timeline.earlier, self.timeline.speed
        super().handle(event)
        if (self.timeline.earlier, self.timeline.speed) != asked_before:
            self._director.is_frozen = False

    def update(self, dt: float) -> None:
        self._is_only_covered = False
        before = self._state
        self._state = state = self._training.state
        if state.phase is Phase.FAILED and not state.history and not self._training.place:
            self._leave_run_that_never_began()
            return
        if state.assignment is not before.assignment:
            self.theatre.rest()
            self._begin_assignment()
        if state.leader and (stored := self._naming.ask(state.leader.id)):
            self._name = stored.name
        self._tell_news(before)
        self._update_buttons()
        self.timeline.update(dt, state)
        super().update(dt)
        self.theatre.use_units(self.app.preferences.units)
        self.theatre.update(dt, state, self._director.cue(self.shot), Canvas(self.app.surface, centred=True))
        self._director.update(dt, state, self._record.ask(state.assignment))

    def draw_content(self, canvas: Canvas) -> None:
        state = self._state
        earlier_champions = [genome for number, genome in state.champions.items() if number < self.generation]
        self.theatre.draw(canvas, earlier_champions, self._covered)
        self._covered = [RIGHT_PANELS, BOTTOM_PANELS, *self._draw_over_picture(canvas)]
        played = self.generation if self.timeline.speed is LIVE else self.theatre.generation or self.generation
        draw_figures(canvas, FIGURES, self._training, state, min(played, len(state.history)))
        keeps_secrets = state.assignment.settings.from_random and self._training.alive
        up_to = max(self._director.seen, self.generation) if keeps_secrets else len(state.history)
        marked = self.generation if self.generation < up_to else None
        shows = state.assignment, state.baseline_s, up_to, marked
        self._chart.draw(canvas, shows, lambda: draw_chart(canvas, CHART, state, up_to, marked))
        self.timeline.draw(canvas, self._training.alive, self._director.milestones)
        draw_help(canvas, HELP, self.menu.focused.help)

    def _begin_assignment(self) -> None:
        assignment = self._state.assignment
        self.theatre = Theatre(self.app.jobs, assignment, ROOM, self.app.preferences.units)
        self.shot = widest_shot(assignment.course.track) if assignment.settings.from_random else FOLLOW
        self._view.values = shots(assignment.course.track)
        self._director = LabDirector(self._training, self._state, self.timeline, self.theatre)

    def _leave_run_that_never_began(self) -> None:
        self.app.notify(self._state.problem)
        self.app.lab.dismiss()
        self.app.show_menu()  # where the player is left if they will not wait for the lab's own
        self.app.open_lab()

    def _tell_news(self, before: RunState) -> None:
        state = self._state
        if state.warning and state.warning != before.warning:
            self.app.notify(f"Pooling: {state.warning}")
        elif len(state.arrivals) > len(before.arrivals):
            _, migrant = state.arrivals[-1]
            self.app.notify(f"{migrant} came as a migrant and took the lead.", warning=False)
        elif state.has_stalled and not before.has_stalled:
            self.app.notify(STALLED, warning=False)

    def _update_buttons(self) -> None:
        training = self._training
        can_pause = self._director.can_pause
        self._pause.label = "Pause" if can_pause else "Resume"
        self._pause.help = (
            "Hold the run and the picture. You can then step through the generations."
            if can_pause
            else "Let the run go on."
        )
        self._pause.enabled = not training.stopping and training.can_resume
        self.leaving = "Back: training goes on" if can_pause and not training.stopping else "Back"
        for action in self._need_a_generation:
            action.enabled = self._state.leader is not None
        wanted = self._step if training.paused else self._speed  # a paused run has no speed, and a running one no steps
        self.menu.items = [wanted if item in (self._step, self._speed) else item for item in self.menu.items]

    def _draw_over_picture(self, canvas: Canvas) -> list[FRect]:
        """Returns the boxes that it covers."""
        theatre = self.theatre
        show = theatre.pack.show
        assignment = self._state.assignment
        leader = named_leader(self._state, self._name)
        on_show = self._state.champions.get(theatre.generation or 0) or leader
        title = draw_title(
            canvas, assignment, name_of(leader) if leader else assignment.name, on_show.setup if on_show else STOCK
        )
        covered = [title]
        if show and show.has_families:
            draw_running(canvas, RUNNING, show, theatre.pack.time_s)
        elif show:
            ghosts = f"{len(show.ranks)} of the population" if show.ranks else "Other generations' champions"
            covered.append(draw_key(canvas, RUNNING.bottomright, ghosts, self.app.preferences.units))
        elif self._training.alive or self._state.history:
            covered.append(draw_waiting_card(canvas, ROOM.center, *self._first_wait()))
        if theatre.stage and theatre.stage.shot == FOLLOW:
            covered.append(MINIMAP if show and show.has_families else MINIMAP.move_to(bottom=RUNNING.bottom))
            draw_minimap(canvas, covered[-1], assignment.course.track, theatre.pack)
        if news := self._news():
            left = title.right + 8
            covered.append(draw_news(canvas, FRect(left, title.top, ROOM.right - left, title.height), *news))
        return covered

    def _first_wait(self) -> tuple[Progress, str]:
        """What must be done before the first cars are seen, and a sentence about it."""
        state, progress = self._state, self._training.progress
        if state.history:
            return self.theatre.progress or Progress("Lining up the cars"), _ABOUT_THE_SHOW
        if not state.baseline_s:
            return progress._replace(text=progress.text or "Timing the baseline"), ABOUT_BASELINE
        return progress._replace(text=progress.text or "Driving the first generation"), _ABOUT_A_GENERATION

    def _news(self) -> tuple[str, Colour, Colour] | None:
        """What matters most now, with the colours of its plate and its ink."""
        state = self._state
        waiting_for = self.theatre.progress
        if state.problem:
            return state.problem[:LONGEST_PROBLEM], WARNING, TEXT
        if state.phase is Phase.JUDGING:
            return in_words(self._training.progress._replace(text="Judging the champion")), RAISED, TEXT
        if waiting_for is not None and self.theatre.pack.show:
            return in_words(waiting_for), RAISED, TEXT
        if self._director.announcement:
            return self._director.announcement, ACCENT, NIGHT
        if self._is_waiting_for_breeding():
            return f"Breeding generation {len(state.history) + 1:,}…", RAISED, TEXT
        if self._training.queue.finished and self._training.place:
            return "The queue is done. Its results are under Lab menu, Advanced, Queue.", PANEL, ACCENT
        if state.verdict:
            return f"On conditions that it never trained on: {describe(state.verdict)}", PANEL, ACCENT
        settings, show = state.assignment.settings, self.theatre.pack.show
        if settings.weights and show:
            return own_fitness_news(settings.weights, show.fittest), PANEL, TEXT
        breeds_as_told = settings.method == "classic" and settings.crossover and self._training.mutation
        if show and settings.from_random and breeds_as_told and self.generation in _LESSONS:
            return _LESSONS[self.generation], PANEL, TEXT
        return None

    def _is_waiting_for_breeding(self) -> bool:
        """Whether the generation on show has been played to its end before the next is ready."""
        is_next_missing = (self.timeline.earlier or 0) > len(self._state.history)
        return is_next_missing and self.theatre.pack.is_over and self._training.alive

    def _cover_with(self, build: Callable[[], Screen]) -> None:
        """A screen that leads back to this one, behind which the run keeps its pace."""
        self._is_only_covered = True
        self.app.load(build)

    def _look_inside(self, rank: int | None = None) -> None:
        state = self._state
        generation = self.theatre.generation or self.generation
        self._cover_with(lambda: InsideScreen(self.app, self, state, generation, rank))

    def _more(self) -> None:
        self._cover_with(lambda: MoreScreen(self.app, self, self._training, self.generation))

    def _open_lab_menu(self) -> None:
        assignment = self._state.assignment
        self.app.preferences.track = assignment.course.track.id
        self.app.preferences.car = assignment.course.model.id
        self.app.load(lambda: TrainingSetupScreen(self.app))

    def _race(self) -> None:
        assignment = self._state.assignment
        show = self.theatre.pack.show
        genomes = ({show.generation: show.champion} if show else {}) | self._state.champions
        if leader := named_leader(self._state, self._name):
            run = assignment.course.under("dry"), leader, genomes, self._state.history, self.generation
            self._cover_with(lambda: DuelScreen(self.app, self, *run))


def _own_record_s(assignment: Assignment) -> float | None:
    lap = load_best(assignment.course)
    return lap.time_s if lap else None
