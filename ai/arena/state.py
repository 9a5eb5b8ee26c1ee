"""What the arena adds to each car, and what lies about in it. The enemies come first, and the player is last."""

from assets.records import TypedRecord
from physics.units import DT

STEPS_PER_TICK = 2
TICK_S = STEPS_PER_TICK * DT
"""Senses, controls and shots are brought up to date this often."""
NOBODY = -1
"""In place of a car's number."""


class Fighter(TypedRecord):
    age_s: float
    tank_s: float  # the time until its fuel runs out
    wrecked_s: float  # how long it has been a wreck; 0 while it lives
    damage: float  # a wreck at 1
    rounds: float  # left in its gun
    reload_s: float  # until it can fire again
    dodge_m: float  # summed over the shots that were aimed at it
    stuck_s: float  # how long it has been pushing at something without moving
    backing_s: float  # until it stops reversing after being stuck
    hits: int  # how often it has hit the player
    cans: int  # how many it has picked up
    trigger: bool  # it wants to fire


class Gunshot(TypedRecord):
    x: float
    y: float
    vx: float
    vy: float
    left_s: float  # of its flight; the record is free for another shot at 0
    owner: int  # the car that fired it
    target: int  # the enemy that it was aimed at, or `NOBODY`
    target_x: float  # where that enemy was at the time
    target_y: float


class Can(TypedRecord):
    x: float
    y: float
