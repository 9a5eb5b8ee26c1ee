"""The controls that a race shows at its start."""

from __future__ import annotations

from game.input.bindings import driving_keys
from game.screens.screen import Host


def driving_hints(app: Host, seat: int, split: bool) -> list[tuple[str, str]]:
    if app.on_pad(seat):
        go, stop, left, right = map(app.key_for, ("throttle", "brake", "left", "right"))
        steer = "Stick" if (left, right) == ("Stick left", "Stick right") else f"{left} / {right}"
        hints = [(steer, "Steer"), (go, "Go"), (stop, "Brake")]
    else:
        seats = [seat] if split else [1, 0]
        hints = [(" / ".join(driving_keys(app.preferences.bindings, each) for each in seats), "Drive")]
    others = {"handbrake": "Handbrake", "reset": "Reset"} | (
        {} if split else {"overlay": "Waypoints", "coach": "Coach"}
    )
    return [*hints, *((app.key_for(action, seat), use) for action, use in others.items())]
