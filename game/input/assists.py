"""The three levels of assistance, as settings of the player's four switches."""

from typing import NamedTuple

from game.storage.preferences import Preferences


class Assists(NamedTuple):
    traction: bool
    anti_lock: bool
    counter_steer: bool
    slides: bool


LEVELS = {
    "Grip": Assists(traction=True, anti_lock=True, counter_steer=True, slides=False),
    "Slide": Assists(traction=True, anti_lock=True, counter_steer=True, slides=True),
    "None": Assists(traction=False, anti_lock=False, counter_steer=False, slides=False),
}
CUSTOM = "Custom"
"""Any other setting of the switches."""


def assists_of(preferences: Preferences) -> Assists:
    return Assists(preferences.traction, preferences.anti_lock, preferences.counter_steer, preferences.slides)


class AssistLevel:
    """Reads and sets the switches by the name of a level."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    @property
    def name(self) -> str:
        chosen = assists_of(self._preferences)
        return next((name for name, level in LEVELS.items() if level == chosen), CUSTOM)

    @name.setter
    def name(self, name: str) -> None:
        for switch, is_on in LEVELS[name]._asdict().items():
            setattr(self._preferences, switch, is_on)
