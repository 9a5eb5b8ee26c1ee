"""Opening the window, and keeping it alive while the game loads. Nothing slow is imported at the top."""

from __future__ import annotations

import os
import sys
import textwrap
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from assets.files import InputError
from game.crash import log_error

if TYPE_CHECKING:
    from game.app import App
    from game.race.setup import RaceSetup


def require_pygame_ce() -> None:
    import pygame

    if not getattr(pygame, "IS_CE", False):
        raise InputError(
            "Evolap needs pygame-ce, and plain pygame is in its place. "
            "Run: pip uninstall -y pygame pygame-ce, then: pip install pygame-ce"
        )


def play(race: RaceSetup | None = None, opening: Callable[[App], object] | None = None) -> int:
    """Run the game: from the menu, straight into a race, or from wherever `opening` takes it."""
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # otherwise SDL hides an input method's list of candidates
    require_pygame_ce()
    import pygame

    from game.display import open_window
    from game.screens.loading import load_game, work_without_the_game
    from game.storage.preferences import load_preferences

    settings = load_preferences()
    try:
        pygame.display.init()
        window = open_window(settings.values)
    except pygame.error as error:
        raise InputError(f"cannot open a window ({error}); `evolap --help` lists what works without one") from error
    if pygame.display.get_driver() == "offscreen" and not os.environ.get("SDL_VIDEODRIVER"):
        raise InputError("there is no display; `evolap --help` lists what works without one")
    try:
        with closing(load_game(window, settings, early=True)) as app:
            if race:
                app.start_race(race)
            if opening:
                opening(app)
            app.run()
        while work := app.before_starting_over:
            news = work_without_the_game(window, work)
            with closing(load_game(window, early=True)) as app:
                if news:
                    app.notify(news, warning=False)
                app.run()
    except InputError:
        raise
    except Exception as error:
        _show_crash(log_error(error))
        return 1
    finally:
        window.destroy()
    return 0


def _show_crash(message: str) -> None:
    """In a box too, since a game that was started by a click has no terminal."""
    import pygame

    print(message, file=sys.stderr)
    with suppress(pygame.error):
        pygame.display.message_box("Evolap", textwrap.fill(message, 80), "error")
