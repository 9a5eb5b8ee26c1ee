"""The road that the editor shows for a layout, kept up to date without holding up a frame."""

from typing import Generic, NamedTuple, TypeVar

from assets.files import InputError
from game.lookup import Lookup
from tracks.layout import Layout
from tracks.points import positions
from tracks.rings import perimeter
from tracks.track import Track

K = TypeVar("K")
T = TypeVar("T")

FEWEST_POINTS = 4
"""The fewest points that make a circuit."""
LONGEST_QUICK_M = 6000.0
MOST_QUICK_POINTS = 600
"""A layout within both limits is sketched in about 10 ms."""


class Sketch(NamedTuple):
    layout: Layout
    track: Track | None  # for drawing only: it lacks the id under which laps and drivers are kept
    error: str = ""  # why there is no track
    corner_count: int = 0


def sketch(layout: Layout) -> Sketch:
    try:
        track = Track("sketch", layout)
    except InputError as error:
        return Sketch(layout, None, str(error))
    return Sketch(layout, track, corner_count=len(track.corners))


class Follower(Generic[K, T]):
    """For a question that changes on every frame of a drag, which a plain `Lookup` would never get to answer.

    It finishes the question in hand before it takes the newest.
    """

    def __init__(self, lookup: Lookup[K, T]) -> None:
        self._lookup = lookup
        self._asked: K | None = None

    def follow(self, question: K) -> T | None:
        """The answer to this question or to the one before it. None while there is work under way."""
        if self._lookup.waiting:
            return None
        earlier = None if self._asked is None else self._lookup.ask(self._asked)
        self._asked = question
        newest = self._lookup.ask(question)
        return earlier if newest is None else newest

    def forget(self) -> None:
        self._lookup.forget()
        self._asked = None


class Sketcher:
    """A small layout is sketched at once. A large one goes through `lookup`, so its sketch may be an edit behind."""

    def __init__(self, layout: Layout, lookup: Lookup[Layout, Sketch]) -> None:
        self._latest = sketch(layout)
        self._follower = Follower(lookup)

    def latest(self, layout: Layout) -> Sketch:
        if layout == self._latest.layout:
            self._follower.forget()
        elif _is_quick(layout):
            self._latest = sketch(layout)
        else:
            self._latest = self._follower.follow(layout) or self._latest
        return self._latest


def _is_quick(layout: Layout) -> bool:
    if len(layout.points) < FEWEST_POINTS:
        return True
    return len(layout.points) <= MOST_QUICK_POINTS and perimeter(positions(layout.points)) <= LONGEST_QUICK_M
