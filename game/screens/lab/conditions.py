"""What new runs are bred in: the weather, the tyres, and whether the car's set-up evolves."""

from ai.search.method import SETUP_RULES
from game.screens.kit.page import PageScreen
from game.screens.kit.screen import Host, Screen
from game.widgets.buttons import Choice
from physics.course import STEADY_WEATHERS
from physics.state import COMPOUNDS

_WEATHER_HELP = "A driver that is bred in the wet learns where the puddles are."
_TYRES_HELP = "The usual ones are standard tyres in the dry, and wet tyres in the wet."
_SETUP_HELP = "Wing, gearing, brake balance and stiffness can evolve with the line. You can then race with that set-up."


class LabConditionsScreen(PageScreen):
    def __init__(self, app: Host, parent: Screen) -> None:
        options = app.lab.options
        items = [
            Choice("Weather", options, "weather", STEADY_WEATHERS, _WEATHER_HELP, str.capitalize),
            Choice(
                "Tyres", options, "tyres", (None, *COMPOUNDS), _TYRES_HELP, lambda name: (name or "usual").capitalize()
            ),
            Choice("Set-up", options, "setup", SETUP_RULES, _SETUP_HELP, str.capitalize),
        ]
        super().__init__(app, parent, "Weather and set-up", items)
