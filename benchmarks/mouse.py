"""Working the editor as a hand would: by events that SDL queues, at the pixels where things are drawn."""

from typing import Any

import pygame

from benchmarks.scripted_player import FRAME_S
from game.screens.editor.editor import EditorScreen
from game.widgets.canvas import Canvas, Point


def _canvas(app: Any) -> Canvas:
    """The editor's controls reach the window's edges. Those of other screens are centred."""
    return Canvas(app.surface, centred=not isinstance(app.screen, EditorScreen))


def drag(app: Any, *spots: Point, button: int = pygame.BUTTON_LEFT) -> None:
    """Press at the first of some spots, in layout units, pass through the others and let go."""
    pixels = [tuple(map(round, _canvas(app).pixels(spot))) for spot in spots]
    pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=pixels[0]))
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=button))
    for pixel in pixels[1:]:
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=pixel))
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=button))
    app.frame(FRAME_S)


def on_map(app: Any, *places: complex, button: int = pygame.BUTTON_LEFT) -> None:
    """`drag`, through places on the ground in metres."""
    drag(app, *map(app.screen.board.spot, places), button=button)


def control(app: Any, label: str) -> Any:
    for each in app.screen.menu.items:
        if each.label == label:
            return each
    raise LookupError(f"{type(app.screen).__name__} has no {label!r}")


def click(app: Any, label: str) -> None:
    target = control(app, label)
    assert target.enabled, label
    drag(app, (target.box.right - 12, target.box.centery))  # on a choice, this is the arrow that steps forward


def slide(app: Any, label: str, value: float) -> None:
    dial = control(app, label)
    least, most, _ = dial.limits
    x = dial.rail.left + dial.rail.width * (value - least) / (most - least)
    drag(app, dial.rail.center, (x, dial.rail.centery))
