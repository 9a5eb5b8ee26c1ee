"""The interface's colours: neutrals, one accent, a warning and its opposite."""

import pygame

Colour = tuple[int, int, int]

NIGHT: Colour = (13, 16, 22)
PANEL: Colour = (20, 24, 33)
RAISED: Colour = (40, 47, 61)
RULE: Colour = (62, 70, 87)
MUTED: Colour = (158, 168, 186)
TEXT: Colour = (242, 245, 250)
ACCENT: Colour = (255, 200, 40)
WARNING: Colour = (226, 56, 52)
LOSS: Colour = (255, 122, 112)
"""The warning, light enough for small text."""
GOOD: Colour = (60, 214, 110)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`first` at a share of 0 or less, and `second` at 1 or more."""
    red, green, blue, _ = pygame.Color(first).lerp(second, min(max(share, 0.0), 1.0))
    return red, green, blue
