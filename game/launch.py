"""Opening the window, and keeping it alive while the game loads. Nothing slow is imported at the top."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from assets.files import InputError

if TYPE_CHECKING:
    from game.race.setup import RaceSetup


def require_pygame_ce() -> None:
    import pygame

    if not getattr(pygame, "IS_CE", False):
        raise InputError(
            "Evolap needs pygame-ce, and plain pygame is in its place. "
            "Run: pip uninstall -y pygame pygame-ce, then: pip install pygame-ce"
        )


def play(race: RaceSetup | None = None) -> int:
    """Run the game, from the menu or straight into a race."""
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    require_pygame_ce()
    import pygame

    from game.screens.loading import load_game
    from game.widgets.canvas import HEIGHT, WIDTH

    try:
        pygame.display.init()
        window = pygame.Window("Evolap", (WIDTH, HEIGHT), resizable=True, allow_high_dpi=True)
    except pygame.error as error:
        raise InputError(f"cannot open a window ({error}); `evolap --help` lists what works without one") from error
    if pygame.display.get_driver() == "offscreen" and not os.environ.get("SDL_VIDEODRIVER"):
        raise InputError("there is no display; `evolap --help` lists what works without one")
    window.minimum_size = (WIDTH // 2, HEIGHT // 2)
    app = load_game(window)
    try:
        if race:
            app.start_race(race)
        app.run()
    finally:
        app.close()
    return 0
