"""The fixed step, and the constants of nature and of units."""

STEPS_PER_SECOND = 120
DT = 1 / STEPS_PER_SECOND
GRAVITY = 9.81
AIR_DENSITY = 1.2
MPH = 0.44704
"""One mile an hour, in m/s."""
KMH = 1 / 3.6
