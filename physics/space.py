"""A world's objects in pymunk: a space, the track's solids, and a body and two shapes for each car."""

import weakref
from collections.abc import Sequence
from typing import NamedTuple

import pymunk

from assets.records import Array, zeros
from physics import shapes
from physics.car_file import Chassis
from physics.chipmunk import Shapes, address_of, bodies_of
from physics.records import Handles
from tracks.track import Track

_ALLOWED_OVERLAP_M = 0.02


class Contact(NamedTuple):
    """Two cars starting to touch."""

    first: int
    second: int
    closing_ms: float


class _Solids(NamedTuple):
    body: pymunk.Body
    shapes: Shapes


_spare_solids: weakref.WeakKeyDictionary[Track, list[_Solids]] = weakref.WeakKeyDictionary()
"""The solids of discarded worlds, for reuse. Making new ones takes as long as driving a few laps."""


def new_space(track: Track, chassis: Sequence[Chassis], contacts: list[Contact] | None) -> tuple[int, Array[Handles]]:
    """The address of a space, and each car's handles. They stay good for as long as the array of handles lives.

    Cars that begin to touch are added to `contacts`. Without that list, they have no bumpers.
    The space is always new, since pymunk's order of collisions depends on what a space has held before.
    """
    space = pymunk.Space()
    space.solver_mode = pymunk.SolverMode.BASELINE
    space.collision_slop = _ALLOWED_OVERLAP_M
    spares = _spare_solids.setdefault(track, [])
    try:
        solids = spares.pop()
    except IndexError:
        static = pymunk.Body(body_type=pymunk.Body.STATIC)
        solids = _Solids(static, shapes.solids(static, track))
    bodies = [pymunk.Body(each.mass_kg, each.yaw_inertia_kgm2) for each in chassis]
    space.add(solids.body, *bodies)
    solids.shapes.add_to(space)

    handles = zeros(Handles, len(bodies))
    handles["body"] = list(map(address_of, bodies))
    cars_shapes = {"shell": shapes.shells(bodies, chassis)}
    if contacts is not None:
        space.on_collision(shapes.BUMPER, shapes.BUMPER, begin=_note_contact, data=(bodies, contacts))
        cars_shapes["bumper"] = shapes.bumpers(bodies, chassis)
    for name, each in cars_shapes.items():
        handles[name] = each.addresses
    weakref.finalize(handles, _empty, space, list(cars_shapes.values()), solids, spares).atexit = False
    return address_of(space), handles


def _empty(space: pymunk.Space, cars_shapes: list[Shapes], solids: _Solids, spares: list[_Solids]) -> None:
    for each in (*cars_shapes, solids.shapes):
        each.remove_from(space)
    space.remove(solids.body)
    spares.append(solids)


def _note_contact(arbiter: pymunk.Arbiter, _space: pymunk.Space, data: tuple[list[pymunk.Body], list[Contact]]) -> None:
    bodies, contacts = data
    first, second = map(list(map(address_of, bodies)).index, bodies_of(arbiter))
    closing_ms = (bodies[first].velocity - bodies[second].velocity).dot(arbiter.normal)
    contacts.append(Contact(first, second, closing_ms))
