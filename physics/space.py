"""A world's objects in pymunk: a space, the track's solids, and a body and two shapes for each car."""

import weakref
from collections.abc import Sequence
from typing import NamedTuple

import pymunk

from assets.records import Array, zeros
from physics import shapes
from physics.chipmunk import StaticShapes, address_of
from physics.records import Handles
from physics.specs import Chassis
from tracks.track import Track

_ALLOWED_OVERLAP_M = 0.02


class Contact(NamedTuple):
    """Two cars starting to touch."""

    first: int
    second: int
    closing_ms: float


_spare_solids: weakref.WeakKeyDictionary[Track, list[StaticShapes]] = weakref.WeakKeyDictionary()
"""Those of worlds that have gone. Making them takes as long as driving a few laps does."""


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
        solids = shapes.solids(track)
    bodies = [pymunk.Body(each.mass_kg, each.yaw_inertia_kgm2) for each in chassis]
    solids.add_to(space)
    space.add(*bodies)

    handles = zeros(Handles, len(bodies))
    handles["body"] = list(map(address_of, bodies))
    handles["shell"] = list(map(address_of, map(shapes.shell, bodies, chassis)))  # a body keeps its shapes alive
    if contacts is not None:
        space.on_collision(shapes.BUMPER, shapes.BUMPER, begin=_note_contact, data=(bodies, contacts))
        handles["bumper"] = list(map(address_of, map(shapes.bumper, bodies, chassis)))
    weakref.finalize(handles, _spare, space, solids, spares).atexit = False
    return address_of(space), handles


def _spare(space: pymunk.Space, solids: StaticShapes, spares: list[StaticShapes]) -> None:
    solids.remove_from(space)
    spares.append(solids)


def _note_contact(arbiter: pymunk.Arbiter, _space: pymunk.Space, data: tuple[list[pymunk.Body], list[Contact]]) -> None:
    bodies, contacts = data
    first, second = arbiter.bodies
    closing_ms = (first.velocity - second.velocity).dot(arbiter.normal)
    contacts.append(Contact(bodies.index(first), bodies.index(second), closing_ms))
