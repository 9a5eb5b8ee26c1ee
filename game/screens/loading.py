"""Loading the game in the background, and the screen that shows meanwhile. Nothing slow is imported at the top."""

from __future__ import annotations

import gc
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import pygame
from pygame import FRect

from assets.files import InputError
from assets.progress import report
from game.compiling.compilation import COMPILING, Compilation
from game.compiling.tasks import FIRST_RACE, LATER, SOUND
from game.input.bindings import resolve_labels
from game.input.pads import start_pads
from game.jobs import Job, Jobs, Progress, Queue
from game.presenting import Presenter, presenter_for
from game.storage.choices import Choices
from game.storage.preferences import Preferences, load_preferences
from game.storage.store import store
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.logo import draw_logo
from game.widgets.palette import MUTED, NIGHT

if TYPE_CHECKING:
    from game.app import App
    from game.drawing.scene import Scene
    from game.race.live import LiveRace
    from game.race.race import Race
    from physics.course import Course

T = TypeVar("T")

FRAME_S = 1 / 30
MENU_RIVALS = 9
COMPILED_HERE_S = 10.0
"""A step of loading that takes more processor time than this has had to compile kernels itself."""
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def load_game(window: pygame.Window, settings: Choices[Preferences] | None = None, early: bool = False) -> App:
    """Build the game, and answer the window meanwhile.

    With `early`, as for a player, it returns as soon as the menu can open. `app.backdrop.job` goes on to prepare the
    race behind the menu, and all that a race needs. After that the other modes' kernels compile in the background.
    """
    settings = settings or load_preferences()
    presenter = presenter_for(window)
    presenter.sharp = settings.values.sharp
    jobs = Jobs()
    compilation = Compilation(FIRST_RACE)
    loader = _Loader(window, presenter, jobs, compilation, compile_the_rest=early)
    try:
        building = jobs.run(lambda: loader.prepare_app(settings), queue=Queue.LOADING)
        make_app = _show_until_done(presenter, building, compilation)
        app = make_app()
        if not early:
            _show_until_done(presenter, app.backdrop.job, compilation)
    except BaseException:
        compilation.close()
        presenter.close()
        raise
    app.audio.open()
    start_pads()
    resolve_labels(app.preferences.bindings)
    return app


def work_without_the_game(window: pygame.Window, work: Callable[[], object]) -> str:
    """Show the work's progress, and return its result as text. Bad input is left for the next game to tell."""
    with closing(presenter_for(window)) as presenter, closing(Jobs()) as jobs:
        try:
            return str(_show_until_done(presenter, jobs.run(work, queue=Queue.LOADING), Compilation(())))
        except InputError as error:
            store().tell(str(error))
            return ""


class _Loader:
    """The two jobs of a launch: the first prepares the `App`, and hands in the second, which stages the menu's race."""

    def __init__(
        self, window: pygame.Window, presenter: Presenter, jobs: Jobs, compilation: Compilation, compile_the_rest: bool
    ) -> None:
        self._window = window
        self._presenter = presenter
        self._size = presenter.picture().size
        self._jobs = jobs
        self._compilation = compilation
        self._compile_the_rest = compile_the_rest
        # Only a process's first load brings in the libraries. What a later one makes should be collected as usual.
        self._collecting: Callable[[], AbstractContextManager[None]]
        self._collecting = nullcontext if gc.get_freeze_count() else _exempt_from_collection

    def prepare_app(self, settings: Choices[Preferences]) -> Callable[[], App]:
        """The last step is left to the frame's thread, as it touches the window."""
        with self._collecting():
            report("Loading", 0.0)
            from game.app import App
            from game.audio.audio import Audio
            from game.audio.bank import stocked_desk
            from game.screens.kit.backdrop import Backdrop
            from game.storage.database import database
            from game.storage.lab_options import load_lab_options
            from game.storage.upkeep import tidy_data_folder

            course = _menu_course(settings.values)
            with suppress(InputError):  # reading the lab's options says what is wrong
                database().check()
            tidy_data_folder()
            lab_options = load_lab_options()
            report("Preparing the sound", 0.7)
            stocked_desk()
            self._compilation.wait_for([SOUND])
            audio = Audio()
        staging = self._jobs.run(
            lambda: self._stage_backdrop(course),
            failed=lambda _: None,  # the backdrop raises it
            queue=Queue.LOADING,
        )
        return partial(App, self._window, self._presenter, settings, lab_options, Backdrop(staging), audio, self._jobs)

    def _stage_backdrop(self, course: Course) -> Scene[LiveRace]:
        from game.screens.kit.backdrop import stage

        with closing(self._compilation):
            self._compilation.wait_for(FIRST_RACE)
        with self._collecting():
            scene = stage(_menu_race(course), self._size)
        if self._compile_the_rest:
            Compilation(LATER, polite=True)
        return scene


