"""Compiled kernels on disk. Whatever goes wrong with the cache, the kernel is simply compiled again.

A file holds one kernel for one set of argument types. Its name is a hash of all that the machine code
depends on: the source, the processor, and the versions of Python and the compiler. So nothing is ever
invalidated, installations of the same source share their kernels, and unlike processors never do.
"""

import ast
import hashlib
import inspect
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import caching, serialize
from numba.core.runtime import rtsys

_CONFIG: Any = numba.config  # its attributes are made at run time
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _cache_folder() -> Path:
    """Where kernels are kept: under NUMBA_CACHE_DIR if that is set, else in the user's cache folder."""
    if _CONFIG.CACHE_DIR:
        return Path(_CONFIG.CACHE_DIR, "grnkit")
    try:
        return platformdirs.user_cache_path("grnkit", appauthor=False) / "kernels"
    except RuntimeError as error:
        raise FileNotFoundError("this user has no home folder") from error


class KernelCache(caching.NullCache):
    """Takes the place of numba's cache, which goes by the path of one file and trusts what it reads."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # Read now: by the time of the first call, the files may no longer be the code that was imported.
        self._sources = _source_hashes(function.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        # Loading needs only numba's runtime. Its whole compiler would add half a second to every run.
        rtsys.initialize(context)
        if b"_numba_hashsecret" in payload:  # the one symbol that the compiler's modules define
            context.refresh()
        return _Serializer().rebuild(context, pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        payload = serialize.dumps(_Serializer().reduce(compiled))
        with suppress(OSError):
            path = self._path(signature, compiled.codegen)
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
            try:
                draft.write_bytes(hashlib.sha256(payload).digest() + payload)
                os.replace(draft, path)
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, signature: Any, codegen: Any) -> Path:
        if not self._sources:
            raise FileNotFoundError("the kernel has no source file to be known by")
        name = f"{self._function.__module__}.{self._function.__name__}"
        processor = codegen.magic_tuple()
        compiler = sys.version_info[:2], np.__version__, numba.__version__, llvmlite.__version__
        settings = _CONFIG.OPT, _CONFIG.BOUNDSCHECK
        line = self._function.__code__.co_firstlineno
        key = repr((self._sources, line, str(signature), processor, compiler, settings))
        return _cache_folder() / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:32]}.kernel"


class _Serializer(caching.CompileResultCacheImpl):
    """numba's way to store a compiled function, without its search for a writable folder."""

    def __init__(self) -> None:
        pass


def _source_hashes(module: str) -> list[str]:
    """Hash a module and all that it imports from its own package, which may be compiled into its kernels.

    grnkit.core is passed over: it holds no kernels, and gives them only the names of array types.
    """
    package = module.partition(".")[0]
    hashes, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        if name in hashes or name.partition(".")[0] != package or name.startswith("grnkit.core"):
            continue
        with suppress(KeyError, OSError, TypeError):  # not a module, or not one with a file
            source = Path(inspect.getfile(sys.modules[name])).read_bytes()
            hashes[name] = hashlib.sha256(source).hexdigest()
            waiting += _imports(source)
    return sorted(hashes.values())


@cache
def _imports(source: bytes) -> list[str]:
    imported = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            imported += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            imported += [statement.module, *(f"{statement.module}.{alias.name}" for alias in statement.names)]
    return imported
