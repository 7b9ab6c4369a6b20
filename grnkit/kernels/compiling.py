"""How every kernel is compiled, and how kernels see arrays.

Decorate a function with `kernel` if Python calls it, and with `inlined` or `outlined` if only kernels do:
Python cannot call those. All divide by zero as numpy does, without raising.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from copy import copy
from functools import cache, partial
from typing import Any

import numpy as np
from numba import njit, types
from numba.core import event
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic, is_jitted
from numpy.typing import DTypeLike, NDArray

from grnkit.kernels.caching import KernelCache

# Flat memory with no bounds check, negative index or reference count: see `as_pointers`.
Pointer = Any
# numba wants one type for each variable; mypy should take the results as plain numbers.
i64: Any = np.int64
f32: Any = np.float32
# Decorates a function that takes numba types and returns a signature and the code that emits its IR.
primitive: Any = intrinsic

_compile: Any = partial(njit, error_model="numpy", no_cfunc_wrapper=True)


def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """Compile a function that Python calls, with numba's `options`. It releases the GIL, and is cached."""
    compiled = _compile(function, nogil=True, **options)
    if is_jitted(compiled):  # it is not under NUMBA_DISABLE_JIT
        compiled._cache = KernelCache(function)  # type: ignore[attr-defined]
    return compiled


def fastmath_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A `kernel` that may reorder sums and assume that no value is NaN, as may the functions it calls."""
    return kernel(function, fastmath=True)


def vector_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A `kernel` written in `lanes`. LLVM need not unroll or vectorise it, and takes half as long."""
    return kernel(function, pipeline_class=_QuickCompiler)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call, and that becomes part of them."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True, pipeline_class=_PartCompiler)


def outlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call, and that need not become part of them."""
    return _compile(function, no_cpython_wrapper=True, pipeline_class=_PartCompiler)


class _QuickCompiler(Compiler):
    """Optimises at LLVM's level 1, which numba allows only for a whole process."""

    library_class: Any = JITCodeLibrary

    def define_pipelines(self) -> Any:
        usual = self.state.targetctx.codegen()
        quick = copy(usual)
        quick._pass_builder = lambda opt=1, **_: usual._pass_builder(opt=min(opt, 1), loop_vectorize=False)
        self.state.library = self.library_class(quick, self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return super().define_pipelines()


class _PartLibrary(JITCodeLibrary):
    """Code that is optimised and made executable only within the kernel that calls it.

    Left alone, numba does both for every function, with all that it calls: once per level of nesting.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self.codegen.set_env = lambda *_: None  # it would write to the executable code
        self._finalized = True


class _PartCompiler(_QuickCompiler):
    library_class = _PartLibrary


class _Listener(event.Listener):
    def __init__(self, notify: Callable[[], object], *, at_end: bool) -> None:
        self._notify, self._at_end = notify, at_end

    def on_start(self, _: event.Event) -> None:
        if not self._at_end:
            self._notify()

    def on_end(self, _: event.Event) -> None:
        if self._at_end:
            self._notify()


def on_compiling(notify: Callable[[], object]) -> AbstractContextManager[object]:
    """Within this block, call `notify` the first time that a kernel is not found in the cache."""
    return event.install_listener("numba:compile", _Listener(cache(notify), at_end=False))


def on_ready(notify: Callable[[], object]) -> AbstractContextManager[object]:
    """Within this block, call `notify` from any thread that has waited for a kernel to compile or load."""
    return event.install_listener("numba:compiler_lock", _Listener(notify, at_end=True))


@primitive
def as_pointers(_: Any, record: Any) -> Any:
    """The same tuple, with each contiguous array replaced by the address of its data."""
    members = [types.CPointer(kind.dtype) if isinstance(kind, types.Array) else kind for kind in record]
    result = types.BaseTuple.from_types(members, getattr(record, "instance_class", None))

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        values = [builder.extract_value(args[0], i) for i in range(len(record))]
        for i, kind in enumerate(record):
            if isinstance(kind, types.Array):
                values[i] = context.make_array(kind)(context, builder, values[i]).data
        return context.make_tuple(builder, result, values)

    return result(record), emit


@primitive
def skip(_: Any, pointer: Any, count: Any) -> Any:
    """The address of pointer[count]."""
    return pointer(pointer, types.intp), lambda _, builder, __, args: builder.gep(args[0], [args[1]])


def aligned(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, with room past `size` for whole vectors to be read or written."""
    length = (size + 64) * np.dtype(dtype).itemsize
    memory = np.zeros(length + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + length].view(dtype)