def _menu_course(preferences: Preferences) -> Course:
    """A chosen track or car that has gone gives way to the default."""
    from ai.library import suited_pairs
    from physics.course import Course
    from physics.specs import DEFAULT_CAR, car_ids, load_car
    from tracks.library import own_files
    from tracks.track import DEFAULT_TRACK, file_problem, has_track, load_track

    own_file = own_files().get(preferences.track)
    if own_file and file_problem(own_file):
        store().tell(f"Your last track cannot be opened, and was left as it is. {file_problem(own_file)}")
    if not has_track(preferences.track):
        preferences.track = DEFAULT_TRACK
    if preferences.car not in car_ids():
        preferences.car = DEFAULT_CAR
    # Any other pair may have no rivals yet, or no way round, and the menu must not wait on that.
    track_id, car_id = max(suited_pairs(), key=lambda pair: (pair[0] == preferences.track, pair[1] == preferences.car))
    try:
        return Course(load_track(track_id), load_car(car_id))
    except InputError as error:
        store().tell(str(error))
        preferences.track = DEFAULT_TRACK
        preferences.car = DEFAULT_CAR
        return Course(load_track(DEFAULT_TRACK), load_car(DEFAULT_CAR))


def _menu_race(course: Course) -> Race:
    """The race behind the menus.

    Each kernel of a race is called once here, so that none is loaded in the middle of play.
    """
    from game.input.keyboard import HeldKeys, KeyboardPilot
    from game.race.plan import ENDLESS
    from game.race.race import Race
    from game.race.setup import RaceSetup
    from physics.measure import measure

    report("Preparing the drivers")
    measure(course.model)
    race = Race(RaceSetup(course.track, course.model, ENDLESS, MENU_RIVALS, "champion", damage=False, players=0).plan())
    race.pilots.drive()
    KeyboardPilot(HeldKeys(), race.world, 0, Preferences()).controls()
    return race


@contextmanager
def _exempt_from_collection() -> Iterator[None]:
    """Keep the garbage collector off what is loaded inside. Walking numba's objects takes it several frames."""
    usual_threshold = gc.get_threshold()
    began_s = time.thread_time()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if time.thread_time() - began_s > COMPILED_HERE_S:  # the compiler leaves 300 MB of garbage
            gc.collect()
        gc.freeze()
        gc.set_threshold(*usual_threshold)


def _show_until_done(presenter: Presenter, job: Job[T], compilation: Compilation) -> T:
    while not job.done:
        if any(event.type in (pygame.QUIT, pygame.WINDOWCLOSE) for event in pygame.event.get()):
            compilation.close()
            os._exit(0)  # an import cannot be interrupted, and nothing needs saving yet
        compiled_share = compilation.share_done
        _draw(presenter.picture(), Progress(COMPILING, compiled_share) if compiled_share < 1 else job.progress)
        presenter.present()
        job.wait(FRAME_S)
    return job.result()


def _draw(surface: pygame.Surface, progress: Progress) -> None:
    surface.fill(NIGHT)
    canvas = Canvas(surface, centred=True)
    draw_logo(canvas, (640, 300), 110, centred=True)
    if progress.share is not None:
        canvas.bar(FRect(440, 400, 400, 8), progress.share)
    canvas.text(progress.text, (640, 436), 18, face=MEDIUM, anchor="center")
    if progress.text == COMPILING:
        canvas.text("This happens once. Later launches are quick.", (640, 466), 15, MUTED, anchor="center")
