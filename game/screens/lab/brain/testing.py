"""Testing a brain on any track: its trial is shown as it is driven, and the verdict is worked out ahead."""

from copy import copy
from functools import partial

from pygame import FRect

from ai.bots.hands import STEPS_PER_DECISION
from ai.bots.trial import lone_trial
from ai.brains.brain import Brain
from ai.brains.driving import Brains
from ai.brains.exam import EXAM_SEED, Exam, examine
from ai.library import suited_cars
from ai.parallel.workers import Workers
from ai.trials.trial import FULL_TRIAL, Trials
from game.drawing.readouts import clock, speed_in
from game.race.field.stock import bred_ladders
from game.screens.kit.galleries import TrackGalleryScreen
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Host, MenuScreen, Screen, TrackUse
from game.screens.kit.waiting import in_words
from game.screens.lab.actions import race_drivers
from game.screens.lab.brain.view import BUTTON, BrainView, LiveBrains, draw_heading, draw_news
from game.screens.lab.driving import DrivingLookup
from game.storage.brains import own_brain
from game.storage.names import name_of
from game.storage.profiles import load_profiles
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.gallery import Caption
from game.widgets.menu import GAP, Menu, grid
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, TEXT
from physics.course import Course
from physics.specs import CarModel
from tracks.track import Track

LAP = FRect(16, 486, 300, 70)
_WIDE_BUTTON = BUTTON.move_to(width=2 * BUTTON.width + GAP)
_AGAIN_AFTER_S = 3.0
_ABOUT_TESTING = "Watch the brain drive this track as it is now. You can come back and change it."


class _TestTracksScreen(TrackGalleryScreen):
    """A gallery that marks the tracks that a brain was grown on."""

    def __init__(self, app: Host, parent: Screen, picker: Picker, brain: Brain) -> None:
        self._brain = brain
        super().__init__(app, parent, picker)

    def caption(self, item: str) -> Caption:
        track = self.picker.tracks[item]
        return Caption(track.name, "Grown on" if self._brain.has_seen(track) else "Never seen")


class BrainTrialScreen(MenuScreen):
    """One brain on one track. The editor opens it, for the track that is being drawn."""

    full = True

    def __init__(self, app: Host, parent: Screen, brain: Brain, model: CarModel, track: Track) -> None:
        super().__init__(app, parent)
        self.track = track
        self._brain = brain
        self._model = model
        self._name = name_of(own_brain(brain.id) or brain)
        self._livery = load_profiles()[brain.id].livery
        self._view = BrainView(self)
        self._starting = self.lookup(self._start_trial)
        self._examining = self.watch(DrivingLookup(app.jobs, self._examine))
        self._trial: Trials | None = None
        self.live: LiveBrains | None = None
        self._ended_s = 0.0  # how long ago the trial on show ended
        self.exam: Exam | None = None
        self._race = Action("Race it", lambda: race_drivers(self, "Back to the test", self._course, [brain]))
        self.menu = Menu(grid([Action("Change the track", self.back), self._race], _WIDE_BUTTON, columns=2))

    @property
    def _course(self) -> Course:
        return Course(self.track, self._model)

    def update(self, dt: float) -> None:
        course = self._course
        super().update(dt)
        self._ended_s = self._ended_s + dt if self._trial and not self._trial.running else 0.0
        if self._ended_s > _AGAIN_AFTER_S:
            self._starting.forget()
        self._trial, self.live = self._starting.ask(course) or (None, None)
        self.exam = self._examining.ask(course)
        if self._view.is_ready_for(course) and self.live:
            self._view.update(dt, self.live)

    def draw_content(self, canvas: Canvas) -> None:
        track = self.track
        self._view.draw(canvas, self.live, self._livery)
        seen = "It was grown on this track." if self._brain.has_seen(track) else "It has never seen this track."
        draw_heading(canvas, f"{self._name[:20]} · {track.name} · {self._model.name}", seen)
        if self.exam:
            news = f"Timed in advance. {self.exam.verdict}"
            draw_news(canvas, news, *((ACCENT, NIGHT) if self.exam.is_clean else (PANEL, TEXT)))
        else:
            draw_news(canvas, in_words(self._examining.progress._replace(text="Timing all its laps in advance")))
        if self.live:
            self._draw_lap(canvas, self.live)

    def _draw_lap(self, canvas: Canvas, live: LiveBrains) -> None:
        car, units = live.world.cars[0], self.app.preferences.units
        lap = (
            f"LAP {min(car.lap.completed, FULL_TRIAL.laps)} OF {FULL_TRIAL.laps}"
            if car.lap.completed
            else "WARM-UP LAP"
        )
        figures = {lap: clock(car.time_s - car.lap.started_s), "SPEED": f"{speed_in(car.speed_ms, units):.0f} {units}"}
        canvas.panel(LAP)
        for column, (heading, figure) in enumerate(figures.items()):
            canvas.text(heading, (LAP.left + 16 + 146 * column, LAP.top + 18), 12, MUTED, BOLD)
            canvas.text(figure, (LAP.left + 14 + 146 * column, LAP.top + 46), 28, face=TITLE)

    def _start_trial(self, course: Course) -> tuple[Trials, LiveBrains]:
        trial = lone_trial(course, self._brain, EXAM_SEED, FULL_TRIAL)
        assert isinstance(trial.controller, Brains)
        return trial, LiveBrains(course, trial.world, trial.controller.arrays, partial(trial.step, STEPS_PER_DECISION))

    def _examine(self, course: Course, workers: Workers) -> Exam:
        ladders = bred_ladders(course)
        return workers.map(examine, [(course, self._brain, ladders and ladders["balanced"][0].genome)])[0]


class BrainTestScreen(BrainTrialScreen):
    """A test that opens on the lab's track or, if the brain was grown on that, on a track that it has never seen."""

    def __init__(self, app: Host, parent: Screen, brain: Brain, model: CarModel) -> None:
        self.picker = picker = Picker(copy(app.preferences))  # so that the lab's own track stays as it is
        self._pick(_unseen_track(picker, brain, model))
        super().__init__(app, parent, brain, model, picker.track)
        choose = Action("Choose a track", lambda: app.load(lambda: _TestTracksScreen(app, self, picker, brain)))
        testing = TrackUse("Test the brain", _ABOUT_TESTING, self._trial_screen, self._pick)
        draw = Action("Draw a track", lambda: app.draw_track(self, testing))
        self.menu = Menu(grid([choose, draw, self._race, Action("Back", self.back)], BUTTON, columns=4))

    def update(self, dt: float) -> None:
        self.track = self.picker.track
        super().update(dt)

    def _pick(self, track_id: str) -> None:
        self.picker.preferences.track = track_id

    def _trial_screen(self, editor: Screen, track: Track) -> Screen:
        return BrainTrialScreen(self.app, editor, self._brain, self._model, track)


def _unseen_track(picker: Picker, brain: Brain, model: CarModel) -> str:
    """The picked track comes first, and then those that suit the car. It is the picked one if all have been seen."""
    picked = picker.preferences.track
    suited = [track for track, cars in suited_cars().items() if model.id in cars]
    unseen = (each for each in (picked, *suited, *picker.tracks) if not brain.has_seen(picker.tracks[each]))
    return next(unseen, picked)
