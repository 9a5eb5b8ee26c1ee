"""The colours that stand for speeds."""

import numpy as np

from game.widgets.palette import Colour

# Slow to fast. It gets lighter all the way, so it reads without telling hues apart.
_SPEED_RAMP = np.array([(66, 74, 255), (190, 60, 235), (255, 84, 104), (255, 170, 40), (255, 252, 150)])


def speed_colour_table(speeds: np.ndarray, slowest: float, fastest: float) -> np.ndarray:
    """[speed, channel]"""
    stops = np.linspace(slowest, max(fastest, slowest + 0.01), len(_SPEED_RAMP))
    return np.column_stack([np.interp(speeds, stops, channel) for channel in _SPEED_RAMP.T]).astype(int)


def speed_colours(speeds: np.ndarray, slowest: float, fastest: float) -> list[Colour]:
    return [(red, green, blue) for red, green, blue in speed_colour_table(speeds, slowest, fastest).tolist()]
