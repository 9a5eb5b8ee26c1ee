"""The one sun, in the north-west, that lights everything."""

import math

Colour = tuple[float, float, float]

SUN_X, SUN_Y = -0.64, 0.768
"""Unit vector along the ground, towards the sun."""

SHADOW_M_PER_M = 0.62
"""Length of a shadow for each metre of height."""

SHADOW_LOSS = (0.34, 0.30, 0.20)
"""Share of red, green and blue that a shadow takes. The sky still lights it, so it is a little blue."""


def shadow_offset(height_m: float) -> tuple[float, float]:
    """From the ground under a point to that point's shadow, in metres east and north."""
    return -SUN_X * SHADOW_M_PER_M * height_m, -SUN_Y * SHADOW_M_PER_M * height_m


def toned(colour: Colour, gain: float) -> Colour:
    """Brighter or darker by a factor."""
    red, green, blue = (min(channel * gain, 255.0) for channel in colour)
    return red, green, blue


def tint_of(light: Colour) -> tuple[int, int, int]:
    """The colour to multiply a sprite by, when the ground under it is lit by `light`.

    The sprite stays brighter than the ground.
    """
    red, green, blue = (round(255 * math.sqrt(gain)) for gain in light)
    return red, green, blue
