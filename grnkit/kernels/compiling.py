"""How every kernel is compiled, and how kernels see arrays.

Decorate a function with `kernel` if Python calls it, and with `inlined` or `outlined` if only kernels do.
All three divide by zero as numpy does, without raising.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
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


def kernel[Function: Callable[..., Any]](function: Function, *, fastmath: bool = False) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    compiled = _compile(function, nogil=True, fastmath=fastmath)
    if is_jitted(compiled):  # it is not under NUMBA_DISABLE_JIT
        compiled._cache = KernelCache(function)
    return compiled


def fastmath_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A `kernel` that may reorder sums and assume that no value is NaN, as may the functions it calls."""
    return kernel(function, fastmath=True)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call, and that becomes part of them."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True, pipeline_class=_PartCompiler)


def outlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call, and that need not become part of them."""
    return _compile(function, no_cpython_wrapper=True, pipeline_class=_PartCompiler)


class _PartLibrary(JITCodeLibrary):
    """Code that is optimised and made executable only within the kernel that calls it.

    Left alone, numba does both for every function, with all that it calls: once per level of nesting.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        codegen = copy(super().codegen)
        codegen.set_env = lambda *_: None  # would write to the executable code
        return codegen


class _PartCompiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _PartLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


class _CompileListener(event.Listener):
    def __init__(self, notify: Callable[[], None]) -> None:
        self._notify, self._notified = notify, False

    def on_start(self, _: event.Event) -> None:
        if not self._notified:
            self._notified = True
            self._notify()

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def on_compiling(notify: Callable[[], None]) -> Iterator[None]:
    """Within this block, call `notify` the first time that a kernel is not found in the cache."""
    with event.install_listener("numba:compile", _CompileListener(notify)):
        yield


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
