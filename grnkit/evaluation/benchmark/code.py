"""Tell whether the code behind a stored score is still the code that would run now.

A version number cannot tell, since an editable install keeps its number while its author works. So both
the files on disk and the functions in memory are compared: in a notebook, either can change alone.
"""

import inspect
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import attrs

from grnkit.core import Component
from grnkit.core.keys import digest

_INSTALLED = ("site-packages", "dist-packages", sysconfig.get_path("stdlib"))
# An entry that starts with one of these is about a module in memory, and any other is a path.
_LOADED, _EDITED = "module:", "edited module:"


def plugin_classes(components: Iterable[Component]) -> list[type]:
    """Return the classes of the components and their parts, with their bases, apart from grnkit's own."""
    kinds = (base for each in components for part in each.walk() for base in type(part).__mro__)
    return [kind for kind in dict.fromkeys(kinds) if _is_foreign(kind.__module__)]


def is_importable(kind: type) -> bool:
    """A class from a script, a notebook or a function may depend on anything, so it is never trusted."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return bool(file) and kind.__module__ != "__main__" and "<locals>" not in kind.__qualname__


def class_digest(kinds: Iterable[type]) -> str:
    """Hash the methods and constants of these classes, as they are in memory."""
    return digest([list(_definitions(kind, kind.__module__)) for kind in kinds])


def code_state(components: Sequence[Component]) -> dict[str, str]:
    """Stamp grnkit, the files that the components name, their packages, and the author's other modules."""
    import psutil

    started = psutil.Process().create_time()
    entries = [str(Path(__file__).parents[2])]
    entries += [str(path.resolve()) for each in components for part in each.walk() for path in _paths(part)]
    kinds = plugin_classes(components)
    for kind in filter(is_importable, kinds):
        entries += [_LOADED + kind.__module__, *_package_files(kind.__module__)]
    for name, module in list(sys.modules.items()) if kinds else ():
        if name != "__main__" and _is_foreign(name) and _is_editable(module):
            file = Path(str(module.__file__))
            is_edited = file.is_file() and file.stat().st_mtime > started
            entries += [(_EDITED if is_edited else _LOADED) + name, str(file)]
    return {entry: _stamp(entry) for entry in dict.fromkeys(entries)}


def unchanged(state: Mapping[str, str]) -> bool:
    """Whether all that was stamped is as it was.

    A module that is not loaded yet is judged by its file. That will not do if the file was edited while the
    stamping process ran, since that process may still have held the code from before.
    """
    not_loaded = {entry for entry in state if entry.startswith(_LOADED) and _module(entry) is None}
    return all(_stamp(entry) == state[entry] for entry in state.keys() - not_loaded)


def _module(entry: str) -> ModuleType | None:
    return sys.modules.get(entry.partition(":")[2])


def _is_foreign(module: str) -> bool:
    package = module.partition(".")[0]
    return package != "grnkit" and package not in sys.stdlib_module_names


def _is_editable(module: object) -> bool:
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return isinstance(file, str) and not any(folder in file for folder in _INSTALLED)


def _paths(component: Component) -> Iterator[Path]:
    kind: type = type(component)
    for field in attrs.fields(kind) if attrs.has(kind) else ():
        value = getattr(component, field.name)
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, Path):
                yield item


def _package_files(module: str) -> list[str]:
    """Return a package's folders or, for a module on its own, its file and the data files beside it."""
    package = sys.modules.get(module.partition(".")[0]) or sys.modules[module]
    if hasattr(package, "__path__"):
        return list(package.__path__)
    file = Path(str(package.__file__))
    beside = file.parent.iterdir() if _is_editable(package) else [file]
    return [str(path) for path in beside if path.is_file() and not path.name.startswith(".")]


def _stamp(entry: str) -> str:
    if entry.startswith((_LOADED, _EDITED)):
        module = _module(entry)
        return digest(list(_definitions(module, module.__name__))) if module else "not loaded"
    path = Path(entry)
    files = [path]
    for folder, subfolders, names in path.walk():
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__pycache__"))]
        files += [folder / name for name in names if not name.startswith(".")]
    found = {str(file): file.stat() for file in files if file.is_file()}
    return digest({file: f"{status.st_size} {status.st_mtime_ns}" for file, status in found.items()})


def _definitions(owner: ModuleType | type, module: str) -> Iterator[str]:
    """Describe the functions, classes and constants that were defined in a module or a class."""
    for name, value in list(vars(owner).items()):
        if isinstance(value, FunctionType | classmethod | staticmethod) and name != "__hash__":
            # attrs writes __hash__ anew in each process. A decorated function counts as what it wraps.
            function = inspect.unwrap(value if isinstance(value, FunctionType) else value.__func__)
            if isinstance(function, FunctionType) and function.__module__ == module:
                yield from (name, *_instructions(function.__code__))
        elif isinstance(value, type) and value.__module__ == module and isinstance(owner, ModuleType):
            yield from _definitions(value, module)
        elif isinstance(value, int | float | str) and not name.startswith("__"):
            yield f"{name} = {value!r}"


def _instructions(code: CodeType) -> Iterator[str]:
    yield from (code.co_code.hex(), *code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
        else:  # the order within a set differs from one process to the next
            yield repr(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)
