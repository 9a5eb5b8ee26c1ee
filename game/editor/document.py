"""A track being edited: its states for undo, and how it is saved."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self

from msgspec import structs

from assets.files import InputError, WriteError
from game.storage.drafts import (
    Draft,
    WaypointsByCar,
    drop_draft,
    load_waypoints,
    save_draft,
    save_own_track,
    save_waypoints,
)
from game.storage.store import unique_stem
from physics.specs import car_ids
from tracks.layout import MAX_NAME, Layout
from tracks.library import free_id, own_files, shipped_files
from tracks.slopes import check_slopes
from tracks.track import Track, has_track, load_track

UNDO_STEPS = 500
BLANK = Layout(name="My track", points=())
_COPY_SUFFIX = " copy"
_LAYOUT_FIELDS = [name for name in Layout.__struct_fields__ if name != "format"]


@dataclass(frozen=True)
class State:
    layout: Layout  # with fewer than four points while it is being drawn
    waypoints: WaypointsByCar = field(default_factory=dict)


def layout_of(draft: Draft) -> Layout:
    return Layout(**{name: getattr(draft, name) for name in _LAYOUT_FIELDS})


class Document:
    """`open`, `recover` and `circuit` read the player's files, so a screen calls them from a job."""

    def __init__(self, layout: Layout = BLANK) -> None:
        self.track_id = ""
        """The id of the track that was opened or last saved. It is empty for a new track."""
        self.state = State(layout)
        self._saved = State(BLANK)
        self._save_unfinished = False  # the files may hold `_saved`, an older state, or some of each
        self._shipped: Layout | None = None  # the layout of `track_id`, if that is a shipped track
        self._past: deque[State] = deque(maxlen=UNDO_STEPS)
        self._future: list[State] = []
        self._gesture: object = None
        self._circuit: Track | None = None
        self._draft_key = unique_stem()
        self._drafted: State | None = None

    @classmethod
    def open(cls, track_id: str) -> Self:
        document = cls()
        document.track_id = track_id
        document.state = document._saved = State(load_track(track_id).layout, load_waypoints(track_id))
        if track_id in shipped_files():
            document._shipped = document.layout
        return document

    @classmethod
    def recover(cls, key: str, draft: Draft) -> Self:
        document = cls.open(draft.track_id) if has_track(draft.track_id) else cls()
        document.state = document._drafted = State(layout_of(draft), draft.waypoints)
        document._draft_key = key
        return document

    @property
    def layout(self) -> Layout:
        return self.state.layout

    @property
    def unsaved(self) -> bool:
        return self._save_unfinished or self.state != self._saved

    @property
    def is_shipped(self) -> bool:
        return self._shipped is not None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def circuit(self) -> Track:
        """The track that a save would write, so that laps and drivers from before the save count after it."""
        layout = self._named_for_saving(self.layout)
        track_id = self._id_for(layout)
        track = self._circuit  # kept, as its ground is slow to bake
        if not track or track.id != track_id or track.layout != layout:
            track = self._circuit = _as_track(track_id, layout)
        return track

    def edit(self, gesture: object = None, **fields: Any) -> None:
        """Change fields of the layout. Changes in a row with the same `gesture` are undone as one."""
        self.become(State(structs.replace(self.layout, **fields), self.state.waypoints), gesture)

    def become(self, state: State, gesture: object = None) -> None:
        if state == self.state:
            return
        if gesture is None or gesture != self._gesture:
            self._past.append(self.state)
        self.state = state
        self._gesture = gesture
        self._future.clear()

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        if self._past:
            self._future.append(self.state)
            self.state = self._past.pop()
            self.end_gesture()

    def redo(self) -> None:
        if self._future:
            self._past.append(self.state)
            self.state = self._future.pop()
            self.end_gesture()

    def discard(self) -> None:
        """Give up the changes since the player last asked for a save."""
        self.become(self._saved)
        self._save_unfinished = False

    def draft_job(self) -> Callable[[], object] | None:
        """The write that would bring the draft on disk up to date, if one is needed."""
        wanted = self.state if self.unsaved else None
        if wanted is self._drafted:
            return None
        self._drafted = wanted
        if not wanted:
            return partial(drop_draft, self._draft_key)
        fields = {name: getattr(self.layout, name) for name in _LAYOUT_FIELDS}
        return partial(save_draft, self._draft_key, Draft(track_id=self.track_id, waypoints=wanted.waypoints, **fields))

    def save_job(self) -> Callable[[], Path | None]:
        """The work that saves the track and its waypoints. A changed shipped track is saved as a copy.

        The work returns the track's path, or None for a shipped track of which only the waypoints changed.
        Until all its writes succeed, the document is `unsaved` and its draft stays.
        """
        self.state = State(self._named_for_saving(self.layout), self.state.waypoints)
        return partial(self._write, self.state)

    def _write(self, state: State) -> Path | None:
        track = _as_track(self._id_for(state.layout), state.layout)
        self._save_unfinished = True
        self._saved = state
        if track.id != self.track_id:
            self._shipped = None
            self.track_id = track.id
        writes = [] if self.is_shipped else [partial(save_own_track, track.id, state.layout)]
        for car in state.waypoints.keys() & set(car_ids()):
            writes.append(partial(save_waypoints, track.id, car, state.waypoints[car]))
        _try_all(writes)
        self._save_unfinished = False
        return own_files().get(track.id)

    def _named_for_saving(self, layout: Layout) -> Layout:
        """A changed shipped track is named as a copy, unless the player has renamed it."""
        shipped = self._shipped
        if shipped and layout != shipped and layout.name == shipped.name:
            return structs.replace(layout, name=layout.name[: MAX_NAME - len(_COPY_SUFFIX)] + _COPY_SUFFIX)
        return layout

    def _id_for(self, layout: Layout) -> str:
        is_copy = self.is_shipped and layout != self._shipped
        return self.track_id if self.track_id and not is_copy else free_id(layout.name)


def _as_track(track_id: str, layout: Layout) -> Track:
    try:
        check_slopes(layout)
        return Track(track_id, layout)
    except InputError as error:
        raise InputError(f"This is not a circuit yet: {error}.") from error


def _try_all(writes: Iterable[Callable[[], object]]) -> None:
    """Go on past a write that fails, so that the store holds every one of them for another try. Then raise."""
    failures = []
    for write in writes:
        try:
            write()
        except WriteError as error:
            failures.append(error)
    if failures:
        raise failures[0]
