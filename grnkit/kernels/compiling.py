"""How kernels are compiled and cached, and how they see arrays."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

# Flat memory with no bounds check, negative index or reference count: see `as_pointers`.
Pointer = Any
# numba wants one type for each variable; mypy should take the results as plain numbers.
i64: Any = np.int64
f32: Any = np.float32
# Decorates a function that takes numba types and returns a signature and the code that emits its IR.
primitive: Any = intrinsic

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_compile: Any = partial(njit, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)


def entry[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that Python calls. It releases the GIL and is cached on disk."""
    # numba watches only the kernel's own file, so the cache's name stands for all the others.
    function.__qualname__ += "_" + hashlib.sha256(_SOURCES).hexdigest()[:12]
    return _compile(function, cache=True, nogil=True)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that only other kernels call, and that becomes part of them."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def outlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that only other kernels call, and that stays a function of its own."""
    return _compile(function, no_cpython_wrapper=True)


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
