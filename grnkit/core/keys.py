"""Digests of frozen objects: equal work gets an equal key, and a component its own random stream."""

from collections.abc import Iterator, Mapping, Set
from hashlib import sha256
from numbers import Integral, Real
from pathlib import PurePath
from types import NoneType

import attrs
import numpy as np

from grnkit.core.errors import InputError

NOT_IN_KEY = {"in_key": False}  # metadata for a field that cannot change a result
NOT_IN_STREAM = {"in_stream": False}  # for one whose values should all get the same random numbers
_SPELLED_IN_FULL = (str, bytes, bool, np.bool, NoneType, range, PurePath)


def digest(value: object) -> str:
    """Hash everything that can change a result."""
    return _hash(_parts(value, with_data=True))


def settings_digest(value: object) -> str:
    """Hash names and settings but no arrays, so that rounding in the data cannot change random draws."""
    return _hash(_parts(value, with_data=False))


def _hash(parts: Iterator[object]) -> str:
    total = sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            # Row by row for a strided view, which would otherwise be copied whole.
            for piece in (part,) if part.flags.c_contiguous or part.ndim < 2 else part:
                total.update(np.ascontiguousarray(piece).data)
        else:
            total.update(ascii(part).encode() + b"\0")
    return total.hexdigest()[:32]


def _parts(value: object, with_data: bool) -> Iterator[object]:
    if isinstance(value, np.ndarray) and not isinstance(value, np.ma.MaskedArray):
        if with_data:
            yield from (value.dtype.str, value.shape)
            yield from _parts(value.tolist(), with_data) if value.dtype == object else (value,)
    elif hasattr(value, "tocsc"):
        matrix = value.tocsc()
        yield from _parts((matrix.shape, matrix.data, matrix.indices, matrix.indptr), with_data)
    elif attrs.has(kind := type(value)):
        yield (kind.__module__, kind.__qualname__) if with_data else getattr(kind, "name", kind.__name__)
        for field in attrs.fields(kind):
            if field.metadata.get("in_key", True) and (with_data or field.metadata.get("in_stream", True)):
                yield field.name
                yield from _parts(getattr(value, field.name), with_data)
    elif isinstance(value, Mapping):
        yield from _parts(sorted(value.items()), with_data)
    elif isinstance(value, tuple | list):
        yield len(value)
        for item in value:
            yield from (item,) if type(item) is str else _parts(item, with_data)
    elif isinstance(value, _SPELLED_IN_FULL):
        yield value
    elif isinstance(value, Integral):
        yield int(value)
    elif isinstance(value, Real):
        yield int(float(value)) if float(value).is_integer() else float(value)  # 1 and 1.0 are one setting
    elif isinstance(value, Set):
        yield sorted(_hash(_parts(item, with_data)) for item in value)
    else:
        # What an object prints may leave out most of it, as a DataFrame's table does.
        yield np.frombuffer(_pickled(value), np.uint8) if with_data else type(value).__name__


def _pickled(value: object) -> bytes:
    import cloudpickle

    try:
        return cloudpickle.dumps(value)
    except Exception as error:  # an object's own __reduce__ may raise anything
        raise InputError(
            f"A component holds a {type(value).__name__}, which cannot be pickled ({error}), so its work"
            " cannot be told from other work. Keep plain values, arrays or tables in its fields."
        ) from error
