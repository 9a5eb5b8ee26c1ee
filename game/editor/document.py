"""A track being edited: its states for undo, and how it is saved."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from msgspec import structs

from assets.files import InputError
from game.storage.drafts import (
    Draft,
    Waypoints,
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
from tracks.track import Track, load_track, track_ids

UNDO_STEPS = 500
BLANK = Layout(name="My track", points=())
_LAYOUT_FIELDS = [name for name in Layout.__struct_fields__ if name != "format"]


@dataclass(frozen=True)
class State:
    layout: Layout  # with fewer than four points while it is being drawn
    waypoints: Waypoints = field(default_factory=dict)


class Built:
    """A layout as a track, or the reason why it is not one yet."""

    def __init__(self, track_id: str, layout: Layout) -> None:
        self.id, self.layout, self.error = track_id, layout, ""

    @cached_property
    def track(self) -> Track | None:
        try:
            return Track(self.id, self.layout)
        except InputError as error:
            self.error = str(error)
            return None


class Document:
    def __init__(self, layout: Layout = BLANK) -> None:
        self.track_id = ""
        """Of the track that was opened or last saved; empty for a new one."""
        self.state, self._saved = State(layout), State(BLANK)
        self._past: deque[State] = deque(maxlen=UNDO_STEPS)
        self._future: list[State] = []
        self._gesture: object = None
        self._built: tuple[Layout, Built] | None = None
        self._draft_key = unique_stem()
        self._drafted: State | None = None

    @classmethod
    def open(cls, track_id: str) -> Self:
        document = cls()
        document.track_id = track_id
        document.state = document._saved = State(load_track(track_id).layout, load_waypoints(track_id))
        return document

    @classmethod
    def recover(cls, key: str, draft: Draft) -> Self:
        document = cls.open(draft.track_id) if draft.track_id in track_ids() else cls()
        layout = Layout(**{name: getattr(draft, name) for name in _LAYOUT_FIELDS})
        document.state = document._drafted = State(layout, draft.waypoints)
        document._draft_key = key
        return document

    @property
    def layout(self) -> Layout:
        return self.state.layout

    @property
    def built(self) -> Built:
        if not self._built or self._built[0] is not self.layout:
            self._built = self.layout, Built(*self._as_saved())
        return self._built[1]

    @property
    def track(self) -> Track | None:
        return self.built.track

    @property
    def unsaved(self) -> bool:
        return self.state != self._saved

    @property
    def is_shipped(self) -> bool:
        return self.track_id in shipped_files()

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def edit(self, gesture: object = None, **fields: Any) -> None:
        """Change fields of the layout. Changes in a row with the same `gesture` are undone as one."""
        self.become(State(structs.replace(self.layout, **fields), self.state.waypoints), gesture)

    def become(self, state: State, gesture: object = None) -> None:
        if state == self.state:
            return
        if gesture is None or gesture != self._gesture:
            self._past.append(self.state)
        self.state, self._gesture = state, gesture
        self._future.clear()

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        if self._past:
            self._future.append(self.state)
            self.state, self._gesture = self._past.pop(), None

    def redo(self) -> None:
        if self._future:
            self._past.append(self.state)
            self.state, self._gesture = self._future.pop(), None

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

    def discard(self) -> None:
        self.become(self._saved)

    def save_job(self) -> Callable[[], Path | None]:
        """The writes of the track and its waypoints. A changed shipped track becomes a copy.

        They return the track's path, or None if only waypoints changed. Until they succeed, the draft stays.
        """
        if not self.track:
            raise InputError(f"This cannot be saved as a track yet: {self.built.error}.")
        self.track_id, layout = self._as_saved()
        self.state = State(layout, self.state.waypoints)
        return partial(self._write, self.track_id, self.state)

    def _write(self, track_id: str, state: State) -> Path | None:
        if track_id not in shipped_files():
            save_own_track(track_id, state.layout)
        for car in state.waypoints.keys() & set(car_ids()):
            save_waypoints(track_id, car, state.waypoints[car])
        self._saved = state
        return own_files().get(track_id)

    def _as_saved(self) -> tuple[str, Layout]:
        """The id and layout that a save would write. Laps and drivers from before the save use that id too."""
        layout, before = self.layout, self._saved.layout
        if self.track_id and (layout == before or not self.is_shipped):
            return self.track_id, layout
        if self.is_shipped and layout.name == before.name:
            layout = structs.replace(layout, name=f"{layout.name[: MAX_NAME - 5]} copy")
        return free_id(layout.name), layout
