"""When frames are drawn: at the display's own rate if they fit, and otherwise at a whole divisor of that rate."""

import math
import time
from collections.abc import Callable

USUAL_HZ = 60
"""The rate of a display that does not report one."""
SMOOTH_HZ = 50
"""A frame rate of at least this is never given up just to spare the processor."""
SLOWEST_HZ = 20
"""Frames that are too slow even for this rate follow each other without a pause."""

_REVIEW_EVERY_S = 0.5
_LEAST_REVIEWED_FRAMES = 10
_FITTING_SHARE = 0.8
"""A rate is kept while this share of the frames fit."""
_HEADROOM = 1.2
"""A faster rate is tried only if the frames would fit it even when they took this many times as long."""
_FIRST_PATIENCE_S, _MOST_PATIENCE_S = 2.0, 64.0
"""How long frames must fit a faster rate before it is tried."""
_PROVEN_S = 15.0
"""A faster rate that has to be given up within this time doubles the wait before the next try."""
_LATE_S = 0.8
"""Frames must be late for this long before the rate drops, since a short spell is better sat out."""

_VSYNC_LEAD = 0.95
"""With vsync, the timer runs a little fast, so that the display sets the pace whatever its exact rate is."""
_TOLERANCE = 0.25
"""The share of a refresh by which a wait for vsync may seem to end early, through the timer's noise."""
_NOISE_TAKEN_UP = 0.15
"""The share of the timer's noise that each frame passes on to the game's clock."""


class Divisor:
    """How many refreshes each frame is shown for. It rises when frames stay late, and is slow to fall again.

    `load` is the share of the time that drawing may take, as long as a slower rate would still be smooth.
    """

    def __init__(self, refresh_hz: float, load: float, start_hz: float) -> None:
        self.refresh_hz = refresh_hz
        self.load = load
        self._most = max(math.floor(refresh_hz / SLOWEST_HZ), 1)
        self.value = min(max(round(refresh_hz / start_hz), 1), self._most)
        self._works_s: list[float] = []
        self._is_first_review = True  # which may speed up without a wait
        self._patience_s = _FIRST_PATIENCE_S
        self._late_for_s = 0.0
        self._could_be_faster_s = 0.0
        self._since_speeding_up_s = math.inf

    def note(self, work_s: float) -> None:
        """Count one frame, which took this long without its waits."""
        self._works_s.append(work_s)
        reviewed_s = len(self._works_s) * self.value / self.refresh_hz
        if reviewed_s >= _REVIEW_EVERY_S and len(self._works_s) >= _LEAST_REVIEWED_FRAMES:
            self._review(sorted(self._works_s)[int(_FITTING_SHARE * len(self._works_s))], reviewed_s)
            self._works_s = []

    def _review(self, work_s: float, reviewed_s: float) -> None:
        needed = self._least_for(work_s)
        comfortable = self._least_for(_HEADROOM * work_s)
        self._late_for_s = self._late_for_s + reviewed_s if needed > self.value else 0.0
        self._could_be_faster_s = self._could_be_faster_s + reviewed_s if comfortable < self.value else 0.0
        self._since_speeding_up_s += reviewed_s
        if self._is_first_review:
            self._is_first_review = False
            self._change_to(min(comfortable, self.value))
        elif self._late_for_s > _LATE_S:
            was_hasty = self._since_speeding_up_s < _PROVEN_S
            self._patience_s = min(2 * self._patience_s, _MOST_PATIENCE_S) if was_hasty else _FIRST_PATIENCE_S
            self._change_to(needed)
        elif self._could_be_faster_s > self._patience_s:
            self._change_to(comfortable)

    def _change_to(self, value: int) -> None:
        if value < self.value:
            self._since_speeding_up_s = 0.0
        self.value = value
        self._late_for_s = self._could_be_faster_s = 0.0

    def _least_for(self, work_s: float) -> int:
        return next((divisor for divisor in range(1, self._most) if work_s <= self._budget_s(divisor)), self._most)

    def _budget_s(self, divisor: int) -> float:
        slower_is_smooth = self.refresh_hz / (divisor + 1) > SMOOTH_HZ
        return (self.load if slower_is_smooth else 1.0) * divisor / self.refresh_hz


class Pacer:
    """Each frame: `begin`, draw, `hold`, show the picture, and `end`."""

    def __init__(
        self, vsync: bool, clock: Callable[[], float] = time.perf_counter, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._vsync = vsync
        self._clock = clock
        self._sleep = sleep
        self._divisor = Divisor(USUAL_HZ, load=1.0, start_hz=USUAL_HZ)
        self._began = self._due = self._drawn = self._held = clock()
        self._unshown_s = 0.0  # time that has passed, and that no frame has moved the game on by

    @property
    def rate_hz(self) -> float:
        return self._divisor.refresh_hz / self._divisor.value

    def begin(self, refresh_hz: float | None, load: float) -> float:
        """Wait until the next frame is due. Returns the seconds by which that frame should move the game on.

        `refresh_hz` is the display's rate, if it is known. `load` is as for `Divisor`.
        """
        refresh_hz = refresh_hz or USUAL_HZ
        if (refresh_hz, load) != (self._divisor.refresh_hz, self._divisor.load):
            self._divisor = Divisor(refresh_hz, load, start_hz=self.rate_hz)
        self._sleep_until(self._due)
        self._unshown_s += self._due - self._began
        self._began = self._due
        step_s = self._steadied(self._unshown_s)
        self._unshown_s -= step_s
        return step_s

    def hold(self) -> None:
        """With vsync, keep a picture that was drawn early from being shown a refresh too soon."""
        self._drawn = self._clock()
        if self._vsync and self._divisor.value > 1:
            self._sleep_until(self._began + (self._divisor.value - 1 + _TOLERANCE) * self._refresh_s)
        self._held = self._clock()

    def end(self) -> None:
        now = self._clock()
        self._divisor.note((self._drawn if self._vsync else now) - self._began)
        lead = _VSYNC_LEAD if self._vsync and self._divisor.value == 1 else 1.0
        due = self._began + lead / self.rate_hz
        shown_by_vsync = self._vsync and now > due - _TOLERANCE * self._refresh_s and self._waited_to_show(now)
        self._due = now if shown_by_vsync else max(due, now)

    @property
    def _refresh_s(self) -> float:
        return 1 / self._divisor.refresh_hz

    def _waited_to_show(self, now: float) -> bool:
        """A driver may promise vsync and not wait for it, as when the window is hidden."""
        return now - self._held > _TOLERANCE * self._refresh_s

    def _steadied(self, passed_s: float) -> float:
        """Pictures appear at even intervals, so the game should move by even steps. A missed refresh counts in full."""
        noise_s = passed_s - 1 / self.rate_hz
        if abs(noise_s) > self._refresh_s / 2:
            return max(passed_s, 0.0)
        return 1 / self.rate_hz + _NOISE_TAKEN_UP * noise_s

    def _sleep_until(self, moment: float) -> None:
        self._sleep(max(moment - self._clock(), 0.0))
