"""The lab's first screen: choosing what to train."""

from pygame import FRect

from ai.trials.fitness import STYLES
from game.screens.kit.screen import Host
from game.screens.kit.setup import SetupScreen
from game.screens.kit.training import start_training
from game.screens.lab.advanced import AdvancedScreen
from game.screens.lab.brain.listing import BrainsScreen
from game.screens.lab.library import LibraryScreen
from game.screens.lab.starts import Starts
from game.training.run import Assignment
from game.widgets.buttons import Action, Choice, Offer
from game.widgets.canvas import Canvas
from game.widgets.menu import Menu, grid
from game.widgets.palette import NIGHT

OWN = "your own"
STYLE_HELP = {
    "cautious": "A cautious driver is bred for its worst lap, so it keeps clear of the walls.",
    "balanced": "A balanced driver is bred for its average lap.",
    "reckless": "A reckless driver is bred for its best lap, so it takes risks.",
    "stunt": "A stunt driver is bred for how high it jumps. The track must have a jump.",
    OWN: "The driver is bred for what you choose under Advanced, Fitness.",
}
HELP = FRect(64, 584, 400, 66)
_LEARN = "See cars that can hardly get round evolve into drivers, one generation at a time."
_BREED = "Take a driver that can already lap, and make it quicker. It goes on while you race."
_GROW = "Evolve a small neural network, and test it on a track that it has never seen."


class TrainingSetupScreen(SetupScreen):
    title = "Lab"

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        picker = self.picker
        self.starts = starts = Starts(self, picker)
        self._learn = Offer("Watch it learn", self._begin_to_learn, _LEARN)
        self._breed = Offer("Breed a winner", self._begin, _BREED)
        grow = Offer("Grow a brain", lambda: app.load(lambda: BrainsScreen(app, self, picker)), _GROW)
        grow.help = "The other two learn one track by heart. A brain learns to drive."
        self._style = Choice("Style", self, "style", (*STYLES, OWN), show=str.capitalize)
        about_drivers = "Race, watch and compare the drivers that you have bred, and those that came with the game."
        about_advanced = "Resume a saved run, change how drivers are bred, or run an experiment or a queue."
        others = [
            Action("Drivers", lambda: app.load(lambda: LibraryScreen(app, self)), about_drivers),
            Action("Advanced", lambda: app.load(lambda: AdvancedScreen(app, self, picker, starts)), about_advanced),
        ]
        self.menu = Menu(
            [
                *grid([self._learn, self._breed, grow], FRect(64, 112, 400, 82)),
                *grid([self.track_row, self.car_row, self._style, *others], FRect(64, 379, 400, 34)),
            ],
            in_order=True,
        )

    @property
    def style(self) -> str:
        options = self.app.lab.options
        return OWN if options.own_fitness else options.style

    @style.setter
    def style(self, chosen: str) -> None:
        options = self.app.lab.options
        options.own_fitness = chosen == OWN
        options.style = next((style for style in STYLES if style == chosen), options.style)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._style.help = STYLE_HELP[self.style]
        self._learn.help = f"Start here, to see evolution work. {self._unusual_terms()}"
        self._breed.help = f"{self.starts.describe()} {self._unusual_terms()}"

    def _unusual_terms(self) -> str:
        """Sentences on the unusual choices under Advanced.

        Those are kept between launches, so the player may have forgotten them.
        """
        options = self.app.lab.options
        terms = {
            "It breeds in the wet.": options.weather == "wet",
            f"It uses {options.tyres} tyres.": options.tyres is not None,
            "The set-up evolves too.": options.setup == "evolve",
        }
        return " ".join(term for term, applies in terms.items() if applies)

    def draw_help(self, canvas: Canvas) -> None:
        if about := self.menu.focused.help:
            canvas.panel(HELP, NIGHT, 200, 8)
            canvas.text(about, (HELP.left + 18, HELP.centery), 15, wrap=HELP.width - 36)

    def _begin_to_learn(self) -> None:
        start_training(self.app, [Assignment(self.picker.course, self.app.lab.options.learning_settings())])

    def _begin(self) -> None:
        if self.starts.is_possible:
            settings = self.app.lab.options.settings()
            start_training(self.app, [Assignment(self.picker.course, settings, origin=self.starts.parent)])
        elif about := self.starts.describe():
            self.app.notify(f"{about} Change that under Advanced.", warning=False)
