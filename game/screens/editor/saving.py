"""Saving the editor's document, and keeping its draft up to date."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from assets.files import WriteError
from game.editor.document import Document
from game.jobs import Job, Queue, explain
from game.screens.kit.screen import Host
from game.storage.store import store

DRAFT_EVERY_S = 0.5

_Write = Callable[[], Path | None]


class DocumentSaving:
    """`pick` is given the track's id after each save."""

    def __init__(self, app: Host, document: Document, pick: Callable[[str], object]) -> None:
        self._app = app
        self._document = document
        self._pick = pick
        self._since_draft_s = 0.0
        self._held: _Write | None = None  # a save that the disk refused, and that the store is trying again

    def update(self, dt: float) -> None:
        self._since_draft_s += dt
        if self._since_draft_s > DRAFT_EVERY_S:
            self.keep_draft()
        if self._held and not store().has_unsaved:
            self._start(self._held)  # the disk works again: only a save that goes right through marks it as saved

    def keep_draft(self) -> None:
        self._since_draft_s = 0.0
        if job := self._document.draft_job():
            self._app.save(job)

    def save(self) -> bool:
        """Wait for the save. False if it failed, or if the player stopped waiting."""
        self.keep_draft()
        job = self._start(self._document.save_job())
        self._app.wait(job, "SAVING")
        return not job.pending and not job.error

    def _start(self, write: _Write) -> Job[Path | None]:
        self._held = None
        return self._app.jobs.run(write, self._saved, partial(self._failed, write), Queue.SAVING)

    def _saved(self, path: Path | None) -> None:
        self._held = None
        self._pick(self._document.track_id)
        self._app.notify(f"Saved as {path}" if path else "Saved the waypoints.", warning=False)
        self.keep_draft()

    def _failed(self, write: _Write, error: Exception) -> None:
        self._held = write if isinstance(error, WriteError) else None
        self._app.notify(explain(error))
