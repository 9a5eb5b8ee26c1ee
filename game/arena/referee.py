"""One tick of guns, shots, cans and tanks."""

import math
from typing import NamedTuple

from ai.arena.fitness import dodged_m
from ai.arena.state import NOBODY, TICK_S, Can, Fighter, Gunshot
from assets.records import Array, TypedRecord, record
from physics.axes import seen_from
from physics.compiling.jit import inline, kernel, least
from physics.records import Car
from physics.road.terrain import clearance_at
from tracks.ground import GroundMap

SHIELD_S = 1.2  # a new car cannot be harmed for this long
WRECK_S = 0.9  # a wreck is cleared away after this long
_WRECKING_DAMAGE = 0.999  # 1, less the rounding of many small hits
MUZZLE_M = 2.2  # a shot starts this far ahead of a car's centre
PICKUP_M = 2.4  # a can this near to an enemy's centre is picked up
AIMED_WITHIN_M = 4.0  # the player's shot counts as aimed at an enemy this near to its line
MOST_TANKS = 3.0
"""Refills can take a tank to this many times what it starts with."""

FIRED, HIT, RICOCHET, WRECKED, RAN_DRY, PICKED_UP, CLEARED = range(7)
"""The kinds of event. A wreck that is `CLEARED` away comes back at once, as a new car."""
_NO_EVENT = -1
_NO_CAN = -1


class EventRecord(TypedRecord):
    kind: int
    car: int  # the car that it happened to; `NOBODY` for a shot that met a wall
    x: float
    y: float
    other: int  # the can that was picked up, or the car that fired a shot


class Kit(NamedTuple):
    """What one side's cars carry."""

    harm: float  # the damage that one shot does to such a car
    size_m: float  # a shot this near the car's centre is a hit
    tank_s: float = math.inf
    refill_s: float = 0.0  # the fuel that a hit or a can earns
    magazine: float = 0.0  # the most rounds; an enemy's magazine is filled when it hits the player
    rounds_per_s: float = 0.0  # the rate at which the magazine fills by itself
    reload_s: float = 1.0
    shot_ms: float = 1.0
    range_m: float = 0.0


KIT = record([(name, "f8") for name in Kit._fields])
ENEMY_SIDE, PLAYER_SIDE = range(2)
"""The order of a match's kits."""


@kernel
def referee(
    cars: Array[Car],
    fighters: Array[Fighter],
    kits: Array[Kit],
    shots: Array[Gunshot],
    cans: Array[Can],
    events: Array[EventRecord],
    ground: GroundMap,
) -> int:
    """Returns how many `events` it wrote: at most one for each shot and each car."""
    player = len(fighters) - 1
    count = 0
    for k in range(len(shots)):
        shot = shots[k]
        if shot.left_s <= 0:
            continue
        shot.x += shot.vx * TICK_S
        shot.y += shot.vy * TICK_S
        shot.left_s -= TICK_S
        struck = _car_struck(shot, cars, fighters, kits)
        if struck != NOBODY or clearance_at(ground, shot.x, shot.y) < 0:
            kind = RICOCHET
            if struck != NOBODY and fighters[struck].age_s > SHIELD_S:
                kind = HIT
                _land_hit(shot, struck, fighters, kits)
            shot.left_s = 0.0
            _write(events[count], kind, struck, shot.x, shot.y, shot.owner)
            count += 1
        if shot.target != NOBODY:
            _score_dodge(shot, cars[shot.target], fighters[shot.target])

    for i in range(len(fighters)):
        car = cars[i]
        fighter = fighters[i]
        kit = kits[PLAYER_SIDE if i == player else ENEMY_SIDE]
        kind = _age(car, fighter, kit)
        other = player
        if fighter.wrecked_s == 0:
            if _try_to_fire(cars, fighters, i, kit, shots):
                kind = FIRED
            elif i != player:
                other = _pick_up_can(car, fighter, kit, cans)
                kind = _NO_EVENT if other == _NO_CAN else PICKED_UP
        if kind != _NO_EVENT:
            _write(events[count], kind, i, car.x, car.y, other)
            count += 1
    return count


@inline
def _write(event: EventRecord, kind: int, car: int, x: float, y: float, other: int) -> None:
    event.kind = kind
    event.car = car
    event.x, event.y = x, y
    event.other = other


@inline
def _car_struck(shot: Gunshot, cars: Array[Car], fighters: Array[Fighter], kits: Array[Kit]) -> int:
    """The living car of the other side that a shot is touching, or `NOBODY`."""
    player = len(fighters) - 1
    if shot.owner == player:
        opponents = range(player)
        size_m = kits[ENEMY_SIDE].size_m
    else:
        opponents = range(player, player + 1)
        size_m = kits[PLAYER_SIDE].size_m
    for i in opponents:
        dx, dy = cars[i].x - shot.x, cars[i].y - shot.y
        if fighters[i].wrecked_s == 0 and dx * dx + dy * dy < size_m * size_m:
            return i
    return NOBODY


