"""Which keys and gamepads a player drives with."""

from typing import NamedTuple

KEY_COLUMNS = 2
MOST_PADS = 16


class Devices(NamedTuple):
    columns: tuple[int, ...] = ()  # of keys in the bindings
    pads: tuple[int, ...] = ()  # gamepads, numbered from 0 as they were plugged in


EVERY_DEVICE = Devices(tuple(range(KEY_COLUMNS)), tuple(range(MOST_PADS)))
"""A lone player can use every device."""


def usual_devices(seat: int, players: int) -> Devices:
    """The devices of a player who has not chosen: all of them when alone, or else that seat's keys and gamepad."""
    if players == 1:
        return EVERY_DEVICE
    return Devices((seat,) if seat < KEY_COLUMNS else (), (seat,))
