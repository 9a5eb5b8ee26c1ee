"""What the editor's tabs and commands share: the document, the map, and the work that can be done on the circuit."""

import secrets
import zlib
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ai.library import Stable
from ai.parallel.workers import Workers
from ai.waypoints.genome import Genome
from game.editor.document import Document, State
from game.editor.sketch import Sketch, Sketcher, sketch
from game.jobs import Queue
from game.race.mode import Mode
from game.race.modes.shakedown import Shakedown
from game.race.setup import RaceSetup
from game.screens.editor.board import Board
from game.screens.editor.preview import Preview
from game.screens.field.breeding import BreedingScreen
from game.screens.kit.screen import Screen, TrackUse, WayBack
from game.training.breeding import Breeding
from game.widgets.buttons import Choice
from physics.course import Course
from physics.specs import CarModel, car_ids, load_car
from tracks.generator import generate
from tracks.layout import Layout
from tracks.points import positions
from tracks.problems import Problem

T = TypeVar("T")

RANDOM_SEEDS = 10**6
"""Few enough that a player can note one down."""
PROBLEM_ZOOM = 3.0
"""A problem is looked at from at least this close, in layout units for a metre."""


def generated(words: str = "") -> Layout:
    """The circuit for a number or for any words. Without either, a random one."""
    words = words.strip()
    if not words:
        return generate(secrets.randbelow(RANDOM_SEEDS))
    return generate(int(words) if words.isdecimal() else zlib.crc32(words.encode()))


class Workbench:
    """`screen` is the editor, to which dialogs and races return. `deselect` clears the selection of every tab."""

    def __init__(self, screen: Screen, document: Document, board: Board, deselect: Callable[[], object]) -> None:
        self.screen = screen
        self.app = screen.app
        self.document = document
        self.board = board
        self.preview = Preview(screen)
        self._deselect = deselect
        self._sketcher = Sketcher(document.layout, screen.lookup(sketch))
        self._cars = {name: load_car(name) for name in car_ids()}
        self._problems_visited = 0

    @property
    def sketch(self) -> Sketch:
        return self._sketcher.latest(self.document.layout)

    @property
    def is_circuit(self) -> bool:
        return self.sketch.track is not None

    @property
    def model(self) -> CarModel:
        return self._cars[self.app.preferences.car]

    @property
    def problem(self) -> Problem | None:
        """The one that was last visited."""
        problems = self.preview.problems
        return problems[self._problems_visited % len(problems)] if problems else None

    def car_choice(self) -> Choice:
        about = "For driving, breeding and waypoints. Each car has rivals of its own."
        return Choice("Car", self.app.preferences, "car", list(self._cars), about, lambda car: self._cars[car].name)

    def fit(self) -> None:
        self.board.fit(positions(self.document.layout.points))

    def visit_next_problem(self) -> None:
        self._problems_visited += 1
        if problem := self.problem:
            self.board.centre = complex(problem.x, problem.y)
            self.board.zoom = max(self.board.zoom, PROBLEM_ZOOM)

    def surprise(self, words: str = "") -> None:
        self.app.wait(
            self.app.jobs.run(partial(generated, words), self._start_again, queue=Queue.LOADING), "GENERATING"
        )

    def course(self) -> Course:
        """The circuit as it is drawn now, with the chosen car. Building it is too slow for the frame's thread."""
        return Course(self.document.circuit(), self.model)

    def drive_laps(self, heading: str, work: Callable[[Workers, Course], T], then: Callable[[T], object]) -> None:
        """Wait for laps of the circuit as it is. If the player gives up, the workers end and `then` is not called."""
        self.app.wait(self.app.jobs.drive(lambda workers: work(workers, self.course()), then), heading)

    def breed(self, verb: str, onward: Callable[[Stable], object], start: Genome | None = None) -> None:
        """When the rivals are bred, a button labelled `verb` gives them to `onward`."""

        def begin(course: Course) -> None:
            self.app.show(BreedingScreen(self.app, self.screen, Breeding(course, start), verb, onward))

        self.app.wait(self.app.jobs.run(self.course, begin, queue=Queue.LOADING))

    def breed_rivals(self) -> None:
        self.breed("Race them", lambda _stable: self.race())

    def race(self) -> None:
        self._drive(partial(RaceSetup.with_chosen_field, self.app.preferences))

    def test_drive(self) -> None:
        self._drive(Shakedown)

    def put_to(self, use: TrackUse) -> None:
        self._prepare_to_load()
        self.app.load(lambda: use.screen_for(self.screen, self.document.circuit()))

    def _prepare_to_load(self) -> None:
        self.preview.stop_painting()
        self.screen.leave()  # a load can be long, and no draft is written meanwhile

    def _drive(self, mode_on: Callable[[Course], Mode]) -> None:
        self._prepare_to_load()
        way_back = WayBack("Back to the editor", partial(self.app.show, self.screen), on_pause=mode_on is Shakedown)
        self.app.start_race(lambda: mode_on(self.course()), way_back)

    def _start_again(self, layout: Layout) -> None:
        self.document.become(State(layout))
        self._deselect()
        self.fit()
