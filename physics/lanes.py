"""Records stored field by field, so that a plain loop over cars compiles to vector instructions.

`cars[i].speed_ms` reads as usual, but in memory all cars' speeds lie side by side. Each field has a row of `LANES`
8-byte slots, and record i starts 8·i bytes into the block, overlapping its neighbours without touching their fields.
Never copy such a record whole: copy its fields.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, TypeVar, overload

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from assets.records import Array, TypedRecord
from physics.jit import inline

LANES = 200
"""The most records in one array. Not a power of two, or every row would fall in the same few cache sets."""
_SLOT = 8

R = TypeVar("R", bound=TypedRecord)


def lane_record(fields: list[tuple[str, Any]]) -> np.dtype:
    """A structured type for `allocate`. A field is a scalar of up to 8 bytes, another such type, or a row of them."""
    formats = [np.dtype(kind) for _, kind in fields]
    sizes = [kind.itemsize if kind.base.names else LANES * _SLOT for kind in formats]
    offsets = np.cumsum([0, *sizes]).tolist()
    layout = {
        "names": [name for name, _ in fields],
        "formats": formats,
        "offsets": offsets[:-1],
        "itemsize": offsets[-1],
    }
    return np.dtype((np.record, layout))


class LaneRecord(TypedRecord):
    """The base of records that are stored field by field. Any record within one must be a `LaneRecord` too."""

    _lay_out = staticmethod(lane_record)


def allocate(kind: np.dtype, count: int) -> tuple[np.ndarray, np.ndarray]:
    """`count` zeroed records, and the same memory as [field, record] for clearing one."""
    if not 1 <= count <= LANES:
        raise ValueError(f"a world holds 1 to {LANES} cars, not {count}")
    rows = kind.itemsize // (LANES * _SLOT) + 1  # one spare: the last record reaches past the last row
    memory = np.zeros(rows * LANES + 8)
    start = -memory.ctypes.data % 64 // _SLOT  # on a cache line
    block = memory[start : start + rows * LANES]
    # Always two or more, or numpy would call the array contiguous and numba would compile everything again.
    return np.ndarray(max(count, 2), kind, block, strides=(_SLOT,)), block.reshape(rows, LANES)


def _lane(_typing: Any, records: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(records)(context, builder, arguments[0]).data
        slots = builder.bitcast(data, context.get_value_type(numba.float64).as_pointer())
        return builder.bitcast(builder.gep(slots, [arguments[1]], inbounds=True), data.type)

    return records.dtype(records, index), generate


def _on_stack(_typing: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        copy = cgutils.alloca_once(builder, context.get_data_type(record))
        cgutils.raw_memcpy(builder, copy, arguments[0], context.get_constant(numba.intp, 1), record.size)
        return copy

    return record(record), generate


_compiled_lane = np.ndarray.__getitem__ if numba.config.DISABLE_JIT else intrinsic(_lane)

on_stack: Callable[[R], R] = deepcopy if numba.config.DISABLE_JIT else intrinsic(_on_stack)
"""A kernel's own copy of an ordinary record. The compiler then knows that writing to cars cannot change it."""


@overload
def lane(records: Array[R], i: int) -> R: ...
@overload
def lane(records: np.ndarray, i: int) -> Any: ...
@inline
def lane(records: np.ndarray, i: int) -> Any:
    """`records[i]`, with the stride known to the compiler."""
    return _compiled_lane(records, i)
