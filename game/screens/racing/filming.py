"""Saving part of a race as a GIF, while the player waits."""

from collections.abc import Iterable

import pygame

from game.drawing.images import as_gif
from game.jobs import Queue
from game.screens.kit.screen import Host
from game.storage.exchange import export_as


def save_gif(app: Host, frames: Iterable[pygame.Surface], stem: str) -> None:
    """The frames are drawn on another thread."""

    def save(made: tuple[bytes, int]) -> None:
        app.jobs.save(lambda: export_as(stem, ".gif", made[0]), app.tell_saved)

    app.wait(app.jobs.run(lambda: as_gif(frames), save, queue=Queue.LOADING), "FILMING")
