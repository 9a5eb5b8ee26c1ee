"""Compiling kernels and the functions that they call, without the steps of numba's that they do not need.

numba gives every function a wrapper for Python and machine code of its own, and compiles it again for each constant
that it is passed. A kernel uses none of that: it takes in its helpers' optimised LLVM code.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from numba.core import codegen, compiler, registry, types

# numba spells out a record's fields for each overload that does not match, which would be 7% of all compiling.
types.Record.__repr__ = types.Type.__repr__  # type: ignore[method-assign]


_WIDEST_VECTORS = '"prefer-vector-width"="512"'
"""LLVM uses only half of each register on a processor with AVX-512, unless it is told this. Others ignore it."""


class _KernelLibrary(codegen.JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                set.add(function.attributes, _WIDEST_VECTORS)  # llvmlite's own `add` does not know this attribute
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """numba's early passes are there to prune reference counts, and kernels have none."""
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class KernelCompiler(compiler.Compiler):
    _library: type[_KernelLibrary] = _KernelLibrary

    def define_pipelines(self) -> Any:
        self.state.library = self._library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return super().define_pipelines()


class _HelperLibrary(_KernelLibrary):
    def _finalize_specific(self) -> None:
        """Keep the LLVM code for kernels to link to, and make no machine code of it."""
        self._finalized = True
        self._get_module_for_linking()  # takes a copy, which numba keeps
        for function in self.get_defined_functions():
            function.linkage = "available_externally"
        super()._finalize_specific()


class _HelperCompiler(KernelCompiler):
    _library = _HelperLibrary


class _DisjointCompiler(_HelperCompiler):
    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()


class Helper(registry.CPUDispatcher):
    """A function for kernels to call. A call from Python goes to a kernel that `make_kernel` makes of it.

    `disjoint` promises that nothing which it writes through one argument is reached through another.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        options: dict[str, Any],
        make_kernel: Callable[[Any], Any],
        disjoint: bool = False,
    ) -> None:
        options = options | {"nopython": True, "no_cpython_wrapper": True}
        pipeline = _DisjointCompiler if disjoint else _HelperCompiler
        super().__init__(function, targetoptions=options, pipeline_class=pipeline)
        self._make_kernel = make_kernel

    @cached_property
    def as_kernel(self) -> Any:
        return self._make_kernel(self.py_func)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.as_kernel(*arguments, **keywords)

    def __reduce__(self) -> Any:
        return self.as_kernel.__reduce__()

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """numba asks this for each call in a kernel. Constants are left for LLVM to fold in, after inlining."""
        return super().get_call_template(tuple(map(_as_variable, arguments)), keywords)


def _as_variable(kind: Any) -> Any:
    return kind.literal_type if isinstance(kind, types.IntegerLiteral | types.BooleanLiteral) else kind
