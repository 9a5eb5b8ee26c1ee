"""Images that kernels paint, and which of their pixels a shape can touch."""

from typing import NamedTuple

import numpy as np

from physics.compiling.jit import clamp, inline, least, most


class Strip(NamedTuple):
    """Some rows of a ground tile, while they are being painted."""

    image: np.ndarray  # [row, column, channel]: red, green and blue as floats, to 255
    left_px: int  # the world pixel at its corner: metres times the zoom, with y down
    top_px: int
    px_per_m: float


@inline
def span(low_px: float, high_px: float, size: int) -> range:
    """The pixels of a row or column of `size` whose middles lie between two positions.

    The indices are unsigned, which spares numba a test for negative ones.
    """
    return range(np.uint32(clamp(low_px + 0.5, 0.0, float(size))), np.uint32(clamp(high_px + 0.5, 0.0, float(size))))


@inline
def crossing(up: float, cos: float, sin: float, half_length: float, half_width: float) -> tuple[float, float]:
    """Where a level line, `up` above a turned box's middle, enters and leaves it, measured east from the middle."""
    per_cos = 1 / (cos if abs(cos) > 1e-9 else 1e-9)
    per_sin = 1 / (sin if abs(sin) > 1e-9 else 1e-9)
    # The line is in the box where it is both between the two ends and between the two sides.
    ends_middle = -up * sin * per_cos
    ends_reach = half_length * abs(per_cos)
    sides_middle = up * cos * per_sin
    sides_reach = half_width * abs(per_sin)
    enters = most(ends_middle - ends_reach, sides_middle - sides_reach)
    leaves = least(ends_middle + ends_reach, sides_middle + sides_reach)
    return enters, leaves
