"""The set-up of the player's car on one track."""

from functools import partial

from msgspec import structs
from pygame import FRect

from ai.library import Driver
from ai.search.method import Settings
from game.drawing.readouts import signed
from game.race.field.guests import bred_for
from game.race.field.stock import bred_ladders
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.training import start_training
from game.storage.names import name_of
from game.storage.preferences import setup_key
from game.training.run import Assignment
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, Canvas
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED, TEXT
from game.widgets.slider import RowSlider
from physics.course import Course
from physics.state import STOCK, Setup

STEPS = 10
"""A slider has this many stops on each side of stock."""
_SETTINGS = {
    "wing": ("Wing", "Less wing: less drag, less grip in corners.", "More wing: more grip in corners, more drag."),
    "gearing": (
        "Gearing",
        "Longer gears: a higher top speed, less pull.",
        "Shorter gears: more pull, a lower top speed.",
    ),
    "brake_balance": (
        "Brake balance",
        "Rearward: turns in under braking, but can spin.",
        "Forward: steady under braking, but runs wide.",
    ),
    "stiffness": (
        "Stiffness",
        "Softer: more grip on loose ground and less wear; less grip on tarmac.",
        "Stiffer: more grip on tarmac; more wear, and less grip on loose ground.",
    ),
}
"""For each setting, its name and what it does below and above stock."""
_AT_STOCK = {
    "wing": "Move it right for more grip in corners, or left for less drag.",
    "gearing": "Move it right for more pull, or left for a higher top speed.",
    "brake_balance": "Move it right for steady braking, or left to turn in as you brake.",
    "stiffness": "Move it right for tarmac, or left for loose ground.",
}
_SLIDER_HINTS = (("Up / Down", "Move"), ("Left / Right", "Change"))
_FIRST_SLIDER = FRect(64, 112, 1152, 62)
_FIRST_BUTTON = FRect(64, 388, 282.75, 48)
_NOTE = FRect(64, 443, 1152, 44)


class TuningScreen(MenuScreen):
    title = "Car set-up"

    def __init__(self, app: Host, parent: Screen, course: Course) -> None:
        super().__init__(app, parent)
        self._preferences = app.preferences
        self._course = course.under("wet" if app.preferences.weather == "wet" else "dry")
        self._key = setup_key(course.track.id, course.model.id)
        self._finding = self.lookup(_evolved_on)
        self._evolved: Driver | None = None
        self._take_evolved = Action("Use evolved", self._use_evolved, enabled=False)
        self._sliders = {name: self._slider(row, name) for row, name in enumerate(_SETTINGS)}
        buttons = [
            Action("Stock set-up", partial(self._use, STOCK), "Only laps in the stock car set records."),
            self._take_evolved,
            Action("Evolve one", self._evolve, "Start a run in the lab that breeds a set-up together with its line."),
            Action("Back", self.back),
        ]
        self.menu = Menu([*self._sliders.values(), *grid(buttons, _FIRST_BUTTON, columns=4)])

    @property
    def _setup(self) -> Setup:
        return self._preferences.setups.get(self._key, STOCK)

    def update(self, dt: float) -> None:
        super().update(dt)
        for name, slider in self._sliders.items():
            slider.position = STEPS + round(STEPS * getattr(self._setup, name))
        self._evolved = next(iter(self._finding.ask(self._course) or ()), None)
        self._take_evolved.enabled = self._evolved is not None
        if self._evolved:
            self._take_evolved.help = f"The set-up that evolved with {name_of(self._evolved)}: {self._evolved.setup}."

    def draw_content(self, canvas: Canvas) -> None:
        for name, slider in self._sliders.items():
            box, value = slider.box, getattr(self._setup, name)
            _, below, above = _SETTINGS[name]
            slider.draw_row(canvas, slider is self.menu.focused)
            canvas.text(signed(value) if value else "Stock", (box.left + 556, box.centery), 18, TEXT, BOLD, "center")
            meaning = above if value > 0 else below if value < 0 else _AT_STOCK[name]
            canvas.text(meaning, (box.left + 606, box.centery), 15, TEXT if value else MUTED, fit=box.width - 620)
        course = self._course
        scope = f"This set-up is for the {course.model.name} car on {course.track.name}."
        canvas.note(_NOTE, self.menu.focused.help or scope)

    def _slider(self, row: int, name: str) -> RowSlider:
        box = _FIRST_SLIDER.move(0, row * (_FIRST_SLIDER.height + 7))
        return RowSlider(_SETTINGS[name][0], box, 2 * STEPS + 1, partial(self._slide, name), _SLIDER_HINTS)

    def _slide(self, name: str, position: int) -> None:
        self._use(structs.replace(self._setup, **{name: (position - STEPS) / STEPS}))

    def _use(self, setup: Setup) -> None:
        setups = self._preferences.setups | {self._key: setup}
        self._preferences.setups = {key: each for key, each in setups.items() if each != STOCK}

    def _use_evolved(self) -> None:
        if self._evolved:
            self._use(self._evolved.setup)

    def _evolve(self) -> None:
        course = self._course
        settings = Settings(setup="evolve", weather="wet" if course.conditions.weather == "wet" else "dry")

        def start(champion: Driver | None) -> None:
            notice = "When the run has improved, stop it. Then choose Use evolved under Race, More options, Car set-up."
            start_training(self.app, [Assignment(course, settings, origin=champion)], notice=notice)

        self.app.wait(self.app.jobs.run(partial(_champion_of, course.under("dry")), start))


def _champion_of(course: Course) -> Driver | None:
    ladders = bred_ladders(course)
    return ladders["balanced"][0] if ladders else None


def _evolved_on(course: Course) -> list[Driver]:
    """The player's drivers that have a set-up, fastest first."""
    return [driver for driver in bred_for(course) if driver.setup != STOCK]
