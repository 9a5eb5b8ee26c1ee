"""Reaching a C library from kernels: calling its functions, and reading its structs as records."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

import llvmlite.binding
import numba
import numpy as np
from numba.extending import intrinsic

from assets.records import TypedRecord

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
        memory: Any = (ctypes.c_byte * kind.dtype.itemsize).from_address(int(address))
        return np.frombuffer(memory, kind.dtype)[0]

    return uncompiled if numba.config.DISABLE_JIT else intrinsic(compiled)
