"""A fitness of the player's own, from sliders."""

from functools import partial

from msgspec import structs
from pygame import FRect

from ai.trials.fitness import AIR_S, CONTACT_S, SLIDE_S, WEAR_S, WEIGHT_RANGES
from ai.trials.trial_step import SLIDE_DEG
from game.drawing.readouts import signed
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import BOLD, Canvas
from game.widgets.menu import Menu, grid
from game.widgets.palette import MUTED, TEXT
from game.widgets.slider import RowSlider

_NAMES = {
    "best": "Best lap",
    "mean": "Mean lap",
    "worst": "Worst lap",
    "wear": "Tyre wear",
    "contact": "Contact",
    "air": "Air",
    "slide": "Slide",
}
_HINTS = (("Up / Down", "Move"), ("Left / Right", "Change"))
_FIRST_ROW = FRect(64, 165, 1152, 52)


class FitnessScreen(MenuScreen):
    title = "Your own fitness"

    def __init__(self, app: Host, parent: Screen) -> None:
        super().__init__(app, parent)
        self._options = app.lab.options
        self._sliders = {}
        for row, (name, (low, high)) in enumerate(WEIGHT_RANGES.items()):
            box = _FIRST_ROW.move(0, row * (_FIRST_ROW.height + 7))
            slider = self._sliders[name] = RowSlider(
                _NAMES[name], box, high - low + 1, partial(self._set, name), _HINTS
            )
            slider.position = round(getattr(self._options.weights, name)) - low
        in_use = Choice("Use it", self._options, "own_fitness", (False, True)).at(FRect(64, 112, 400, 46))
        back = grid([Action("Back", self.back)], FRect(64, 578, 400, 46))
        self.menu = Menu([in_use, *self._sliders.values(), *back], focus=1, in_order=True)

    def draw_content(self, canvas: Canvas) -> None:
        options = self._options
        about = f"New runs are bred for the {options.style} style. Move a slider to use your own fitness."
        if options.own_fitness:
            about = "New runs are bred for the lowest sum of these." if str(options.weights) else "Set a slider first."
        canvas.text(about, (484, 135), 16)
        for name, slider in self._sliders.items():
            box = slider.box
            weight = getattr(options.weights, name)
            slider.draw_row(canvas, slider is self.menu.focused)
            figure = signed(weight, 0) if weight and WEIGHT_RANGES[name][0] else f"{weight:g}"
            canvas.text(figure, (box.left + 546, box.centery), 19, face=BOLD, anchor="center")
            canvas.text(self._meaning(name, weight), (box.left + 590, box.centery), 15, TEXT if weight else MUTED)

    def _set(self, name: str, position: int) -> None:
        self._options.weights = structs.replace(self._options.weights, **{name: WEIGHT_RANGES[name][0] + position})
        self._options.own_fitness = True

    def _meaning(self, name: str, weight: float) -> str:
        if not weight:
            return (
                "Does not count. Right seeks it, and left avoids it." if WEIGHT_RANGES[name][0] else "Does not count."
            )
        if name == "wear":
            return f"Each 1% of the tyres worn in a lap costs {weight * WEAR_S / 100:g} s."
        if name == "contact":
            return f"Each hit on something solid costs {weight * CONTACT_S:g} s."
        if name in ("air", "slide"):
            state, worth_s = ("in the air", AIR_S) if name == "air" else (f"at over {SLIDE_DEG}° of slip", SLIDE_S)
            return f"Each second {state} {'earns' if weight > 0 else 'costs'} {abs(weight) * worth_s:g} s."
        return f"{weight / self._options.weights.of_laps:.0%} of the lap time that counts."
