"""Calling a large kernel from another by its address.

numba would copy the callee's code into the caller, and optimise it again, which adds seconds to a first launch.
"""

from collections.abc import Callable
from typing import Any, NewType

import numba
from numba.extending import intrinsic

from physics.compiling.jit import types_of

Address = NewType("Address", int)
NOWHERE = Address(0)
"""Stands for an address that is not known yet. It has the same type for numba."""


def address_of_kernel(function: Any, *arguments: Any) -> Address:
    """Where a kernel that returns nothing has its code for arguments of these types."""
    if numba.config.DISABLE_JIT:
        return function
    types = types_of(arguments)
    function.compile(types)
    compiled = function.overloads[types]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def _call_intrinsic(_typing: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(numba.none, arguments.types)
        callee = builder.inttoptr(values[0], kind.as_pointer())
        each = [builder.extract_value(values[1], i) for i in range(len(arguments))]
        convention.call_function(builder, callee, numba.none, arguments.types, each)
        return context.get_dummy_value()

    return numba.none(address, arguments), generate


def _call(function: Any, arguments: tuple[Any, ...]) -> None:
    function(*arguments)


call_kernel: Callable[[Address, tuple[Any, ...]], None] = _call
"""For kernels. Nothing checks the arguments, so they must have the types that `address_of_kernel` was given."""
if not numba.config.DISABLE_JIT:
    call_kernel = intrinsic(_call_intrinsic)
