"""Which keys and gamepads a player drives with."""

from typing import NamedTuple

KEY_COLUMNS = 2
MOST_PADS = 16


class Devices(NamedTuple):
    columns: tuple[int, ...] = ()  # of keys in the bindings
    pads: tuple[int, ...] = ()  # gamepads, numbered from 0 as they were plugged in


EVERY_DEVICE = Devices(tuple(range(KEY_COLUMNS)), tuple(range(MOST_PADS)))
"""What a lone player has."""


def usual_devices(seat: int, players: int) -> Devices:
    """For a player who has not chosen: all of them when alone, or else the keys and the gamepad of its number."""
    if players == 1:
        return EVERY_DEVICE
    return Devices((seat,) if seat < KEY_COLUMNS else (), (seat,))
