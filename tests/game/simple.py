"""What is asked of every screen that a newcomer meets in the first hour."""

from tests.game.window import assert_arrows_reach_everything

MOST_CONTROLS = 8


def assert_is_simple(app):
    """Disabled controls count too."""
    assert len(app.screen.menu.items) <= MOST_CONTROLS, type(app.screen)
    assert_arrows_reach_everything(app)