@inline
def _land_hit(shot: Gunshot, struck: int, fighters: Array[Fighter], kits: Array[Kit]) -> None:
    """Damage the car that was struck. An enemy that hits the player earns ammunition and fuel."""
    hit_player = struck == len(fighters) - 1
    fighters[struck].damage += kits[PLAYER_SIDE if hit_player else ENEMY_SIDE].harm
    if hit_player:
        shooter = fighters[shot.owner]
        shooter.hits += 1
        shooter.rounds = kits[ENEMY_SIDE].magazine
        _refuel(shooter, kits[ENEMY_SIDE])


@inline
def _score_dodge(shot: Gunshot, car: Car, target: Fighter) -> None:
    """A shot's target is credited once, when the shot ends or passes the place that it was aimed at."""
    passed = (shot.x - shot.target_x) * shot.vx + (shot.y - shot.target_y) * shot.vy > 0
    if passed or shot.left_s <= 0:
        target.dodge_m += dodged_m(shot.target_x, shot.target_y, car.x, car.y, shot.x, shot.y)
        shot.target = NOBODY


@inline
def _age(car: Car, fighter: Fighter, kit: Kit) -> int:
    """Run a car's clocks for a tick. Returns the kind of event, if it is wrecked, runs dry or is cleared away."""
    car.damage = least(fighter.damage, 1.0)
    fighter.reload_s -= TICK_S
    if fighter.wrecked_s > 0:
        fighter.wrecked_s += TICK_S
        car.controls.throttle = car.controls.brake = 0.0
        car.controls.handbrake = 1.0
        return CLEARED if fighter.wrecked_s > WRECK_S else _NO_EVENT
    if fighter.damage > _WRECKING_DAMAGE or fighter.tank_s <= 0:
        fighter.wrecked_s = TICK_S
        return WRECKED if fighter.damage > _WRECKING_DAMAGE else RAN_DRY
    fighter.age_s += TICK_S
    fighter.tank_s -= TICK_S
    fighter.rounds = least(fighter.rounds + kit.rounds_per_s * TICK_S, kit.magazine)
    return _NO_EVENT


@inline
def _try_to_fire(cars: Array[Car], fighters: Array[Fighter], i: int, kit: Kit, shots: Array[Gunshot]) -> bool:
    """Fire if car `i` wants to, its gun is ready and one of `shots` is free."""
    car = cars[i]
    fighter = fighters[i]
    if not fighter.trigger or fighter.reload_s > 0 or fighter.rounds < 1:
        return False
    for k in range(len(shots)):
        shot = shots[k]
        if shot.left_s > 0:
            continue
        shot.x, shot.y = car.x + MUZZLE_M * car.cos, car.y + MUZZLE_M * car.sin
        shot.vx, shot.vy = kit.shot_ms * car.cos, kit.shot_ms * car.sin
        shot.left_s = kit.range_m / kit.shot_ms
        shot.owner = i
        shot.target = _enemy_aimed_at(car, kit, cars, fighters) if i == len(fighters) - 1 else NOBODY
        shot.target_x, shot.target_y = cars[shot.target].x, cars[shot.target].y
        fighter.rounds -= 1
        fighter.reload_s = kit.reload_s
        return True
    return False


@inline
def _enemy_aimed_at(car: Car, kit: Kit, cars: Array[Car], fighters: Array[Fighter]) -> int:
    """The nearest living enemy that is in range and close to the player's line of fire, or `NOBODY`."""
    target = NOBODY
    nearest_m = kit.range_m
    for i in range(len(fighters) - 1):
        ahead, left = seen_from(car, cars[i].x, cars[i].y)
        if fighters[i].wrecked_s == 0 and 0 < ahead < nearest_m and abs(left) < AIMED_WITHIN_M:
            target = i
            nearest_m = ahead
    return target


@inline
def _pick_up_can(car: Car, fighter: Fighter, kit: Kit, cans: Array[Can]) -> int:
    """The can that an enemy takes, or `_NO_CAN`."""
    for k in range(len(cans)):
        dx, dy = cans[k].x - car.x, cans[k].y - car.y
        if dx * dx + dy * dy < PICKUP_M * PICKUP_M:
            cans[k].x = math.inf  # out of the others' reach until the match drops it again
            fighter.cans += 1
            _refuel(fighter, kit)
            return k
    return _NO_CAN


@inline
def _refuel(fighter: Fighter, kit: Kit) -> None:
    fighter.tank_s = least(fighter.tank_s + kit.refill_s, MOST_TANKS * kit.tank_s)
