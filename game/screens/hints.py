"""The controls that work a car, as a race or a round shows them at its start."""

from game.input.bindings import driving_keys
from game.screens.screen import Host


def driving_hints(app: Host, seat: int, split: bool) -> list[tuple[str, str]]:
    handbrake = app.key_for("handbrake", seat), "Handbrake"
    if app.on_pad(seat):
        return [
            (steering_keys(app), "Steer"),
            (app.key_for("throttle"), "Go"),
            (app.key_for("brake"), "Brake"),
            handbrake,
        ]
    seats = [seat] if split else [1, 0]
    keys = " / ".join(driving_keys(app.preferences.bindings, each) for each in seats)
    return [(keys, "Drive"), handbrake]


def steering_keys(app: Host, seat: int = 0) -> str:
    keys = f"{app.key_for('left', seat)} / {app.key_for('right', seat)}"
    return "Stick" if keys == "Stick left / Stick right" else keys
