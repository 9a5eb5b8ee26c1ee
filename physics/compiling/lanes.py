"""Records stored field by field, so that a plain loop over cars compiles to vector instructions.

`cars[i].speed_ms` reads as usual, but in memory all cars' speeds lie side by side. Each field has a row of `LANES`
8-byte slots, and record i starts 8·i bytes into the block, overlapping its neighbours without touching their fields.
Never copy such a record whole: copy its fields.
"""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import numba
import numpy as np
from numba.extending import intrinsic, typeof_impl

from assets.records import Array, TypedRecord
from physics.compiling.helpers import Helper
from physics.compiling.jit import disjoint_routine, inline

LANES = 200
"""The most records in one array. Not a power of two, or every row would fall in the same few cache sets."""
VECTOR_LANES = 8
"""The most records that one instruction works on."""

_SCALAR_TURNS_PER_VECTOR = 2  # a loop takes as long over a whole vector as over this many records left over
_SLOT_BYTES = 8
_ROW_BYTES = LANES * _SLOT_BYTES
_CACHE_LINE_BYTES = 64

R = TypeVar("R", bound=TypedRecord)
S = TypeVar("S", bound=TypedRecord)
P = ParamSpec("P")

_lane_types: set[np.dtype] = set()


def lane_record(fields: list[tuple[str, Any]]) -> np.dtype:
    """A structured type for `allocate`. A field is a scalar of up to 8 bytes, another such type, or a row of them."""
    formats = [np.dtype(kind) for _, kind in fields]
    sizes = [kind.itemsize if kind.base.names else _ROW_BYTES for kind in formats]
    *offsets, itemsize = np.cumsum([0, *sizes]).tolist()
    layout = {"names": [name for name, _ in fields], "formats": formats, "offsets": offsets, "itemsize": itemsize}
    lane_type = np.dtype((np.record, layout))
    _lane_types.add(lane_type)
    return lane_type


class LaneRecord(TypedRecord):
    """The base of records that are stored field by field. Any record within one must be a `LaneRecord` too."""

    _lay_out = staticmethod(lane_record)


def allocate(kind: np.dtype, count: int, padded: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """`count` zeroed records, and the same memory as [field, record] for clearing one.

    With `padded`, there are more records if filling the last vector instruction makes loops over them quicker.
    """
    if not 1 <= count <= LANES:
        raise ValueError(f"a world holds 1 to {LANES} cars, not {count}")
    if padded and count % VECTOR_LANES > _SCALAR_TURNS_PER_VECTOR:
        count += -count % VECTOR_LANES
    rows = kind.itemsize // _ROW_BYTES + 1  # one spare: the last record reaches past the last row
    memory = np.zeros(rows * LANES + _CACHE_LINE_BYTES // _SLOT_BYTES)
    first_aligned = -memory.ctypes.data % _CACHE_LINE_BYTES // _SLOT_BYTES
    block = memory[first_aligned : first_aligned + rows * LANES]
    return np.ndarray(count, kind, block, strides=(_SLOT_BYTES,)), block.reshape(rows, LANES)


_usual_array_type = typeof_impl.dispatch(np.ndarray)


@typeof_impl.register(np.ndarray)
def _array_type(array: np.ndarray, context: Any) -> Any:
    """numba's type for an array. An array of lane records is strided whatever its length.

    numpy calls any array of one element contiguous, and numba would compile every kernel again for a lone car.
    """
    usual = _usual_array_type(array, context)
    return usual.copy(layout="A") if array.dtype in _lane_types else usual


def _lane_intrinsic(_typing: Any, records: Any, index: Any) -> Any:
    """For numba: the signature and code of a pointer to the record that starts `index` slots into the block."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(records)(context, builder, arguments[0]).data
        slots = builder.bitcast(data, context.get_value_type(numba.float64).as_pointer())
        return builder.bitcast(builder.gep(slots, [arguments[1]], inbounds=True), data.type)

    return records.dtype(records, index), generate


_record_at: Any = np.ndarray.__getitem__ if numba.config.DISABLE_JIT else intrinsic(_lane_intrinsic)


@inline
def lane(records: Array[R], i: int) -> R:
    """`records[i]`, with the stride known to the compiler."""
    return _record_at(records, i)


def over_lanes(function: Callable[Concatenate[R, P], None]) -> Callable[Concatenate[Array[R], P], None]:
    """Turn a function of one record into a loop over an array of them, which works on several at once.

    The loop only vectorises if the function has no loop, calls nothing in the maths library, and reads and writes
    the same fields whichever way its conditions go. `benchmarks.throughput --batches` shows if that is lost.
    """
    for_one: Any = _inlined(function)

    def loop(records: Any, *shared: Any) -> None:
        for i in range(len(records)):
            for_one(lane(records, i), *shared)

    return _named_after(function, loop)


def over_lane_pairs(
    function: Callable[Concatenate[R, S, P], None],
) -> Callable[Concatenate[Array[R], Array[S], P], None]:
    """`over_lanes` for a function of two records, such as a car and a wheel. No field may be reached through both."""
    for_one: Any = _inlined(function)

    def loop(records: Any, others: Any, *shared: Any) -> None:
        for i in range(len(records)):
            for_one(lane(records, i), lane(others, i), *shared)

    return _named_after(function, loop)


def _inlined(function: Callable[..., None]) -> Callable[..., None]:
    return function if isinstance(function, Helper) else inline(function)


def _named_after(function: Callable[..., None], loop: Any) -> Any:
    """Cached machine code is linked by name, so no two loops may share one."""
    loop.__qualname__ = f"{function.__module__}.{function.__qualname__}.loop"
    return disjoint_routine(loop)
