"""Reaching by address from kernels: calling a C library's functions, and reading memory as records."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

import llvmlite.binding
import numba
import numpy as np
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from assets.records import Array, TypedRecord

R = TypeVar("R", bound=TypedRecord)

_NUMBA_TYPES = {int: numba.int64, float: numba.float64}
_C_TYPES: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double}


def c_procedure(name: str, address: int, *parameters: type) -> Callable[..., None]:
    """A C function for kernels to call. Each parameter is `float`, or `int` for a pointer. Its result is dropped.

    Kernels refer to it by name, so cached ones stay good wherever the library is loaded.
    """
    if numba.config.DISABLE_JIT:
        return ctypes.CFUNCTYPE(None, *(_C_TYPES[each] for each in parameters))(address)
    llvmlite.binding.add_symbol(name, address)
    return numba.types.ExternalFunction(name, numba.void(*(_NUMBA_TYPES[each] for each in parameters)))


def records_at(kind: type[R]) -> Callable[[int], R]:
    """A function for kernels, which gives the record that lies at an address."""
    record_type = numba.from_dtype(kind.dtype)

    def compiled(_typing: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(record_type))

        return record_type(address), generate

    def uncompiled(address: int) -> Any:
        return _view(kind, address, 1)[0]

    return uncompiled if numba.config.DISABLE_JIT else intrinsic(compiled)


def arrays_at(kind: type[R]) -> Callable[[int, int], Array[R]]:
    """A function for kernels, which gives the array of so many records that begins at an address."""
    array_type = numba.types.Array(numba.from_dtype(kind.dtype), 1, "C")

    def compiled(_typing: Any, address: Any, count: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            array = context.make_array(array_type)(context, builder)
            size = context.get_constant(numba.intp, kind.dtype.itemsize)
            data = builder.inttoptr(arguments[0], array.data.type)
            populate_array(array, data=data, shape=[arguments[1]], strides=[size], itemsize=size, meminfo=None)
            return array._getvalue()

        return array_type(address, count), generate

    def uncompiled(address: int, count: int) -> Any:
        return _view(kind, address, count)

    return uncompiled if numba.config.DISABLE_JIT else intrinsic(compiled)


def _view(kind: type[R], address: int, count: int) -> np.ndarray:
    memory: Any = (ctypes.c_byte * (count * kind.dtype.itemsize)).from_address(int(address))
    return np.frombuffer(memory, kind.dtype)
