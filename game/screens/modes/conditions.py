"""A race's weather and light, and the player's tyres and set-up."""

from functools import partial

from msgspec import structs
from pygame import FRect

from ai.library import Driver
from ai.search.method import Settings
from game.drawing.readouts import signed
from game.drawing.strategy import RAIN_BLUE
from game.race.day import outlook
from game.race.field.guests import bred_for
from game.race.field.stock import bred_ladders
from game.race.plan import LIGHTS
from game.screens.kit.picker import Picker
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.training import start_training
from game.storage.names import name_of
from game.storage.preferences import setup_key
from game.training.run import Assignment
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.control import Control
from game.widgets.menu import Menu, grid
from game.widgets.palette import ACCENT, MUTED, TEXT
from game.widgets.slider import Slider
from physics.course import WEATHERS, Course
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
_WEATHER_HELP = {
    "dry": "A dry road, with patches of dust.",
    "wet": "Rain from start to finish. Puddles take the most grip.",
    "changing": "Rain arrives or stops during the race. In a Grand Prix you can change tyres for it.",
}
_TYRES_HELP = {
    None: "They suit the forecast. In changing weather, any others are a gamble.",
    "standard": "They last longest in the dry.",
    "soft": "More grip, for little more than half as long. Only a Grand Prix has them.",
    "wet": "Far more grip in water. A dry road wears them out fast.",
}
_SLIDER_HINTS = (("Up / Down", "Move"), ("Left / Right", "Change"))
_CHOICES = FRect(64, 112, 400, 38)
_FIRST_SLIDER = FRect(64, 330, 1152, 46)


class ConditionsScreen(MenuScreen):
    """Without a `picker`, it has only the weather and the light. With the race's `seed`, it gives the forecast."""

    def __init__(self, app: Host, parent: Screen, seed: int | None = None, picker: Picker | None = None) -> None:
        super().__init__(app, parent)
        self.title = "Weather and set-up" if picker else "Weather"
        self._preferences = preferences = app.preferences
        self._picker = picker
        self._outlook = "" if seed is None else outlook(seed)
        self._finding = self.lookup(_evolved_on)
        self._evolved: Driver | None = None
        self._weather = Choice("Weather", preferences, "weather", WEATHERS, show=str.capitalize)
        offered = [tyres for tyres in _TYRES_HELP if tyres != "soft" or preferences.grand_prix]
        if preferences.tyres not in offered:
            preferences.tyres = None
        self._tyres = Choice("Start on", preferences, "tyres", offered, show=_tyres_name)
        light = Choice("Time of day", preferences, "light", LIGHTS, "It changes only the picture.", str.capitalize)
        self._choices: list[Control] = [self._weather, light]
        self._sliders: dict[str, Slider] = {}
        self._take_evolved = Action("Use evolved", self._use_evolved)
        back = Action("Back", self.back)
        if not picker:
            self.menu = Menu(grid([*self._choices, back], _CHOICES))
            return
        self._choices += [picker.direction_choice(), self._tyres]
        self._sliders = {name: self._slider(row, name) for row, name in enumerate(_SETTINGS)}
        buttons = [
            Action("Stock set-up", partial(self._use, STOCK), "Only laps in the stock car set records."),
            self._take_evolved,
            Action("Evolve one", self._evolve, "Start a run in the lab that breeds a set-up together with its line."),
            back,
        ]
        below_sliders = grid(buttons, FRect(64, 549, 282.75, 42), columns=4)
        self.menu = Menu([*grid(self._choices, _CHOICES), *self._sliders.values(), *below_sliders])

    @property
    def _course(self) -> Course:
        assert self._picker
        return self._picker.course.under("wet" if self._preferences.weather == "wet" else "dry")

    @property
    def _key(self) -> str:
        return setup_key(self._course.track.id, self._course.model.id)

    @property
    def _setup(self) -> Setup:
        return self._preferences.setups.get(self._key, STOCK)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._weather.help = _WEATHER_HELP[self._preferences.weather]
        self._tyres.help = _TYRES_HELP[self._preferences.tyres]
        if not self._picker:
            return
        for name, slider in self._sliders.items():
            slider.position = STEPS + round(STEPS * getattr(self._setup, name))
        self._evolved = next(iter(self._finding.ask(self._course) or ()), None)
        self._take_evolved.enabled = self._evolved is not None
        if self._evolved:
            self._take_evolved.help = f"The set-up that evolved with {name_of(self._evolved)}: {self._evolved.setup}."

    def draw_content(self, canvas: Canvas) -> None:
        for control in self._choices:
            canvas.help_beside(control.box, control.help, control is self.menu.focused)
        if self._preferences.weather == "changing":
            box = FRect(0, 46, canvas.measure(self._outlook, 18, BOLD) + 36, 44).move_to(right=1216)
            canvas.panel(box)
            canvas.text(self._outlook, box.center, 18, RAIN_BLUE, BOLD, "center")
        if not self._picker:
            return
        course = self._course
        heading = f"SET-UP OF THE {course.model.name} CAR ON {course.track.name}".upper()
        canvas.text(heading, (68, _FIRST_SLIDER.top - 16), 13, TEXT, BOLD, fit=1100)
        for name, slider in self._sliders.items():
            box, value = slider.box, getattr(self._setup, name)
            label, below, above = _SETTINGS[name]
            canvas.panel(box, radius=8)
            canvas.text(
                label, (box.left + 18, box.centery), 17, ACCENT if slider is self.menu.focused else TEXT, MEDIUM
            )
            canvas.text(signed(value) if value else "Stock", (box.left + 556, box.centery), 18, TEXT, BOLD, "center")
            meaning = above if value > 0 else below if value < 0 else f"Right is {above[0].lower()}{above[1:]}"
            canvas.text(meaning, (box.left + 606, box.centery), 15, TEXT if value else MUTED, fit=box.width - 620)
        if self.menu.focused not in self._choices:
            canvas.text(self.menu.focused.help, (68, 616), 16, fit=1140)

    def _slider(self, row: int, name: str) -> Slider:
        box = _FIRST_SLIDER.move(0, row * (_FIRST_SLIDER.height + 7))
        rail = FRect(box.left + 160, box.centery - 3, 340, 6)
        slider = Slider(box, rail, partial(self._slide, name), lambda: None, _SLIDER_HINTS)
        slider.label = _SETTINGS[name][0]
        slider.stops = 2 * STEPS + 1
        return slider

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
            notice = "When the run has improved, stop it. Then choose Use evolved under Race, Weather and set-up."
            start_training(self.app, [Assignment(course, settings, origin=champion)], notice=notice)

        self.app.wait(self.app.jobs.run(partial(_champion_of, course.under("dry")), start))


def _tyres_name(tyres: str | None) -> str:
    return f"{tyres.capitalize()} tyres" if tyres else "Advised tyres"


def _champion_of(course: Course) -> Driver | None:
    ladders = bred_ladders(course)
    return ladders["balanced"][0] if ladders else None


def _evolved_on(course: Course) -> list[Driver]:
    """The player's drivers that have a set-up, fastest first."""
    return [driver for driver in bred_for(course) if driver.setup != STOCK]
