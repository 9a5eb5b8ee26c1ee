"""Keeping each car's body in pymunk in step with its record: where it is, and which of its shapes are in the space.

Shapes are most of pymunk's cost, so each is in the space only while it may touch something. The rule is the same
in races and in training.
"""

from assets.records import Array
from physics.arrays import WorldArrays
from physics.chipmunk import add_shape, body_at, remove_shape, update_position
from physics.compiling.jit import inline
from physics.compiling.lanes import lane
from physics.records import Car
from physics.road.solids import may_touch_solid
from physics.units import DT

_MARGIN_M = 0.1  # for what a car's velocity does not foretell: pymunk also eases overlapping bodies apart
_KEPT_MARGIN_M = 0.2  # a shape stays in the space for this much further, or it would be in and out at every step


@inline
def choose_shapes(world: WorldArrays) -> None:
    """Put the shapes that the next step may need in the space, and take the others out."""
    rules = world.rules[0]
    for i in range(len(world.handles)):
        car = lane(world.cars, i)
        if not car.active:
            continue
        own = world.handles[i]
        margin_m = _KEPT_MARGIN_M if own.has_shell else _MARGIN_M
        needs_shell = may_touch_solid(car, world.specs[car.model], world.ground, world.edges, margin_m)
        own.has_shell = _keep_shape(rules.space, own.shell, own.has_shell, needs_shell)
        if rules.traffic:
            own.has_bumper = _keep_shape(rules.space, own.bumper, own.has_bumper, _may_touch_car(world.cars, i))


@inline
def _keep_shape(space: int, shape: int, is_in_space: bool, is_needed: bool) -> bool:
    if is_needed and not is_in_space:
        add_shape(space, shape)
    elif is_in_space and not is_needed:
        remove_shape(space, shape)
    return is_needed


@inline
def _may_touch_car(cars: Array[Car], i: int) -> bool:
    car = lane(cars, i)
    near = 0
    for j in range(len(cars)):
        other = lane(cars, j)
        dx = other.x - car.x + (other.vx - car.vx) * DT
        dy = other.y - car.y + (other.vy - car.vy) * DT
        reach_m = car.reach_m + other.reach_m + _MARGIN_M
        near += other.active & (dx * dx + dy * dy < reach_m * reach_m)
    return near > 1  # it is near itself


@inline
def put_body(world: WorldArrays, i: int) -> None:
    """Set a car's body down where its record says, with no spin, no push and no memory of what it was touching."""
    space = world.rules[0].space
    own = world.handles[i]
    own.has_shell = _keep_shape(space, own.shell, own.has_shell, False)
    own.has_bumper = _keep_shape(space, own.bumper, own.has_bumper, False)
    car = lane(world.cars, i)
    body = body_at(own.body)
    body.x, body.y, body.angle = car.x, car.y, car.angle
    body.vx, body.vy = car.vx, car.vy
    body.yaw_rate = body.push_x = body.push_y = body.torque = 0.0
    update_position(own.body, 0.0)  # drops the push out of a wall that it may still be owed
    car.push_x = car.push_y = car.torque = 0.0


@inline
def park(world: WorldArrays, i: int) -> None:
    """Take a car out of the world. Its position, laps and wear stay readable."""
    car = lane(world.cars, i)
    car.active = False
    car.vx = car.vy = car.yaw_rate = car.forward_ms = car.left_ms = car.speed_ms = car.driving = 0.0
    car.braking = 1.0
    put_body(world, i)


@inline
def restore(world: WorldArrays, i: int, snapshot: Array[float]) -> None:
    """Make car `i` a copy of a newly started car of its model, from `World.snapshot`."""
    for field in range(len(snapshot)):
        world.slots[field, i] = snapshot[field]
    put_body(world, i)
