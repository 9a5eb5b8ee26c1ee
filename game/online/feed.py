"""What a client has been sent of one race. The network's thread fills it, and the race's thread empties it."""

import time
from collections import deque

from game.online.messages import Abandoned, Final, News, Start
from game.online.snapshots import STEPS_PER_SNAPSHOT, Snapshot
from physics.units import DT, STEPS_PER_SECOND

KEPT_S = 600
"""A race whose feed goes unread for up to this long still has a whole replay."""
_MOST_KEPT = KEPT_S * STEPS_PER_SECOND // STEPS_PER_SNAPSHOT
_TIMED_SNAPSHOTS = 30


class Feed:
    def __init__(self, start: Start) -> None:
        self.start = start
        self.snapshots: deque[Snapshot] = deque(maxlen=_MOST_KEPT)
        self.news: deque[News] = deque(maxlen=_MOST_KEPT)
        self.final: Final | None = None
        self.is_abandoned = False
        self.heard_s: float | None = None
        """When the last snapshot came, on the monotonic clock."""
        self._newest_step = start.step
        self._offsets_s: deque[float] = deque(maxlen=_TIMED_SNAPSHOTS)
        self._offset_s = 0.0

    def take(self, message: News | Final | Abandoned) -> None:
        if isinstance(message, News):
            self.news.append(message)
        elif isinstance(message, Final):
            self.final = message
        else:
            self.is_abandoned = True

    def add(self, snapshot: Snapshot) -> None:
        """Keep a snapshot, unless it is of another race or a later snapshot has already come."""
        if snapshot.race != self.start.race or snapshot.step <= self._newest_step:
            return
        now_s = time.monotonic()
        self._newest_step = snapshot.step
        self._offsets_s.append(snapshot.step * DT - now_s)
        self._offset_s = sorted(self._offsets_s)[len(self._offsets_s) // 2]
        self.heard_s = now_s
        self.snapshots.append(snapshot)

    def arriving_s(self) -> float | None:
        """The race's time in a snapshot that would arrive just now. None until the first has come."""
        return None if self.heard_s is None else time.monotonic() + self._offset_s
