"""The brains that there are, and growing another."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from ai.brains.brain import Brain
from ai.brains.growing import GrowthSettings
from ai.library import Driver
from assets.files import InputError
from assets.wording import counted
from game.drawing.readouts import ORIGIN_NAMES, record_of
from game.liveries import scheme_of
from game.race.setup import new_seed
from game.screens.kit.picker import Picker
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.lab.actions import race_drivers
from game.screens.lab.brain.growing import GrowthScreen
from game.screens.lab.brain.menu import BrainMenu
from game.screens.lab.brain.testing import BrainTestScreen
from game.storage.brains import known_brains, saved_growth
from game.storage.drivers import origin_of
from game.storage.names import name_of
from game.storage.profiles import Profiles, load_profiles
from game.training.growth import GrowthPlan
from game.widgets.buttons import Action, Choice, Offer
from game.widgets.canvas import BOLD, Canvas
from game.widgets.listbox import Column, ListBox, shortened
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED
from physics.course import Course
from physics.specs import CarModel
from tracks.track import load_track

LIST = FRect(488, 112, 728, 290)
CARD = FRect(488, 409, 728, 194)
NOTE = FRect(64, 610, 1152, 44)
_COLUMNS = (
    Column("Brain", 34, 170),
    Column("Car", 220, 120),
    Column("Grown on", 350, 140),
    Column("From", 500, 90),
    Column("Generations", 704, 90, numbers=True),
)
_ABOUT = "A brain is a small network that drives by what it senses, so it can drive a track that it has never seen."
_ABOUT_GROUNDS = "A brain that grows on one track may learn only that course. Grow one of each, and test them."


class BrainsScreen(MenuScreen):
    """A new brain grows in the car that is picked in the lab, and is watched on the track that is."""

    title = "Brains"

    def __init__(self, app: Host, parent: Screen, picker: Picker) -> None:
        super().__init__(app, parent)
        self.picker = picker
        self.on_one_track = False
        self._profiles = Profiles()
        self._listing = self.lookup(_read_brains)
        self._portraits = Portraits(self)
        self._grow = Offer("", self._grow_or_watch, "")
        self._grow.help = _ABOUT
        grounds = Choice("Grow on", self, "on_one_track", (False, True), _ABOUT_GROUNDS, self._name_of_grounds)
        self.list = ListBox[Brain](LIST, _COLUMNS, self._cells, lambda _brain: self._test(), "Test")
        self.list.colour_of = lambda brain: scheme_of(self._profiles[brain.id].livery).colour
        self.list.help = _ABOUT
        actions = [
            Action("Test it", self._test, "Watch the selected brain on a track that it has never seen."),
            Action("Race it", self._race, "Race the selected brain on the track that is picked in the lab."),
            Action("More", self._open_menu, "Enter it in your races, grow it further, repaint it or share it."),
            Action("Back", self.back),
        ]
        rows = grid([grounds, *actions], FRect(64, 215, 400, 48))
        self.menu = Menu([self._grow.at(FRect(64, 112, 400, 96)), *rows, self.list])
        self._fill(_read_brains(None))

    def reveal(self, added: Driver | Brain) -> None:
        """Go to a brain that has just been added."""
        if isinstance(added, Brain):
            self.list.fill([added])
            self._listing.forget()

    def update(self, dt: float) -> None:
        lab = self.app.lab
        progress = lab.growing and (lab.growing.generation // 50, bool(lab.growing.brain), lab.growing.is_going)
        if (found := self._listing.ask(progress)) and found[0] is not self.list.rows:
            self._fill(found)
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        is_growing = self.app.lab.is_growing
        self._grow.label = "Watch it grow" if is_growing else "Grow a new brain"
        about = f"It starts from random weights in the {self.picker.model.name} car, and grows for a few minutes."
        self._grow.about = "A brain is growing now. It goes on while you race." if is_growing else about
        canvas.note(NOTE, self.menu.focused.help)
        canvas.panel(CARD)
        if brain := self.list.selected:
            profile = self._profiles[brain.id]
            canvas.text(
                shortened(canvas, name_of(brain), 24, BOLD, 330), (CARD.left + 20, CARD.top + 34), 24, face=BOLD
            )
            canvas.text(record_of(profile), (CARD.left + 20, CARD.top + 64), 15, MUTED)
            canvas.text(f"Its id in a terminal: {brain.id}", (CARD.left + 20, CARD.bottom - 24), 13, MUTED, fit=330)
            self._portraits.draw(canvas, self._model_of(brain), profile.livery, (CARD.right - 190, CARD.centery), 56)

    def _fill(self, found: tuple[list[Brain], Profiles]) -> None:
        """The selection stays with its brain. At first it is on the newest for the picked car."""
        brains, self._profiles = found
        selected = self.list.selected
        places = [i for i, brain in enumerate(brains) if selected and brain.id == selected.id]
        places += [i for i, brain in enumerate(brains) if brain.car == self.picker.model.id]
        self.list.fill(brains, next(iter(places), 0))

    def _name_of_grounds(self, on_one_track: bool) -> str:
        return f"{self.picker.track.name} only" if on_one_track else "Many tracks"

    def _cells(self, brain: Brain) -> tuple[str, ...]:
        track = self.picker.tracks.get(brain.tracks[0]) if len(brain.tracks) == 1 else None
        grounds = track.name if track else counted(len(brain.tracks), "track")
        model = self.picker.cars.get(brain.car)
        car = model.name if model else brain.car
        return name_of(brain), car, grounds, ORIGIN_NAMES[origin_of(brain)], f"{brain.generation:,}"

    def _model_of(self, brain: Brain) -> CarModel:
        return self.picker.cars.get(brain.car, self.picker.model)

    def _grow_or_watch(self) -> None:
        if self.app.lab.is_growing:
            self._watch()
            return
        tracks = [self.picker.track] if self.on_one_track else []
        settings = GrowthSettings(seed=new_seed())
        self._start(lambda: GrowthPlan.new(self.picker.model, tracks, settings))

    def _start(self, make_plan: Callable[[], GrowthPlan]) -> None:
        def grow(plan: GrowthPlan) -> None:
            self.app.lab.grow(plan)
            self.list.fill(())
            self._watch(from_start=True)

        self.app.wait(self.app.jobs.run(make_plan, grow))

    def _watch(self, from_start: bool = False) -> None:
        if session := self.app.lab.growing:
            self.app.load(partial(GrowthScreen, self.app, self, session, self.picker.track, from_start))

    def _test(self) -> None:
        if brain := self.list.selected:
            self.app.load(partial(BrainTestScreen, self.app, self, brain, self._model_of(brain)))

    def _race(self) -> None:
        if brain := self.list.selected:
            race_drivers(self, "Back to the brains", Course(self.picker.track, self._model_of(brain)), [brain])

    def _open_menu(self) -> None:
        if brain := self.list.selected:
            self.app.show(BrainMenu(self.app, self, brain, partial(self._grow_further, brain), self.reveal))

    def _grow_further(self, brain: Brain) -> None:
        lab = self.app.lab
        if not (lab.growing and lab.is_growing):
            self._start(partial(_further_plan, brain, self._model_of(brain)))
        elif lab.growing.plan.brain_id == brain.id:
            self._watch()
        else:
            self.app.notify("One brain grows at a time. Stop the one that is growing first.")


def _read_brains(_progress: object) -> tuple[list[Brain], Profiles]:
    """The player's come first, the newest first."""
    brains = list(known_brains().values())
    own = [brain for brain in reversed(brains) if origin_of(brain) != "shipped"]
    return own + brains[len(own) :], load_profiles()


def _further_plan(brain: Brain, model: CarModel) -> GrowthPlan:
    """The plan resumes the brain's own run, if this computer has that.

    Otherwise a new brain starts from its weights.
    """
    growth = saved_growth(brain.id)
    if not growth:
        return GrowthPlan.new(model, [], GrowthSettings(seed=new_seed()), brain)
    if growth.car != model.id:
        raise InputError(f"{name_of(brain)} was grown in the {growth.car} car, which is not in the game.")
    return GrowthPlan(model, list(map(load_track, growth.settings.tracks)), growth, brain.id)
