"""Which pixels a shape can touch. The indices are unsigned, which spares numba a test for negative ones."""

import numpy as np

from physics.jit import clamp, inline, least, most


@inline
def span(low_px: float, high_px: float, size: int) -> range:
    """The pixels of a row or column of `size` whose middles lie between two positions."""
    return range(np.uint32(clamp(low_px + 0.5, 0.0, float(size))), np.uint32(clamp(high_px + 0.5, 0.0, float(size))))


@inline
def crossing(up: float, cos: float, sin: float, half_length: float, half_width: float) -> tuple[float, float]:
    """Where a level line, `up` above a turned box's middle, enters and leaves it."""
    per_cos, per_sin = 1 / (cos if abs(cos) > 1e-9 else 1e-9), 1 / (sin if abs(sin) > 1e-9 else 1e-9)
    ends, ends_reach = -up * sin * per_cos, half_length * abs(per_cos)
    sides, sides_reach = up * cos * per_sin, half_width * abs(per_sin)
    return most(ends - ends_reach, sides - sides_reach), least(ends + ends_reach, sides + sides_reach)
