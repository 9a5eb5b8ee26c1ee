"""The controls that work a car, as a race or a round shows them at its start."""

from game.input.bindings import driving_keys, seat_label
from game.input.seats import EVERY_DEVICE, Devices
from game.screens.kit.screen import Host

MOST_HINTS_IN_A_QUARTER = 4


def starting_hints(app: Host, devices: Devices, players: int, pause_key: str) -> list[tuple[str, str]]:
    """The keys that one player is shown at the start of a race. A pane of a split screen has room for fewer."""
    hints = [*driving_hints(app, devices), (key_of(app, "reset", devices), "Reset")]
    if players == 1:
        return [*hints, (app.key_for("overlay"), "Waypoints"), (app.key_for("coach"), "Coach"), (pause_key, "Pause")]
    return hints if players == 2 else hints[-MOST_HINTS_IN_A_QUARTER:]


def driving_hints(app: Host, devices: Devices = EVERY_DEVICE) -> list[tuple[str, str]]:
    handbrake = key_of(app, "handbrake", devices), "Handbrake"
    if _is_on_pad(app, devices):
        pedals = (key_of(app, "throttle", devices), "Go"), (key_of(app, "brake", devices), "Brake")
        return [(steering_keys(app, devices), "Steer"), *pedals, handbrake]
    keys = " / ".join(driving_keys(app.preferences.bindings, column) for column in reversed(devices.columns))
    return [(keys, "Drive"), handbrake]


def steering_keys(app: Host, devices: Devices) -> str:
    keys = f"{key_of(app, 'left', devices)} / {key_of(app, 'right', devices)}"
    return "Stick" if keys == "Stick left / Stick right" else keys


def key_of(app: Host, action: str, devices: Devices) -> str:
    """What one player presses for an action."""
    column = devices.columns[0] if devices.columns else 0
    return seat_label(app.preferences.bindings[action], column, _is_on_pad(app, devices))


def _is_on_pad(app: Host, devices: Devices) -> bool:
    return not devices.columns or any(map(app.on_pad, devices.pads))
