"""The player and the team-mate never share a name."""

import pygame

from game.storage.identity import Identity
from tests.game.window import choose, post, press, use


def rename(game, label, name):
    """Returns the name that the screen then shows."""
    use(game, label)
    post(pygame.TEXTINPUT, text=name)
    press(game, "return")
    return game.screen.menu.focused.value


def test_neither_can_take_the_others_name_by_any_route(game, small_cups):
    game.preferences.identity = Identity(name="darwin")
    choose(game, "Career")
    assert game.screen.mate == "Wallace"
    assert rename(game, "Team-mate", "Zoë") == "Zoë"
    assert rename(game, "Name", "Darwin") == "Darwin", "only the capitals change"
    for onward in (["Begin the career", "Team"], []):
        assert rename(game, "Name", " ZOE\u0308") == "Darwin"
        assert rename(game, "Team-mate", "darwin") == "Zoë"
        for label in onward:
            use(game, label)
    game.show_menu()
    choose(game, "Options")
    choose(game, "Name and colours")
    assert rename(game, "Name", "zoë") == "Darwin"
    assert rename(game, "Name", "Robin") == "Robin"
