"""The slider through a run's generations, and the time lapse that plays them from the first."""

from bisect import bisect_left

from pygame import FRect

from game.training.session import RunState
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED
from game.widgets.slider import Slider

TIME_LAPSE_S = 8.0
_BOX = FRect(16, 607, 1248, 58)
_RAIL = FRect(236, 623, 940, 6)
_HINTS = (("Left / Right", "Generation"), ("Enter", "Play from the first"), ("Up / Down", "Move"))


class Timeline:
    def __init__(self) -> None:
        self.slider = Slider(_BOX, _RAIL, self._slide, self._toggle_time_lapse, _HINTS)
        self.earlier: int | None = None
        """The generation that it has been slid back to. None follows the run."""
        self._latest = 0
        self._stops: list[int] = []  # the generations whose champions are kept
        self._played_share: float | None = None  # of the time lapse, while that plays

    @property
    def generation(self) -> int:
        """The one on show."""
        return self.earlier or self._latest

    def follow_the_run(self) -> None:
        self.earlier = None
        self._played_share = None

    def update(self, dt: float, state: RunState) -> None:
        self._latest = len(state.history)
        self._stops = list(state.champions)
        if self._played_share is not None:
            self._played_share += dt / TIME_LAPSE_S
            self._go_to(int(self._played_share**2 * len(self._stops)))  # slowest at first, where most changes
        self.slider.stops = len(self._stops)
        self.slider.position = bisect_left(self._stops, self.generation)

    def draw(self, canvas: Canvas, run_is_alive: bool, about: str) -> None:
        """All but the slider itself, which the menu draws. `about` goes under it."""
        canvas.panel(_BOX, alpha=240)
        heading = canvas.text("GENERATION", (32, _BOX.centery + 3), 12, MUTED, BOLD)
        canvas.text(f"{self.generation:,}", (heading.right + 8, _BOX.centery), 34, face=TITLE, fit=100)
        following = self.earlier is None
        end = "LIVE" if following and run_is_alive else f"{self._latest:,}"
        canvas.text(end, (1226, _RAIL.centery), 15, ACCENT if following else MUTED, BOLD, "center", fit=60)
        canvas.text(about or "Slide back through the champions of earlier generations.", (_RAIL.left, 650), 13, MUTED)

    def _go_to(self, position: int) -> None:
        if position < len(self._stops) - 1:
            self.earlier = self._stops[position]
        else:
            self.follow_the_run()

    def _slide(self, position: int) -> None:
        self._played_share = None
        self._go_to(position)

    def _toggle_time_lapse(self) -> None:
        self._played_share = 0.0 if self._played_share is None else None
