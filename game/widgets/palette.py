"""The interface's colours: neutrals, one accent, a warning and its opposite."""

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
