"""Which generation is on show: the slider, the speed of playing them one by one, and the time lapse."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from pygame import FRect

from game.storage.database import RECENT_CENSUSES
from game.training.session import RunState
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED
from game.widgets.slider import Slider

LIVE = None
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, LIVE)
"""At a numbered speed the generations play one by one. Live always shows the latest, however fast they are bred."""
TIME_LAPSE_S = 8.0
_BOX = FRect(16, 607, 876, 58)
_RAIL = FRect(220, 633, 590, 6)
_HINTS = (("Left / Right", "Generation"), ("Enter", "Play from the first"), ("Up / Down", "Move"))


def speed_name(speed: float | None) -> str:
    return "Live" if speed is LIVE else {0.25: "¼×", 0.5: "½×"}.get(speed, f"{speed:g}×")


class Timeline:
    def __init__(self) -> None:
        self.slider = Slider(_BOX, _RAIL, self._slide, self._toggle_time_lapse, _HINTS)
        self.slider.help = "Slide back through the generations. A yellow mark is a milestone."
        self.earlier: int | None = None
        """The generation that is asked for, which may have yet to be bred. None follows the run."""
        self._speed: float | None = LIVE
        self._latest = 0
        self._stops: list[int] = []  # the generations whose champions are kept
        self._played_share: float | None = None  # how much of the time lapse has played; None while it is off

    @property
    def speed(self) -> float | None:
        return self._speed

    @speed.setter
    def speed(self, speed: float | None) -> None:
        self._speed = speed
        if speed is LIVE:
            self.earlier = self._played_share = None

    @property
    def generation(self) -> int:
        """The one on show."""
        return min(self.earlier or self._latest, self._latest)

    @property
    def following(self) -> int:
        """The next one that can be shown."""
        if self.generation >= self._latest - RECENT_CENSUSES:
            return self.generation + 1
        return self._stops[bisect_right(self._stops, self.generation)]

    def update(self, dt: float, state: RunState) -> None:
        self._latest = len(state.history)
        self._stops = list(state.champions)
        if self._played_share is not None:
            self._played_share += dt / TIME_LAPSE_S
            self._go_to(int(self._played_share**2 * len(self._stops)))  # slowest at first, where most changes
        if self.speed is not LIVE:
            self.earlier = self.earlier or self._latest or None
        self.slider.stops = len(self._stops)
        self.slider.position = bisect_left(self._stops, self.generation)

    def draw(self, canvas: Canvas, run_is_alive: bool, milestones: Iterable[int]) -> None:
        """Draw everything but the slider, which the menu draws."""
        canvas.panel(_BOX, alpha=240)
        heading = canvas.text("GENERATION", (32, _BOX.centery + 3), 12, MUTED, BOLD)
        canvas.text(f"{self.generation:,}", (heading.right + 8, _BOX.centery), 34, face=TITLE, fit=88)
        following = self.earlier is None
        end = "LIVE" if following and run_is_alive else f"{self._latest:,}"
        canvas.text(end, (_BOX.right - 38, _RAIL.centery), 15, ACCENT if following else MUTED, BOLD, "center", fit=52)
        for generation in milestones:
            x = _RAIL.left + _RAIL.width * bisect_left(self._stops, generation) / max(len(self._stops) - 1, 1)
            canvas.panel(FRect(x - 1.5, _RAIL.top - 9, 3, 12), ACCENT, 255, 1)

    def _go_to(self, position: int) -> None:
        if position < len(self._stops) - 1:
            self.earlier = self._stops[position]
        else:
            self.earlier = self._played_share = None

    def _slide(self, position: int) -> None:
        self._played_share = None
        self._go_to(position)

    def _toggle_time_lapse(self) -> None:
        if self.speed is not LIVE:
            self.earlier = 1
        else:
            self._played_share = 0.0 if self._played_share is None else None
