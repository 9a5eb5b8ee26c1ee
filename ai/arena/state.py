"""What the arena adds to each car, and what lies about in it. The enemies come first, and the player is last."""

from physics.state import record
from physics.units import DT

STEPS_PER_TICK = 2
TICK_S = STEPS_PER_TICK * DT
"""Senses, controls and shots are brought up to date this often."""

FIGHTER = record(
    [
        ("age_s", "f8"),
        ("tank_s", "f8"),  # until it runs dry
        ("wrecked_s", "f8"),  # how long it has been a wreck; 0 while it lives
        ("damage", "f8"),  # a wreck at 1
        ("grace_s", "f8"),  # until a hit will do damage again
        ("rounds", "f8"),
        ("reload_s", "f8"),
        ("dodge_m", "f8"),  # summed over the shots that were aimed at it
        ("stuck_s", "f8"),
        ("backing_s", "f8"),
        ("hits", "i8"),
        ("cans", "i8"),
        ("trigger", "?"),
    ]
)

SHOT = record(
    [
        ("x", "f8"),
        ("y", "f8"),
        ("vx", "f8"),
        ("vy", "f8"),
        ("left_s", "f8"),  # of its flight; the slot is free at 0
        ("owner", "i8"),
        ("target", "i8"),  # the enemy that it was aimed at, or -1
        ("target_x", "f8"),  # where that enemy was at the time
        ("target_y", "f8"),
    ]
)

CAN = record([("x", "f8"), ("y", "f8")])
