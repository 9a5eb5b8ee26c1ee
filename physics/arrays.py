"""A world as kernels see it."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from assets.records import Array, typed, zeros
from physics.compiling.jit import inline
from physics.compiling.lanes import allocate
from physics.compiling.linking import NOWHERE, Address, call_kernel
from physics.packed_spec import PackedSpec
from physics.records import Car, Handles, Rules, Wheel
from physics.space import Contact, new_space
from physics.specs import CarModel
from tracks.centreline import Sample
from tracks.edges import EdgeMap
from tracks.ground import GroundMap
from tracks.puddles import no_water
from tracks.track import Track


class WorldArrays(NamedTuple):
    """All that it takes to step a `World`, so that a kernel can take many steps without Python."""

    cars: Array[Car]
    lanes: Array[Car]  # `cars`, and then any unused ones that fill the last vector instruction
    wheels: Array[Array[Wheel]]  # those of `lanes`, as [wheel, car]
    slots: np.ndarray  # the memory of `cars` as [field, car], for clearing or copying a car
    moved_wheels: Array[int]  # room to list a number for each car
    handles: Array[Handles]  # one for each car
    specs: Array[PackedSpec]  # a car's own is `specs[car.model]`
    line: Array[Sample]
    ground: GroundMap
    edges: EdgeMap
    water: np.ndarray  # a map as in `tracks.puddles`, which has no rows if the road stays dry
    rules: Array[Rules]  # an array of one, which is how a kernel is handed a record
    advance: Address = NOWHERE  # of `physics.car.vehicle.advance`


def new_arrays(
    track: Track, models: Sequence[CarModel], damage: bool = False, contacts: list[Contact] | None = None
) -> WorldArrays:
    """A world with an unplaced car for each of `models`. Cars only collide if there is a list for `contacts`."""
    lanes, slots = allocate(Car.dtype, len(models), padded=True)
    cars = lanes[: len(models)]
    kinds = {model: number for number, model in enumerate(dict.fromkeys(models))}
    chassis = [model.spec.chassis for model in models]
    cars["model"] = [kinds[model] for model in models]
    for size in ("length_m", "width_m", "reach_m"):
        cars[size] = [getattr(each, size) for each in chassis]
    cars["stopping_ms2"] = [model.stopping_ms2 for model in models]

    space, handles = new_space(track, chassis, contacts)
    rules = zeros(Rules, 1)
    rules[0] = space, track.length_m, contacts is not None, damage
    return WorldArrays(
        cars=typed(Car, cars),
        lanes=typed(Car, lanes),
        wheels=cast(Array[Array[Wheel]], lanes["wheels"].T),
        slots=slots,
        moved_wheels=cast(Array[int], np.zeros(len(lanes), np.uint64)),
        handles=handles,
        specs=typed(PackedSpec, np.concatenate([kind.packed.view(float) for kind in kinds]).view(PackedSpec.dtype)),
        line=track.line,
        ground=track.ground,
        edges=track.edges,
        water=no_water(),
        rules=rules,
    )


@inline
def step_world(world: WorldArrays) -> None:
    """`World.step`, for kernels."""
    call_kernel(world.advance, (world,))
