"""A screen with cars in motion, and a menu that holds it still."""

from abc import abstractmethod

import pygame

from game.input.pads import PAD_UNPLUGGED
from game.screens.kit.screen import Host, MenuScreen, Screen

INTERRUPTIONS = (pygame.WINDOWFOCUSLOST, PAD_UNPLUGGED)
"""Events that take the controls from a player, and so pause the game."""


class PlayScreen(Screen):
    """A race, a replay or a round in the arena."""

    raw_input = True
    music = "race"

    @abstractmethod
    def draw_dimmed(self, surface: pygame.Surface) -> None:
        """The picture without its HUD, to go behind a menu."""

    def warm_up(self, surface: pygame.Surface) -> None:
        self.draw(surface)


class MenuOverPlay(MenuScreen):
    parent: PlayScreen

    def __init__(self, app: Host, parent: PlayScreen) -> None:
        super().__init__(app, parent)

    def update(self, dt: float) -> None:
        """Nothing moves."""

    def draw_behind(self, surface: pygame.Surface) -> None:
        self.parent.draw_dimmed(surface)
