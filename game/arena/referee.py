"""One tick of guns, shots, cans and tanks."""

import math
from typing import NamedTuple

import numpy as np

from ai.arena.fitness import dodged_m
from ai.arena.senses import relative
from ai.arena.state import TICK_S
from physics.jit import Record, inline, kernel, least
from physics.state import record
from physics.terrain import clearance_at

SHIELD_S = 1.2
"""A new car cannot be harmed for this long."""
WRECK_S = 0.9
MUZZLE_M, PICKUP_M, AIMED_WITHIN_M = 2.2, 2.4, 4.0

FIRED, HIT, RICOCHET, WRECKED, RAN_DRY, PICKED_UP, CLEARED, BORN = range(8)
EVENT = record([("kind", "i8"), ("car", "i8"), ("x", "f8"), ("y", "f8"), ("other", "i8")])
"""`car` is -1 for a shot that met a wall. `other` is the can that was picked up, or the car that fired a shot."""


class Kit(NamedTuple):
    """What one side's cars carry."""

    harm: float  # the damage that one shot does to it
    size_m: float  # a shot this near its centre is a hit
    grace_s: float = 0.0  # after damage, further hits count but do none for this long
    tank_s: float = math.inf
    refill_s: float = 0.0  # for a hit or a can
    magazine: float = 0.0  # filled by a hit, for an enemy
    rounds_per_s: float = 0.0
    reload_s: float = 1.0
    shot_ms: float = 1.0
    range_m: float = 0.0


KIT = record([(name, "f8") for name in Kit._fields])
FULLEST = 3.0
"""Refills can take a tank to this many times what it starts with."""


@kernel
def referee(
    cars: np.ndarray,
    fighters: np.ndarray,
    kits: np.ndarray,
    shots: np.ndarray,
    cans: np.ndarray,
    events: np.ndarray,
    tiles: np.ndarray,
    index: np.ndarray,
    rules: np.ndarray,
) -> int:
    """`kits` are the enemies' and the player's. Returns how many `events` it wrote."""
    player, count = len(fighters) - 1, 0
    for k in range(len(shots)):
        shot = shots[k]
        if shot.left_s <= 0:
            continue
        shot.x, shot.y, shot.left_s = shot.x + shot.vx * TICK_S, shot.y + shot.vy * TICK_S, shot.left_s - TICK_S
        struck = _struck(shot, cars, fighters, kits)
        harmed = struck >= 0 and fighters[struck].age_s > SHIELD_S
        if harmed and fighters[struck].grace_s <= 0:
            victim, kit = fighters[struck], kits[int(struck == player)]
            victim.damage, victim.grace_s = victim.damage + kit.harm, kit.grace_s
        if harmed and struck == player:
            owner = fighters[shot.owner]
            owner.hits, owner.rounds = owner.hits + 1, kits[0].magazine
            _refill(owner, kits[0])
        if struck >= 0 or clearance_at(tiles, index, rules[0], shot.x, shot.y) < 0:
            _note(events[count], HIT if harmed else RICOCHET, struck, shot.x, shot.y, shot.owner)
            shot.left_s, count = 0.0, count + 1
        passed = (shot.x - shot.target_x) * shot.vx + (shot.y - shot.target_y) * shot.vy > 0
        if shot.target >= 0 and (passed or shot.left_s <= 0):
            car = cars[shot.target]
            fighters[shot.target].dodge_m += dodged_m(shot.target_x, shot.target_y, car.x, car.y, shot.x, shot.y)
            shot.target = -1

    for i in range(len(fighters)):
        car, fighter, kit, kind, other = cars[i], fighters[i], kits[int(i == player)], -1, player
        car.damage = least(fighter.damage, 1.0)
        fighter.reload_s, fighter.grace_s = fighter.reload_s - TICK_S, fighter.grace_s - TICK_S
        if fighter.wrecked_s > 0:
            fighter.wrecked_s += TICK_S
            car.controls.throttle, car.controls.brake, car.controls.handbrake = 0.0, 0.0, 1.0
            kind = CLEARED if fighter.wrecked_s > WRECK_S else kind
        elif fighter.damage > 0.999 or fighter.tank_s <= 0:
            fighter.wrecked_s, kind = TICK_S, WRECKED if fighter.damage > 0.999 else RAN_DRY
        else:
            fighter.age_s, fighter.tank_s = fighter.age_s + TICK_S, fighter.tank_s - TICK_S
            fighter.rounds = least(fighter.rounds + kit.rounds_per_s * TICK_S, kit.magazine)
            if (
                fighter.trigger
                and fighter.reload_s <= 0
                and fighter.rounds >= 1
                and _fire(cars, fighters, i, kit, shots)
            ):
                fighter.rounds, fighter.reload_s, kind = fighter.rounds - 1, kit.reload_s, FIRED
            for k in range(len(cans) if i < player else 0):
                dx, dy = cans[k].x - car.x, cans[k].y - car.y
                if kind < 0 and dx * dx + dy * dy < PICKUP_M * PICKUP_M:
                    fighter.cans, cans[k].x, kind, other = fighter.cans + 1, math.inf, PICKED_UP, k
                    _refill(fighter, kit)
        if kind >= 0:
            _note(events[count], kind, i, car.x, car.y, other)
            count += 1
    return count


@inline
def _note(event: Record, kind: int, car: int, x: float, y: float, other: int) -> None:
    event.kind, event.car, event.x, event.y, event.other = kind, car, x, y, other


@inline
def _refill(fighter: Record, kit: Record) -> None:
    fighter.tank_s = least(fighter.tank_s + kit.refill_s, FULLEST * kit.tank_s)


@inline
def _struck(shot: Record, cars: np.ndarray, fighters: np.ndarray, kits: np.ndarray) -> int:
    """The living car of the other side that a shot is touching, or -1."""
    player = len(fighters) - 1
    for i in range(0 if shot.owner == player else player, player if shot.owner == player else player + 1):
        dx, dy, size_m = cars[i].x - shot.x, cars[i].y - shot.y, kits[int(i == player)].size_m
        if fighters[i].wrecked_s == 0 and dx * dx + dy * dy < size_m * size_m:
            return i
    return -1


@inline
def _fire(cars: np.ndarray, fighters: np.ndarray, i: int, kit: Record, shots: np.ndarray) -> bool:
    """The player's shot is aimed at the nearest enemy that is close to its line."""
    car, target, nearest_m = cars[i], -1, kit.range_m
    for j in range(i if i == len(fighters) - 1 else 0):
        ahead, left = relative(car, cars[j].x, cars[j].y)
        if fighters[j].wrecked_s == 0 and 0 < ahead < nearest_m and abs(left) < AIMED_WITHIN_M:
            target, nearest_m = j, ahead
    for k in range(len(shots)):
        shot = shots[k]
        if shot.left_s <= 0:
            shot.x, shot.y = car.x + MUZZLE_M * car.cos, car.y + MUZZLE_M * car.sin
            shot.vx, shot.vy, shot.left_s = kit.shot_ms * car.cos, kit.shot_ms * car.sin, kit.range_m / kit.shot_ms
            shot.owner, shot.target, shot.target_x, shot.target_y = i, target, cars[target].x, cars[target].y
            return True
    return False
